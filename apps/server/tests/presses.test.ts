import { hours } from '@steward/core';
import { expect, test } from 'vitest';
import { wakeOutbox } from '../../../packages/control/notify/posts.ts';
import { press } from '../../../packages/control/notify/responses.ts';
import { shareOutbox } from './outbox.fixture.ts';
import { askingRound, endedRound, handled, incidentOfSlot, revise, slotOf, until } from './runner.fixture.ts';

const world = shareOutbox();
const { steward, stick, recover, idle, linked, ordersFor } = world;
const STALE = /^That no longer applies, so nothing was done/;

/** The newest message, as it reads now, whatever becomes of it. */
async function newest(chat) {
  await idle();
  return { ...chat.messages.at(-1) };
}

async function reply(person, message, text) {
  const { messages } = message.chat;
  const before = messages.length;
  person.reply(message, text);
  return (await until(() => messages[before])).text;
}

/** Past the poller, which takes presses one at a time. */
const pressAtOnce = (...presses) =>
  Promise.all(
    presses.map(([{ member }, { data }, button]) =>
      press(steward.control, member, { postId: data[0].split(':')[1], button }).catch(({ message }) => message),
    ),
  );

test('each reader gets the buttons that apply to them', async () => {
  const people = [await linked('administrator'), await linked('operator'), await linked('viewer')];
  const buttons = async () => {
    await idle();
    return people.map(({ chat }) =>
      chat.messages
        .at(-1)
        .buttons.join(', ')
        .replace(/(, )?Snooze 1 h$/, ''),
    );
  };
  const report = async (kind, changes) =>
    steward.runner.task(revise(await steward.startCard(steward.project), kind, changes));

  await stick('Limited', 'quota', 'usage_limit', { resetsAt: Date.now() + hours(1) });
  expect(await buttons()).toEqual(['Continue, Continue at reset, Retry, Stop', 'Continue, Retry, Stop', '']);
  await stick('Prompt', 'permission_prompt', 'permission_prompt');
  expect(await buttons()).toEqual(['Retry, Stop', 'Retry, Stop', '']);
  await report('failed', { rounds: [endedRound('failed', { cause: 'setup_failed', detail: 'npm ci', output: null })] });
  expect(await buttons()).toEqual(['Retry', 'Retry', '']);
  const proposal = await report('proposed', { rounds: [], proposed: true });
  expect(await buttons()).toEqual(['Confirm, Reject', 'Confirm, Reject', '']);
  expect(await people[1].press(await newest(people[1].chat), 'Confirm')).toBe('Confirmed, and queued to run.');
  await steward.runner.task(revise(proposal, 'confirmed', { proposed: false }));
  expect((await newest(people[0].chat)).text).toMatch(/→ it was confirmed$/);

  const slot = await steward.runner.slot(slotOf(steward.project, 'mine'));
  await world.escalate(incidentOfSlot(slot), 'silent', 'no_activity');
  expect(await buttons()).toEqual(['', '', '']);
  expect((await newest(people[0].chat)).links[0].url).toBe(`${steward.url}/fleet?session=${slot.id}`);
});

test('a repeated or stale press does nothing and says so', async () => {
  const ann = await linked('operator');
  const stuck = await stick('Fix login');
  const message = await newest(ann.chat);
  expect(await ann.press(message, 'Continue')).toBe('Told it to continue.');
  expect(await ann.press(message, 'Continue')).toBe(
    `${ann.member.name} has already pressed Continue, so nothing more was done.`,
  );
  await expect
    .poll(() => ann.chat.messages.at(-1).text)
    .toMatch(/pressed Continue \(.+\)\. It has not recovered yet\.$/);

  const changed = await world.escalate(stuck, 'api_error', 'request_rejected');
  expect(await ann.press(message, 'Stop')).toMatch(STALE);
  const second = await newest(ann.chat);
  await recover(changed);
  for (const button of ['Retry', 'Snooze 1 h']) expect(await ann.press(second, button)).toMatch(STALE);
  expect(ordersFor(stuck.taskId)).toEqual([{ verb: 'continue', round: 1 }]);
});

test('of presses at once, from several chats, only one counts', async () => {
  const [ann, bob] = [await linked('operator'), await linked('operator')];
  const { taskId } = await stick('Fix login');
  const [hers, his] = [await newest(ann.chat), await newest(bob.chat)];
  const lines = await pressAtOnce([ann, hers, 'retry'], [bob, his, 'stop'], [ann, hers, 'retry'], [bob, hers, 'stop']);
  expect(lines.slice(0, 3).filter((line) => line.includes('has already pressed'))).toHaveLength(2);
  expect(lines[3]).toMatch(/^You are not a member/);
  expect(ordersFor(taskId)).toHaveLength(1);
});

test('a press that the runner refuses can be made again, and one that waits for the runner cannot', async () => {
  const ann = await linked('operator');
  await stick('Fix login');
  const message = await newest(ann.chat);
  steward.runner.obey = (command) => [handled(command, 'A draft is in the way.')];
  expect(await ann.press(message, 'Continue')).toBe('A draft is in the way.');

  await steward.disconnectRunner();
  expect(await ann.press(message, 'Continue')).toBe('Continue is on its way, and waits for the runner.');
  await steward.prisma.concern.updateMany({ data: { pressedAt: new Date(Date.now() - hours(1)) } });
  expect(await ann.press(message, 'Continue')).toMatch(/has already pressed Continue/);
});

