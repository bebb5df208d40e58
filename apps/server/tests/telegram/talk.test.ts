import { prune } from '@steward/control';
import { hours } from '@steward/core';
import { beforeEach, describe, expect, test } from 'vitest';
import { vitalsOf } from '../hosts.fixture.ts';
import { targetOf, until } from '../runner.fixture.ts';
import { refusalOf } from '../steward.fixture.ts';
import { nextIn, PACE, say, shareBot } from './bot.fixture.ts';

const world = shareBot();
const { steward } = world;

const makeWorld = ({ id: projectId }) =>
  steward.runner.duty({
    ...{ id: `world-${projectId}`, projectId, kind: 'world', name: 'world' },
    ...{ commit: null, edited: null, hasDesk: false, kept: [] },
  });
const said = () =>
  steward.runner
    .all('say')
    .map(({ utterance }) => utterance)
    .filter(({ projectId }) => projectId === steward.project.id);
const heard = ({ id }) => ({ type: 'heard', utteranceId: id });
const reply = ({ id, conversationId, projectId }, text) => ({
  type: 'reply',
  reply: { id: `to-${id}`, conversationId, projectId, at: Date.now(), answers: [id], text },
});
const turn = (id, working) => ({ type: 'conversation', conversation: { id, projectId: steward.project.id, working } });
const listed = () => steward.owner.conversations.list({ project: steward.project.id });

/** What reaches the runner after `act`. */
async function arrives(act) {
  const seen = said().length;
  act();
  return until(() => said()[seen]);
}

beforeEach(async () => {
  await steward.prisma.duty.deleteMany();
  await makeWorld(steward.project);
});

