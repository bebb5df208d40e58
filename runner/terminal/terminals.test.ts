import { randomUUID } from 'node:crypto';
import { minutes } from '@steward/core';
import { COLOUR_CODE, TERMINAL_LIMITS } from '@steward/protocol';
import { fail, hang, hold, say } from '@steward/testkit';
import { expect, onTestFinished, test, vi } from 'vitest';
import { NUDGE } from '../rounds/lines.ts';
import { startHost } from '../runner.fixture.ts';
import { startByHand } from '../slots/slots.fixture.ts';

/** A stream as the control plane would open it. It says `seen` unless it is `slow`. */
function watch({ control: { socket } }, subject, { slow = false, projectId = 'shop' } = {}) {
  const streamId = randomUUID();
  const [heard, rows] = [[], []];
  const send = (message) => socket.send(JSON.stringify({ type: 'stream', streamId, message }));
  socket.on('message', (data) => {
    const { streamId: id, message } = JSON.parse(data);
    if (id !== streamId) return;
    heard.push(message);
    for (const [at, row] of message.rows ?? []) rows[at] = row.replace(COLOUR_CODE, '');
    if (message.rows && !slow) send({ say: 'seen' });
  });
  send({ say: 'open', projectId, subject });
  const all = (kind) => heard.filter(({ say }) => say === kind);
  const until = (kind, fields) => expect.poll(() => all(kind).at(-1)).toMatchObject(fields);
  return {
    ...{ send, heard, all, until },
    text: () => rows.join('\n'),
    take() {
      send({ say: 'take' });
      return until('status', { isYours: true });
    },
  };
}

test('a nudge and a resume wait for the person with control, use no attempt, and do not wait for one who watches', async () => {
  const host = await startHost({ settings: { shipContent: true } });
  const error = hold(fail(500));
  const card = await host.run('Hold on', [error, hang('Carrying on'), hang()]);
  await card.untilRequests(1);
  const [ada, bob] = ['Ada', 'Bob'].map((operator) => watch(host, { taskId: card.id, operator }));
  const slow = watch(host, { taskId: card.id, operator: null }, { slow: true });
  await ada.take();
  for (const other of [bob, slow]) {
    other.send({ say: 'take' });
    other.send({ say: 'keys', text: 'not mine' });
    await other.until('status', { holder: 'Ada', isYours: false });
  }

  error.release();
  await expect.poll(card.incidents).toMatchObject([{ kind: 'api_error', status: 'open', actions: [] }]);
  await expect.poll(bob.text).toContain('API Error');
  expect([bob.text().includes('not mine'), card.incidents()[0].actions]).toEqual([false, []]);
  ada.send({ say: 'release' });
  await expect.poll(() => card.talk.prompts.slice(1)).toEqual([NUDGE]);
  await expect.poll(card.incidents).toMatchObject([{ actions: [{ attempt: 1, result: 'succeeded' }] }]);

  await bob.take();
  await card.kill();
  await bob.until('status', { pane: 'dead' });
  await expect.poll(() => card.incidents().at(-1)).toMatchObject({ kind: 'session_ended', status: 'open' });
  const resumes = () => card.incidents().flatMap(({ actions }) => actions.filter(({ action }) => action === 'resume'));
  expect(resumes()).toEqual([]);
  bob.send({ say: 'close' });
  await expect.poll(resumes).toMatchObject([{ attempt: 1 }]);
  await ada.until('status', { pane: 'live', holder: null });
  expect(slow.all('screen')).toMatchObject([{ columns: 160, height: 50 }]);

  await host.control.command(card.id, { verb: 'stop' });
  await ada.until('ended', { cause: 'over' });
});

test('a slot is shown only where content is shipped, and takes keys only once it is a round', async () => {
  const host = await startHost();
  const own = await startByHand(host, 'cart', [say('Over to you.'), say('Heard you.')]);
  await own.untilState('idle');
  const slotId = own.slot().id;
  const early = watch(host, { slotId });
  await early.until('ended', { cause: 'not_shipped' });
  expect(early.heard).toHaveLength(1);

  host.control.set({ shipContent: true });
  const slot = watch(host, { slotId, operator: 'Ada' });
  await expect.poll(slot.text).toContain('Over to you.');
  const asTask = watch(host, { taskId: slotId, operator: 'Ada' });
  await asTask.until('ended', { cause: 'over' });
  expect(await own.adoptAs('t1')).toBeNull();
  const round = watch(host, { taskId: 't1', operator: 'Ada' });
  await round.until('status', { pane: 'live' });
  for (const message of [{ say: 'take' }, { say: 'keys', text: 'slot' }, { say: 'paste', text: 'slot' }])
    slot.send(message);
  await round.take();
  round.send({ say: 'keys', text: 'héllo' });
  await expect.poll(round.text).toContain('héllo');
  round.send({ say: 'keys', text: '\r' });
  await expect.poll(() => own.talk.prompts.slice(1)).toEqual(['héllo']);
  expect(slot.all('status').some(({ isYours, mayControl }) => isYours || mayControl)).toBe(false);

  const crowd = Array.from({ length: TERMINAL_LIMITS.viewersPerRunner - 1 }, () => watch(host, { slotId }));
  await crowd.at(-1).until('ended', { cause: 'refused', detail: expect.stringContaining('32 terminals') });
  expect(crowd.at(-2).all('ended')).toEqual([]);

  const now = Date.now;
  const later = vi.spyOn(Date, 'now').mockImplementation(() => now() + minutes(TERMINAL_LIMITS.idleMinutes));
  onTestFinished(() => later.mockRestore());
  await vi.waitUntil(() => round.all('notice').length > 0, { timeout: 30_000 });
  await round.until('status', { isYours: false, holder: null });
  expect(round.all('notice')).toEqual([{ say: 'notice', about: 'idle' }]);

  host.control.set({ shipContent: false });
  for (const stream of [slot, round]) await stream.until('ended', { cause: 'not_shipped' });
});
