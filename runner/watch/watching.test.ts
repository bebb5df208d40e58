import { rmSync } from 'node:fs';
import { ask, cutOff, fail, finish, hang, hold, say, usageLimit } from '@steward/testkit';
import { expect, test } from 'vitest';
import { NUDGE, RESUMED } from '../rounds/lines.ts';
import { startHost } from '../runner.fixture.ts';

test('cut off from the control plane, a response that was cut off is still nudged, and reported later', async () => {
  const host = await startHost();
  const cut = hold(cutOff());
  const card = await host.run('Cut off', [cut, say('Carrying on.')]);
  await card.untilRequests(1);
  host.control.reachable = false;
  host.control.socket.terminate();
  cut.release();
  await card.untilShown('Carrying on.');
  expect([card.talk.prompts.slice(1), card.incidents()]).toEqual([[NUDGE], []]);

  host.control.reachable = true;
  await expect
    .poll(card.incidents)
    .toMatchObject([{ kind: 'api_error', status: 'resolved', actions: [{ action: 'nudge', result: 'succeeded' }] }]);
});

test.each([
  ['a draft', ['send-keys', '-l', 'half a thought'], ['send-keys', 'C-u']],
  ['copy mode', ['copy-mode'], ['send-keys', '-X', 'cancel']],
])('no key goes into %s, and the nudge follows once it is gone', async (_, enter, leave) => {
  const host = await startHost();
  const error = hold(fail(500));
  const card = await host.run('Mind the person', [error]);
  await card.untilRequests(1);
  await card.tmux(...enter);
  error.release();
  await expect.poll(card.incidents).toMatchObject([{ kind: 'api_error', status: 'open', actions: [] }]);
  expect(await card.tmux('capture-pane', '-p')).not.toContain(NUDGE);

  await card.tmux(...leave);
  await expect.poll(() => card.talk.prompts.slice(1)).toEqual([NUDGE]);
});

test('a read-only panel is dismissed, and a menu escalates untouched', async () => {
  const host = await startHost();
  const card = await host.run('Open panels', [say('Over to you.')]);
  async function open(command) {
    await card.tmux('send-keys', '-l', command);
    await card.untilShown(command);
    await card.tmux('send-keys', 'Enter');
  }
  await card.untilShown('Over to you.');
  await open('/status');
  await expect
    .poll(card.incidents)
    .toMatchObject([{ kind: 'dialog', status: 'resolved', actions: [{ action: 'dismiss', result: 'succeeded' }] }]);
  await open('/model');
  await expect
    .poll(() => card.incidents()[1])
    .toMatchObject({ status: 'escalated', reason: 'unlisted_dialog', actions: [] });
  await card.untilShown('Select model');
});

test('a usage limit escalates with its reset time, and gets no key', async () => {
  const host = await startHost({ subscription: true });
  const resetsAt = Math.round(Date.now() / 1000 + 7200) * 1000;
  const card = await host.run('Run dry', [usageLimit(resetsAt)]);
  await expect.poll(card.incidents).toMatchObject([{ kind: 'quota', status: 'escalated', resetsAt, actions: [] }]);
});

test('a signal and a vanished pane are each resumed, across a restart, and a third death blocks the card', async () => {
  const host = await startHost();
  const card = await host.run('Die thrice', [hang(), hang(), hang(), finish('At last.')]);
  await card.untilRequests(1);
  await card.kill('SIGTERM');
  await card.untilRequests(2);
  await host.stop();
  await card.tmux('kill-session');
  await host.start();
  await card.untilRequests(3);
  await card.kill();
  await card.until('blocked');
  expect(card.talk.prompts.slice(1)).toEqual([RESUMED, RESUMED]);
  expect(card.incidents().at(-1)).toMatchObject({
    kind: 'session_ended',
    status: 'escalated',
    reason: 'limit_reached',
  });

  await host.control.command(card.id, { verb: 'retry', round: 1 });
  await card.until('review');
  expect(card.incidents().at(-1).status).toBe('resolved');
});