describe('conversations', () => {
  test('each topic is one, which only operators are heard in, and a reply comes once, whole and as text', async () => {
    const { ann, bot } = world;
    const chat = await world.addGroup(bot.group('Team', { forum: true }));
    const [ideas, desk] = [chat.addTopic('Big idéas'), chat.addTopic('Desk')];
    const vic = await world.linked('Vic', 'viewer');
    const before = await steward.prisma.telegramUpdate.count();
    for (const person of [vic, bot.person('Eve')]) person.send('chatter', { chat, topicId: ideas });
    const first = await arrives(() => ann.send('Remember <this>', { chat, topicId: ideas }));
    expect(await steward.prisma.telegramUpdate.count()).toBe(before + 1);
    expect(first).toMatchObject({
      by: 'Owner',
      text: 'Remember <this>',
      operates: expect.arrayContaining([first.projectId]),
    });
    expect(await say(vic, '/clear', { chat, topicId: ideas })).toMatch(/^You are a viewer/);
    expect(await say(ann, undefined, { chat, fields: { voice: {} } })).toMatch(/hears only text/);
    await arrives(() => ann.send('/Model@night_bot opus', { chat, topicId: desk }));
    await arrives(() => ann.send('Hello', { chat }));
    await arrives(() => ann.send('/cancel'));
    expect(said().map(({ conversationId, text }) => `${conversationId.slice(0, -7)}: ${text}`)).toEqual([
      'big-ideas: Remember <this>',
      'chat-desk: /model opus',
      'team: Hello',
      'ann: /cancel',
    ]);

    await steward.runner.report(heard(first), turn(first.conversationId, true));
    expect(await until(() => chat.typing[0])).toBe(ideas);
    const text = Array.from({ length: 300 }, (_, n) => `<b>line</b> & number ${n}`).join('\n');
    const seen = chat.messages.length;
    await steward.runner.report(reply(first, text), turn(first.conversationId, false), reply(first, text));
    await world.settled();
    const parts = chat.messages.slice(seen);
    expect(parts.map(({ topicId }) => topicId)).toEqual([ideas, ideas, ideas]);
    expect(parts.map((part) => part.text).join('\n')).toBe(text);

    const next = await arrives(() => ann.reply(parts[1], 'And then?'));
    expect(next).toMatchObject({ conversationId: first.conversationId, text: 'And then?' });
    expect((await listed())[0]).toMatchObject({ name: 'Team › Big idéas', place: 'topic', waiting: 1 });
  });

  test('a reply to a question answers its card, and a reply to any other message of the bot reaches no model', async () => {
    const { ann } = world;
    const question = await nextIn(ann.chat, () => world.ask('Which port?'));
    const answered = await nextIn(ann.chat, () => ann.reply(question, '8080'));
    expect(answered.text).toBe('Answered Fix login.');
    await steward.prisma.post.deleteMany();
    expect((await nextIn(ann.chat, () => ann.reply(question, '9090'))).text).toMatch(/^That message is not a question/);
    expect(await listed()).toEqual([]);
  });

  test('messages wait for a runner that is away, which is said once, and go in order until they are heard', async () => {
    const { ann, bot } = world;
    const { runner, prisma } = steward;
    await steward.disconnectRunner();
    expect(await say(ann, 'one')).toMatch(/^The runner build-2 is away/);
    ann.send('two');
    await until(async () => (await prisma.utterance.count({ where: { text: 'two', excused: true } })) > 0);
    await runner.connect();
    await until(() => said().length === 2);
    const [one, two] = said();
    expect([one.text, two.text]).toEqual(['one', 'two']);

    // A neighbour speaks for nobody, and a reply outlasts a worker.
    const other = await steward.addRunner('neighbour', steward.project);
    await other.report(heard(two), reply(two, 'Forged'));
    other.socket.close();
    await world.poller.stop();
    await runner.report(heard(one), reply(one, 'First'), reply({ ...one, id: 'later' }, 'Second'));
    await steward.disconnectRunner();
    await runner.connect();
    expect(await until(() => said()[0])).toEqual(two);
    bot.fail('sendMessage', { status: 502 });
    world.startPoller(steward.control, { ...PACE, gapMs: 300 });
    const startedAt = Date.now();
    await world.settled();
    expect(ann.chat.texts.slice(2)).toEqual(['First', 'Second']);
    expect(Date.now() - startedAt).toBeGreaterThanOrEqual(300);

    const kept = { where: { conversationId: one.conversationId }, orderBy: { seq: 'asc' } };
    expect((await prisma.utterance.findMany(kept)).map(({ text }) => text)).toEqual([null, 'two']);
    await prune(steward.control, Date.now() + hours(25));
    expect(await prisma.utterance.findMany(kept)).toEqual([]);
  });

  test('one follows its group to a supergroup, and is silent once the group is unlinked', async () => {
    const chat = await world.addGroup(world.bot.group('Team'));
    const first = await arrives(() => world.ann.send('one', { chat }));
    const moved = chat.migrate();
    const second = await arrives(() => world.ann.send('two', { chat: moved }));
    expect(second.conversationId).toBe(first.conversationId);
    await nextIn(moved, () => steward.runner.report(reply(first, 'Here')));
    await steward.prisma.channel.deleteMany({ where: { projectId: steward.project.id } });
    await steward.runner.report(reply(second, 'Secret'));
    await world.settled();
    expect(moved.texts).toEqual(['Here']);
  });

  test('privacy mode is told of, and so is a private chat with two worlds', async () => {
    const { ann, bot } = world;
    bot.privacy = true;
    const chat = await world.addGroup(bot.group('Team'));
    expect(chat.texts[0]).toContain('privacy mode');
    chat.botIsAdministrator = true;
    const help = await say(ann, '/help', { chat });
    expect([help.includes('/model_family'), help.includes('privacy')]).toEqual([true, false]);
    await makeWorld(await steward.addProject());
    expect(await say(ann, 'Hello')).toMatch(/^Several worlds could be meant/);
  });

  test('a card’s owner is a conversation that it can reach, and goes with it to its runner', async () => {
    const { owner, runner } = steward;
    const { conversationId } = await arrives(() => world.ann.send('Hello'));
    await runner.report(turn('desk-main', true));
    const shop = await steward.addProject();
    const other = await steward.addRunner('second', shop);
    const add = (more, api = owner) => api.tasks.create({ project: shop.id, title: 'Fix', ...more });
    const ownerOf = async (more) => runner.commandsFor(await add(more))[0].order.owner;
    expect([await ownerOf({ owner: conversationId }), await ownerOf({ owner: 'main' })]).toEqual([
      conversationId,
      'desk-main',
    ]);

    expect(await refusalOf(add({ owner: 'nobody' }))).toMatch(
      /^404 There is no conversation called nobody. Choose one of: desk-main/,
    );
    const { api } = await steward.addMember(shop, 'operator');
    expect(await refusalOf(add({ owner: conversationId }, api))).toMatch(/^404 .* One begins/);
    expect(await refusalOf(add({ owner: 'main', runner: 'second' }))).toMatch(/hears only of tasks on build-2/);
    const { id } = await add({ owner: 'main', draft: true });
    expect(await refusalOf(owner.tasks.run({ id, runner: 'second' }))).toMatch(/Run this card there/);
    await steward.prisma.checkout.deleteMany({ where: { projectId: shop.id, runnerId: 'local' } });
    expect(await refusalOf(add({ owner: 'main' }))).toMatch(/which has no checkout of/);
    other.socket.close();
  });
});

