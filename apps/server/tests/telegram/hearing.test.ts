import { describe, expect, test } from 'vitest';
import { botProblem } from '../../../../packages/control/notify/telegram/bot.ts';
import { until } from '../runner.fixture.ts';
import { nextIn, PACE, say, shareBot } from './bot.fixture.ts';

const world = shareBot();
const { steward } = world;
const isPaused = async () => (await steward.owner.projects.get({ project: steward.project.id })).settings.paused;
const ordersFor = (id) =>
  steward.runner.commandsFor({ id }).flatMap(({ order }) => (order.verb === 'run' ? [] : order));
const note = (task, text) => `/task note ${task.id} ${text}`;
const notesOn = ({ id }) => ordersFor(id).map(({ text }) => text);

describe('who is heard', () => {
  test('a stranger is told how to link, and in a group is ignored unless they press', async () => {
    const eve = world.bot.person('Eve');
    const chat = await world.addGroup(world.bot.group('Team'));
    const message = await nextIn(chat, () => world.ask('Which port?'));
    const HOW = 'This Telegram account is not linked to Steward. Sign in to Steward, and link it under Channels.';
    expect([await say(eve, '/status'), await say(eve, 'hello'), await eve.press(message, 'Stop')]).toEqual([
      HOW,
      HOW,
      HOW,
    ]);
    eve.send('/pause', { chat });
    eve.reply(message, '8080');
    await world.settled();
    expect([chat.messages.length, await isPaused()]).toEqual([2, false]);
  });

  test('in a group each member has their own role', async () => {
    const chat = await world.addGroup(world.bot.group('Team'));
    const [vic, opal] = [await world.linked('Vic', 'viewer'), await world.linked('Opal', 'operator')];
    const message = { ...(await nextIn(chat, () => world.escalate('Fix login'))) };
    expect(await say(vic, '/pause', { chat })).toMatch(/^You are a viewer/);
    expect(await vic.press(message, 'Stop')).toMatch(/^You are a viewer/);
    expect(await say(opal, '/Pause@Night_Bot', { chat })).toMatch(/^Paused/);
    expect(await opal.press(message, 'Stop')).toBe('Stopped.');
    expect(await opal.press(message, 'Stop')).toMatch(/nothing (more )?was done/);
  });

  test('bots, anonymous administrators, forwards, edits and other bots’ commands are not commands', async () => {
    const { ann } = world;
    const chat = await world.addGroup(world.bot.group('Team'));
    ann.send('/pause', { chat, fields: { from: { ...ann.user, is_bot: true } } });
    ann.send('/pause', { chat, fields: { sender_chat: chat } });
    ann.send('/pause', { chat, fields: { forward_origin: { type: 'hidden_user' } } });
    ann.send('/pause', { chat, as: 'edited_message' });
    ann.send('/pause@other_bot', { chat });
    ann.send('just talking', { chat });
    expect(await say(ann, '/pause', { fields: { forward_origin: { type: 'hidden_user' } } })).toMatch(/^To answer/);
    await world.settled();
    expect([chat.messages.length, await isPaused()]).toEqual([1, false]);
  });

  test('other text gets a hint, and an unknown command gets help', async () => {
    expect(await say(world.ann, 'hello \0')).toMatch(/^To answer a question, reply to its message/);
    expect(await say(world.ann, undefined, { fields: { sticker: {} } })).toMatch(/^To answer/);
    expect(await say(world.ann, '/frobnicate')).toMatch(/^There is no such command.*\/status/s);
  });

  test('a topic is answered in the topic, about only the projects that post there', async () => {
    const chat = world.bot.group('Team', { forum: true });
    const [alerts, other] = [chat.addTopic('Alerts'), chat.addTopic('Other')];
    const [mine, second, elsewhere] = [steward.project, await steward.addProject(), await steward.addProject()];
    await world.addGroup(chat, { topicId: alerts });
    await world.addGroup(chat, { topicId: other, project: second });
    expect(await steward.owner.channels.list({ project: mine.id })).toMatchObject([{ name: 'Team › Alerts' }]);

    const status = async (topicId) => {
      const answer = await nextIn(chat, () => world.ann.send('/status', { chat, topicId }));
      return [answer.topicId, ...answer.links.map(({ text }) => text).sort()];
    };
    expect(await status(alerts)).toEqual([alerts, mine.name]);
    expect(await status(1)).toEqual([null, ...[mine.name, second.name].sort()]);
    expect(await say(world.ann, `/status ${elsewhere.name}`, { chat })).not.toContain('running');

    const question = await nextIn(chat, () => world.ask('Which port?'));
    const answer = await nextIn(chat, () => world.ann.reply(question, '8080'));
    expect([question.topicId, answer.topicId, answer.text]).toEqual([alerts, alerts, 'Answered Fix login.']);
  });

  test('a reply that only looks like a command is an answer', async () => {
    const { ann } = world;
    const task = await world.ask('Which folder?');
    const question = await until(() => ann.chat.messages[1]);
    expect((await nextIn(ann.chat, () => ann.reply(question, '/help'))).text).toContain('/task show');
    await nextIn(ann.chat, () => ann.reply(question, '/tmp is <fine>'));
    expect(ordersFor(task.id)).toMatchObject([{ verb: 'answer', text: '/tmp is <fine>' }]);
  });
});