test('a session that a person exited is not resumed', async () => {
  const host = await startHost();
  const card = await host.run('Leave', [say('Over to you.')]);
  await card.untilShown('Over to you.');
  await card.tmux('send-keys', '-l', '/exit');
  await card.untilShown('/exit');
  await card.tmux('send-keys', 'Enter');
  await card.until('blocked');
  expect([card.round().ending.outcome, card.incidents()]).toEqual(['exited', []]);
});

test('a session that a person interrupted is not resumed when it dies', async () => {
  const host = await startHost();
  const card = await host.run('Hold on', [hang()]);
  await card.untilRequests(1);
  await card.untilShown('esc to interrupt');
  await card.tmux('send-keys', 'Escape');
  await card.untilShown('Interrupted');
  await card.kill('SIGTERM');
  await card.until('blocked');
  expect(card.incidents()).toMatchObject([{ status: 'escalated', reason: 'interrupted', actions: [] }]);
});

test('a session whose worktree is gone is not resumed, and Retry makes a new one', async () => {
  const host = await startHost();
  const card = await host.run('Lose the floor', [hang(), finish('Back.')]);
  await card.untilRequests(1);
  rmSync(card.task().worktree.path, { recursive: true });
  await card.kill();
  await card.until('blocked');
  expect(card.incidents()).toMatchObject([{ reason: 'worktree_gone', actions: [] }]);
  await host.control.command(card.id, { verb: 'retry', round: 1 });
  await card.until('review');
});

test('a session that dies while it waits for an answer is resumed in silence, and then gets a long answer', async () => {
  const host = await startHost();
  const card = await host.run('Ask and die', [ask('Which one?'), say('Waiting.')]);
  await card.untilShown('Waiting.');
  await card.kill();
  await expect.poll(card.incidents).toMatchObject([{ kind: 'session_ended', status: 'resolved' }]);
  await card.until('waiting');
  await host.control.command(card.id, {
    verb: 'answer',
    round: 1,
    question: 1,
    text: 'This one.\n!rm -rf @everything',
  });
  await expect
    .poll(() => card.talk.prompts.slice(1))
    .toEqual([expect.stringMatching(/^The answer .* is in \S+answer-1\.md\./)]);
});

test('session content crosses the link only while the project ships it', async () => {
  const host = await startHost({ settings: { shipContent: true } });
  const shipped = await host.run('Show me', [fail(400, 'shipped-canary token=hunter22hunter22')]);
  await expect.poll(() => shipped.incidents()[0]?.excerpt).toContain('shipped-canary token=[redacted]');

  host.control.set({ shipContent: false });
  const kept = await host.run('Keep it', [fail(400, 'kept-canary')]);
  await expect.poll(kept.incidents).toMatchObject([{ status: 'escalated' }]);
  expect(host.control.wire.join()).not.toMatch(/kept-canary|hunter22/);

  Object.assign(host.control, { applied: null, wire: [] }).socket.terminate();
  await expect.poll(() => host.control.wire.join()).toContain('"snapshot"');
  expect(host.control.wire.join()).not.toContain('canary');
});

test('a tmux server that gives no answer is reported, and is not taken for a death', async () => {
  const host = await startHost();
  const reply = hold(finish('Still here.'));
  const card = await host.run('Outlast a freeze', [reply]);
  await card.untilRequests(1);
  const server = Number(await card.tmux('display-message', '-p', '#{pid}'));
  process.kill(server, 'SIGSTOP');
  try {
    await expect.poll(() => host.problems).toEqual([expect.stringContaining('not answering')]);
  } finally {
    process.kill(server, 'SIGCONT');
  }
  reply.release();
  await card.until('review');
  expect([card.talk.prompts.length, card.incidents()]).toEqual([1, []]);
});

test('Retry on a stuck card ends its round, and continues the conversation in a new one', async () => {
  const host = await startHost();
  const card = await host.run('Log in again', [fail(401), finish('Back in.')]);
  await expect.poll(card.incidents).toMatchObject([{ status: 'escalated', reason: 'login_needed', actions: [] }]);
  await host.control.command(card.id, { verb: 'retry', round: 1 });
  await card.until('review');
  const [first, second] = card.task().rounds;
  expect([first.ending.outcome, second.sessionId]).toEqual(['stopped', first.sessionId]);
  expect(card.incidents()).toMatchObject([{ resolution: 'round_ended' }]);
});