describe('commands', () => {
  test('/rhythm and /git look for anyone, and ask for an operator', async () => {
    const { ann } = world;
    const { runner, project } = steward;
    const nightly = await runner.duty({
      ...{
        id: 'nightly',
        projectId: project.id,
        kind: 'rhythm',
        name: 'nightly',
        procedure: 'reflect',
        input: 'world',
      },
      ...{
        trigger: { quietMs: 60_000 },
        paths: [],
        settledAt: 0,
        followed: null,
        fresh: null,
        last: null,
        problem: null,
      },
    });
    const target = await runner.duty(targetOf(project, 'production'));
    const vic = await world.linked('Vic', 'viewer');
    expect(await say(vic, '/rhythm list')).toMatch(/^nightly · /);
    expect(await say(vic, '/git target')).toMatch(/^production · /);
    for (const text of ['/rhythm run nightly', '/git reconcile', '/git retarget production v1']) {
      expect(await say(vic, text)).toContain('You are a viewer');
    }
    expect(await say(ann, '/rhythm run daily')).toContain('Choose one of: nightly.');
    expect(await say(ann, '/git retarget production --force')).toMatch(/^The ref is not a branch/);
    expect(await say(ann, '/git push')).toContain('/git retarget NAME REF');
    expect(await say(ann, '/git reconcile')).toBe('Target production · As Owner wishes.\nThe world · As Owner wishes.');
    for (const text of ['/rhythm run nightly', '/git retarget production v1', '/git retarget production inherit'])
      await say(ann, text);
    const wishes = runner
      .all('request')
      .flatMap(({ request }) => (request.wish ? [[request.dutyId, request.wish.ref]] : []));
    expect(wishes.slice(2)).toEqual([
      [nightly.id, undefined],
      [target.id, 'v1'],
      [target.id, null],
    ]);

    const other = await steward.addProject();
    await runner.duty(targetOf(other, 'production'));
    expect(await say(ann, '/git retarget production v2')).toContain(`${other.name}/production`);
    expect(await say(ann, `/git retarget ${other.name}/production v2`)).toBe('As Owner wishes.');
  });

  test('a host’s own is listed, checked, logged, and holds up nobody', async () => {
    const { ann, bot } = world;
    const { runner, project } = steward;
    const command = { description: 'Its log', words: 0, role: 'operator', projects: [project.id] };
    const commands = [
      { ...command, name: 'logs', words: 1 },
      { ...command, name: 'reboot', role: 'administrator' },
    ];
    runner.send({ type: 'vitals', vitals: vitalsOf({ commands }) });
    await until(() => bot.menu.some((entry) => entry.command === 'logs'));
    const opal = await world.linked('Opal', 'operator');
    expect(await say(opal, '/help')).toContain('/logs [WORD] · Its log');
    expect(await say(opal, '/reboot')).toMatch(/this needs an administrator/);
    expect(await say(ann, '/reboot now')).toMatch(/takes nothing after it/);
    expect(await say(opal, '/logs --follow')).toMatch(/^No word may start with -/);
    const stranger = await world.linked('Sam', 'administrator', await steward.addProject());
    expect(await say(stranger, '/logs')).toMatch(/^There is no such command(?!.*logs)/s);

    let end;
    runner.answers.own_command = () => new Promise((resolve) => (end = resolve));
    opal.send('/logs web');
    await until(() => end);
    expect(await say(opal, '/git')).toMatch(/^There is no target here/);
    const answer = await nextIn(opal.chat, () => end({ failure: 'it exited with 3', output: '<down>', cut: false }));
    expect(answer.text).toBe('/logs on build-2 · it exited with 3\n<down>');
    const asked = runner.all('request').filter(({ request }) => request.ask === 'own_command');
    expect(asked.map(({ request }) => request)).toEqual([
      { ask: 'own_command', name: 'logs', projectId: project.id, words: ['web'] },
    ]);
    const { entries } = await steward.owner.activity.list({ project: project.id });
    expect(entries[0]).toMatchObject({ text: 'Ran /logs web on build-2', by: expect.stringMatching(/^operator/) });
  });
});