test('in a group each press has its presser’s role, and Continue reaches every card of a burst, once', async () => {
  const [admin, operator, viewer] = [await linked('administrator'), await linked('operator'), await linked('viewer')];
  const group = await world.group(admin);
  const reset = { resetsAt: Date.now() + hours(1) };
  const first = await stick('One', 'quota', 'usage_limit', reset);
  const alone = await newest(group);
  const second = await stick('Two', 'quota', 'usage_limit', reset);
  await world.escalate(
    incidentOfSlot(await steward.runner.slot(slotOf(steward.project, 'mine'))),
    'quota',
    'usage_limit',
  );
  const burst = await newest(group);
  expect(burst.buttons).toEqual(['Continue', 'Continue at reset', 'Snooze 1 h']);

  expect(await operator.press(alone, 'Stop')).toMatch(STALE);
  expect(await viewer.press(burst, 'Continue')).toMatch(/^You are a viewer in .* needs an operator/);
  expect(await operator.press(burst, 'Continue at reset')).toMatch(/needs an administrator/);
  const lines = await pressAtOnce([operator, burst, 'continue'], [admin, burst, 'continue']);
  expect(lines.sort()).toEqual([
    expect.stringContaining('has already pressed Continue'),
    'Told 2 sessions to continue. Skipped 1 session that cannot be continued from here: see Fleet.',
  ]);
  expect([first, second].map(({ taskId }) => ordersFor(taskId).length)).toEqual([1, 1]);

  expect(await admin.press(burst, 'Continue at reset')).toContain(`now on for all of ${steward.project.name}`);
  expect((await steward.owner.projects.get({ project: steward.project.id })).settings.continueAtReset).toBe(true);
  expect((await newest(group)).buttons).toEqual(['Continue', 'Snooze 1 h']);
  expect((await newest(group)).text).toContain('Steward will continue 2 of them after the reset.');
  expect(await admin.press(burst, 'Continue at reset')).toMatch(/^Continue at reset is already on/);
});

test('snooze tells again after an hour, with a sound, unless it has settled', async () => {
  const ann = await linked('viewer');
  const [lasting, passing] = [await stick('Lasting'), await stick('Passing')];
  await idle();
  const told = ann.chat.messages.map((message) => ({ ...message }));
  for (const message of told)
    expect(await ann.press(message, 'Snooze 1 h')).toMatch(/^Snoozed\. If it is not settled by/);
  expect(await ann.press(told[0], 'Snooze 1 h')).toBe('That is already snoozed, so nothing more was done.');
  await recover(passing);
  await idle();
  expect(ann.chat.messages).toMatchObject([{ text: expect.stringContaining('\nSnoozed until'), buttons: [] }, {}]);

  const inAnHour = { gt: new Date(Date.now() + hours(0.9)), lte: new Date(Date.now() + hours(1)) };
  await steward.prisma.post.updateMany({ where: { notBefore: inAnHour }, data: { notBefore: new Date() } });
  await wakeOutbox(steward.prisma);
  await idle();
  expect(ann.chat.messages.slice(2)).toMatchObject([
    { text: expect.stringMatching(/^Still waiting · Lasting/), silent: false, buttons: ['Snooze 1 h'] },
  ]);
  await recover(lasting);
  await idle();
  expect(ann.chat.texts.map((text) => text.split(' · ')[0])).toEqual(['Settled', 'Settled', 'Settled']);
});

test('a question can be read in full, and a reply answers that question and no other', async () => {
  const [ann, viewer] = [await linked('operator'), await linked('viewer')];
  const long = 'Which store?\n1. Redis\n2. PostgreSQL';
  const task = await world.ask('Pick a store', long);
  const question = await newest(ann.chat);
  expect(question.text).toBe(`Pick a store · question on build-2\n\n${long}\n\nReply to this message to answer it.`);
  expect(viewer.chat.texts).toEqual([`Pick a store · question on build-2\n\n${long}`]);
  expect(await reply(viewer, viewer.chat.messages[0], 'Redis')).toMatch(/^You are a viewer/);
  expect(await reply(ann, question, 'Redis')).toBe('Answered Pick a store.');

  const round = askingRound(long, 'x'.repeat(20_000));
  round.questions[0].answer = { text: 'Redis', by: 'Ann', at: Date.now() };
  await steward.runner.task(revise(task, 'asked', { rounds: [round] }));
  const next = await newest(ann.chat);
  expect(ann.chat.texts[0]).toMatch(/→ Ann answered it$/);
  expect(next.text).toMatch(/^Pick a store.*\n\nx{2400}… \(the rest is on the card\)/);
  expect(await reply(ann, question, 'Too late')).toBe('That question is no longer open, so your answer was not sent.');

  await stick('Other');
  expect(await reply(ann, await newest(ann.chat), 'Hello')).toMatch(/^That message is not a question/);
  expect(ordersFor(task.id)).toEqual([{ verb: 'answer', round: 1, question: 1, text: 'Redis' }]);

  await steward.disconnectRunner();
  expect(await reply(ann, next, 'One')).toMatch(/waits for the runner/);
  expect(await reply(ann, next, 'Two')).toMatch(/has already answered/);
});