describe('nothing is lost or done twice', () => {
  test('a repeated update is dropped, and ids that start again are heard', async () => {
    const { ann, bot } = world;
    const task = await steward.startCard(steward.project);
    const first = ann.send(note(task, 'one'));
    await world.settled();
    bot.updates.repeat(first);
    await world.settled();
    for (const [id, text] of [
      [first.update_id, 'two'],
      [5, 'three'],
    ]) {
      bot.updates.nextId = id;
      await say(ann, note(task, text));
      await world.settled();
    }
    expect(notesOn(task)).toEqual(['one', 'two', 'three']);
  });

  test('after a crash, what was stored is handled in order, and what was begun is not done again', async () => {
    const { ann, bot } = world;
    const task = await steward.startCard(steward.project);
    await world.poller.stop();
    for (const text of ['one', 'two', 'three']) ann.send(note(task, text));

    // This worker is stopped in its first command, and cannot write that it was handled.
    const updateMany = ({ args, query }) => {
      if (!args.data.begun) throw new Error('Killed');
      void doomed.stop();
      return query(args);
    };
    const prisma = steward.prisma.$extends({ query: { telegramUpdate: { updateMany } } });
    const doomed = world.startPoller({ ...steward.control, prisma });
    await until(() => notesOn(task).length > 0);
    await doomed.stop();
    expect([notesOn(task), ann.chat.texts.length]).toEqual([['one'], 1]);

    bot.fail('getUpdates', { status: 502, times: Infinity });
    world.startPoller();
    await until(() => ann.chat.texts.length === 4);
    bot.heal();
    await world.settled();
    expect(notesOn(task)).toEqual(['one', 'two', 'three']);
    const noted = expect.stringContaining('will hear your note');
    expect(ann.chat.texts.slice(1)).toEqual([expect.stringMatching(/^Steward was interrupted/), noted, noted]);
  });

  test('an update that cannot be stored is not confirmed', async () => {
    await world.poller.stop();
    let failures = 3;
    const createMany = ({ args, query }) => (failures-- > 0 ? Promise.reject(new Error('Disk full')) : query(args));
    const prisma = steward.prisma.$extends({ query: { telegramUpdate: { createMany } } });
    world.startPoller({ ...steward.control, prisma });
    expect(await say(world.ann, '/help')).toContain('/task show');
    expect(failures).toBeLessThan(0);
  });

  test('answers outlast a 5xx, a restart and a 429, in order, and the 429 is obeyed', async () => {
    const { ann, bot } = world;
    const statuses = (status) => bot.calls.filter((call) => call.method === 'sendMessage' && call.status === status);
    bot.fail('sendMessage', { status: 502, times: Infinity });
    ann.send('/frobnicate');
    ann.send('hello');
    await until(() => statuses(502).length > 1);
    await world.poller.stop();
    bot.fail('sendMessage', { status: 429, retryAfter: 1 });
    world.startPoller();
    await world.settled();
    expect(ann.chat.texts.slice(1)).toEqual([
      expect.stringMatching(/^There is no such/),
      expect.stringMatching(/^To answer/),
    ]);
    expect(statuses(429)).toHaveLength(1);
  });

  test('a press that has expired still acts, and is answered by a message', async () => {
    const { ann, bot } = world;
    const { taskId } = await world.escalate('Fix login');
    const message = await until(() => ann.chat.messages[1]);
    const answer = await nextIn(ann.chat, () => {
      void ann.press(message, 'Stop');
      bot.presses.clear();
    });
    expect(answer).toMatchObject({ text: 'Stopped.', repliesTo: message.id });
    expect([ordersFor(taskId), await world.botProblem()]).toMatchObject([[{ verb: 'stop' }], null]);
  });

  test('of several workers one polls, and another takes over when it stops or dies', async () => {
    const { ann, bot } = world;
    const second = world.startPoller();
    expect(await say(ann, '/help')).toContain('/task show');
    await world.poller.stop();
    expect(await say(ann, '/help')).toContain('/task show');
    await second.stop();

    await steward.prisma.telegramBot.updateMany({ data: { holder: 'dead', heldUntil: new Date(Date.now() + 300) } });
    world.startPoller(steward.control, { ...PACE, leaseMs: 1500 });
    expect(await say(ann, '/help')).toContain('/task show');
    expect([ann.chat.texts.length, bot.updates.conflicts]).toEqual([4, 0]);
  });
});

describe('trouble with polling shows, and clears by itself', () => {
  const failing = (status) => (bot) => bot.fail('getUpdates', { status, times: Infinity });
  test.each([
    ['a webhook', (bot) => bot.updates.setWebhook(true), /has a webhook/],
    ['a 401', failing(401), /no longer accepts/],
    ['a 429', failing(429), /slow down/],
    ['a 500', failing(500), /cannot be reached \(status 500\)/],
    ['a 502', failing(502), /cannot be reached \(no answer\)/],
  ])('%s', async (_name, start, words) => {
    start(world.bot);
    await expect.poll(world.botProblem).toMatch(words);
    expect(await botProblem(steward.control)).toMatch(words);
    const answer = nextIn(world.ann.chat, () => world.ann.send('/help'));
    world.bot.heal();
    expect((await answer).text).toContain('/task show');
    await expect.poll(world.botProblem).toBeNull();
  });

  test('a second poller', async () => {
    const { bot, telegram } = world;
    const poll = () => fetch(`${telegram.url}/bot${bot.token}/getUpdates`, { method: 'POST', body: '{}' });
    await expect.poll(() => poll().then(world.botProblem)).toMatch(/^Another program is reading/);
    await expect.poll(world.botProblem).toBeNull();
  });

  test('no worker at all', async () => {
    await world.poller.stop();
    expect(await world.botProblem()).toBeNull();
    await steward.prisma.telegramBot.updateMany({ data: { heldUntil: new Date(0) } });
    expect(await botProblem(steward.control)).toMatch(/^No worker is reading/);
    world.startPoller();
    await expect.poll(world.botProblem).toBeNull();
  });
});
