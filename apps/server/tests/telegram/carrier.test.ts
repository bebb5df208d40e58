import { expect, test } from 'vitest';
import { telegramCarrier } from '../../../../packages/control/notify/telegram/carrier.ts';
import { receiptOf, receiptPrefix } from '../../../../packages/control/notify/telegram/receipts.ts';
import { resolve, until } from '../runner.fixture.ts';
import { nextIn, say, shareBot } from './bot.fixture.ts';

const world = shareBot();
const { steward } = world;
const listOf = (count) => Array.from({ length: count }, (_, n) => [`Line ${n} of a long digest, with <all> & sundry`]);
const groupProblem = async () =>
  (await steward.owner.channels.list({ project: steward.project.id }))[0].failing?.problem;

/** To the newest channel. */
async function carry(lines, { replaces = null, ...message } = {}) {
  const channel = await steward.prisma.channel.findFirst({ orderBy: { createdAt: 'desc' } });
  const parcel = {
    postId: 'post',
    replaces,
    message: { lines, excerpt: null, buttons: [], silent: false, ...message },
  };
  return telegramCarrier.carry(steward.control, channel, parcel, new AbortController().signal);
}

test('an edit changes the message, the same edit is no fault, and one whose message is gone comes again silently', async () => {
  const { chat } = world.ann;
  const { receipt } = await carry([['Stuck']], { excerpt: 'a < b', buttons: ['continue_at_reset', 'retry', 'stop'] });
  const message = chat.messages[1];
  expect(message).toMatchObject({ pre: ['a < b'], buttons: ['Continue at reset', 'Retry', 'Stop'], silent: false });
  for (const _time of [1, 2]) {
    expect(await carry([['Moving']], { replaces: receipt })).toEqual({ result: 'carried', receipt });
  }
  expect(chat.messages.slice(1)).toMatchObject([{ text: 'Moving', buttons: [], edits: 1 }]);

  chat.delete(message);
  const again = await carry([['Done']], { replaces: receipt });
  await carry([['Merged']], { replaces: again.receipt });
  expect(chat.messages.slice(1)).toMatchObject([{ text: 'Merged', silent: true, edits: 1 }]);
});

test('an over-long post arrives whole and once through faults between its parts, with one sound', async () => {
  const { bot, ann } = world;
  const lines = listOf(250);
  const send = () => carry(lines, { buttons: ['snooze'] });
  bot.fail('sendMessage', { status: 429, retryAfter: 7, after: 1 });
  expect(await send()).toEqual({ result: 'wait', forMs: 7000 });
  bot.heal();
  bot.fail('sendMessage', { status: 500, after: 1 });
  expect(await send()).toMatchObject({ result: 'failed' });
  const { receipt } = await send();

  const parts = ann.chat.messages.slice(1);
  expect(parts.map(({ text }) => text).join('\n')).toBe(lines.join('\n'));
  expect(parts.map(({ silent, buttons }) => [silent, ...buttons])).toEqual([
    [false],
    [true],
    [true],
    [true, 'Snooze 1 h'],
  ]);
  expect(await receiptOf(steward.prisma, receiptPrefix(`${bot.me.id}`, ann.chat.id), parts[2].id)).toBe(receipt);

  for (const count of [1, 100]) {
    expect(await carry(listOf(count), { replaces: receipt })).toEqual({ result: 'carried', receipt });
    expect(ann.chat.texts.slice(1).join('\n')).toBe(listOf(count).join('\n'));
  }
  expect(ann.chat.messages.slice(1)).toMatchObject([{ id: parts[0].id }, { silent: true }]);
});

test('each failure has its outcome', async () => {
  const outcomes = [];
  for (const [status, description] of [
    [500],
    [502],
    [401, 'Unauthorized'],
    [403, 'Forbidden: user is deactivated'],
    [400, 'Bad Request: chat not found'],
    [400, 'Bad Request: TOPIC_CLOSED'],
    [400, 'Bad Request: not enough rights to send text messages to the chat'],
    [400, 'Bad Request: ENTITIES_TOO_LONG'],
  ]) {
    world.bot.fail('sendMessage', { status, description });
    const { result, problem } = await carry([['Stuck']]);
    outcomes.push(`${result}: ${problem.split('.')[0]}`);
  }
  expect(outcomes).toEqual([
    'failed: Telegram cannot be reached (status 500)',
    'failed: Telegram cannot be reached (no answer)',
    'broken: Telegram no longer accepts the bot’s token',
    'broken: @night_bot cannot write to this chat yet',
    'broken: @night_bot cannot write to this chat yet',
    'broken: This topic is closed or deleted',
    'broken: @night_bot may not write in this group',
    'refused: Telegram refused a message (Bad Request: ENTITIES_TOO_LONG)',
  ]);
});

test('a blocked bot shows at once, and what waited arrives when it is unblocked', async () => {
  const { ann, bot } = world;
  ann.removeBot();
  await expect.poll(world.chatProblem).toMatch(/^@night_bot is blocked in this chat/);
  await world.escalate('Stuck meanwhile');
  await until(() => bot.calls.some(({ status }) => status === 403));
  expect((await nextIn(ann.chat, () => ann.addBot())).text).toContain('Stuck meanwhile');
  expect(await world.chatProblem()).toBeNull();
});

test('a bot that is kicked shows, and what waited arrives when it is added again', async () => {
  const { ann, bot } = world;
  const chat = await world.addGroup(bot.group('Team'));
  ann.removeBot(chat);
  await world.escalate('Stuck meanwhile');
  await until(() => bot.calls.some(({ status }) => status === 403));
  await expect.poll(groupProblem).toMatch(/^@night_bot is not in this group/);
  expect((await nextIn(chat, () => ann.addBot(chat))).text).toContain('Stuck meanwhile');
  await expect.poll(groupProblem).toBeUndefined();
});

test.each([true, false])('a group that migrates is followed (announced: %s)', async (announced) => {
  const before = await world.addGroup(world.bot.group('Team'));
  const incident = await world.escalate('Fix login');
  await until(() => before.messages.length === 2);
  const chat = before.migrate({ announced });
  await world.settled();
  // Its id is that of the old chat's escalation, which an edit must not mistake it for.
  chat.lastMessageId = before.messages[1].id - 1;
  const second = await nextIn(chat, () => world.escalate('Add totals'));
  const recovery = await nextIn(chat, () => steward.runner.incident('resolved', resolve(incident)));
  expect([second, recovery]).toMatchObject([
    { text: expect.stringContaining('Add totals'), silent: false },
    { text: expect.stringContaining('Fix login'), silent: true },
  ]);
  expect(await say(world.ann, '/status', { chat })).toContain('Add totals');
  expect(await groupProblem()).toBeUndefined();
});

test('the General topic is written to without its id, and a deleted topic is a problem', async () => {
  const chat = world.bot.group('Team', { forum: true });
  await world.addGroup(chat, { topicId: 1 });
  expect(await carry([['Stuck']])).toMatchObject({ result: 'carried' });
  const topicId = chat.addTopic('Alerts');
  await world.addGroup(chat, { topicId });
  chat.topics.delete(topicId);
  expect(await carry([['Stuck']])).toEqual({
    result: 'broken',
    problem: expect.stringMatching(/^This topic is closed/),
  });
});