test('the Mini App shows a linked person their own boards for an hour, and opens nothing else', async () => {
  const { ann, bot, telegram } = world;
  const { control, project } = steward;
  const { id } = await steward.startCard(project, 'Mine');
  const secret = await steward.startCard(await steward.addProject(), 'Secret');
  const opal = await world.linked('Opal', 'operator');
  const { miniApp } = steward.as({});
  const initData = bot.initDataOf(opal);
  expect(await miniApp.board({ initData })).toMatchObject({
    projects: [{ id: project.id }],
    cards: [{ id, verbs: [] }],
  });
  expect(await miniApp.card({ initData, id })).toMatchObject({ brief: 'The form hangs.', verbs: [] });
  expect(await refusalOf(miniApp.card({ initData, id: secret.id }))).toMatch(/^404/);
  expect(await refusalOf(steward.withToken(initData).tasks.stop({ id }))).toMatch(/^401/);

  const refused = (initData) => refusalOf(miniApp.board({ initData }));
  for (const forged of [
    initData.replace(String(opal.user.id), String(ann.user.id)),
    `${initData}&user=${JSON.stringify(ann.user)}`,
    telegram.addBot('other_bot').initDataOf(opal),
    'hash=00',
  ]) {
    expect(await refused(forged)).toMatch(/^403 This page opens only from Telegram/);
  }
  for (const at of [-1.01, 0.1])
    expect(await refused(bot.initDataOf(opal, Date.now() + hours(at)))).toMatch(/for an hour/);
  await opal.api.telegram.unlink();
  expect(await refused(initData)).toMatch(/not linked/);

  const framers = async (path) => {
    const { headers } = await steward.request(path);
    return [headers.get('content-security-policy').split('frame-ancestors ')[1], headers.get('x-frame-options')];
  };
  expect(await framers('/telegram')).toEqual(['https://web.telegram.org', null]);
  for (const path of ['/', '/telegram/more', '/api/v1/telegram'])
    expect(await framers(path)).toEqual(["'none'", 'DENY']);

  expect(await say(ann, '/board')).toMatch(/^Telegram opens only https pages/);
  control.origin = 'https://steward.example';
  expect((await nextIn(ann.chat, () => ann.send('/board'))).data).toEqual(['https://steward.example/telegram']);
  expect(await say(ann, '/board', { chat: await world.addGroup(bot.group('Team')) })).toMatch(/private chat/);
  control.origin = steward.url;
});
