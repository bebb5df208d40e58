/** What people are shown and told of proving, from a runner that reports each step. */
import { describeStop } from '@steward/core';
import { expect, test } from 'vitest';
import {
  BASE,
  COMMIT,
  gateOf,
  loopAfter,
  stoppedAs,
  TREE,
  verificationOf,
} from '../../../packages/core/proof.fixture.ts';
import { describeCardProof } from '../../cli/commands/describe-proof.ts';
import { shareOutbox } from './outbox.fixture.ts';
import { endedRound, incidentOf, resolve, revise, roundOf } from './runner.fixture.ts';

const world = shareOutbox();
const { steward, idle, linked, ordersFor } = world;
const GREEN = verificationOf([gateOf('lint'), gateOf('test')]);
const RED = verificationOf([gateOf('lint'), gateOf('test', 'failed', { redOnBase: true })]);

const report = (task, kind, changes) => steward.runner.task(revise(task, kind, changes));
const start = (title) => steward.startCard(steward.project, title);
const shown = ({ id }) => steward.owner.tasks.get({ id });
const candidate = (publication) => ({ commit: COMMIT, summary: 'It works now.', at: Date.now(), publication });
const finished = (publication) => [{ ...endedRound('finished'), candidate: candidate(publication) }];

async function newest({ chat }) {
  await idle();
  return { ...chat.messages.at(-1) };
}

function pause(task, tree, changes = {}) {
  const loop = loopAfter({ ...GREEN, tree }, { pause: { tree, since: Date.now() }, ...changes });
  return report(task, 'ack_requested', { loop, rounds: [roundOf({ phase: 'verifying', candidate: candidate(null) })] });
}

test('only proven work is called so, on its card, in the digest and in the night’s figures', async () => {
  const repaired = await report(await start('Proven'), 'sent_back', { loop: loopAfter(RED) });
  expect((await shown(repaired)).chip).toEqual({ text: 'Repairing 2/8', tone: 'steward' });
  expect(describeCardProof(await shown(repaired))).toContain(
    'Gate test: failed · exit 1 · 2.4 s · red on its base too',
  );

  const proven = stoppedAs('proven', 'gates_passed', GREEN);
  const closed = { as: 'landed', at: Date.now(), by: null, note: null };
  const base = { branch: 'main', commit: BASE };
  const cards = [
    await report(repaired, 'finished', { ...proven, rounds: finished('pushed') }),
    await report(await start('Landed'), 'landed', { ...proven, base, closed, rounds: finished('landed') }),
    await report(await start('No contract'), 'finished', { rounds: finished('pushed') }),
  ];
  expect((await Promise.all(cards.map(shown))).map(({ chip }) => `${chip.text} ${chip.tone}`)).toEqual([
    'Proven proven',
    'Landed proven',
    'Unverified neutral',
  ]);
  const project = steward.project.id;
  const { done, waiting } = await steward.owner.digests.get({ project, preview: true });
  expect([...done, ...waiting].map(({ text }) => text)).toEqual([
    'Finished, proven · pushed steward/1',
    'Proven, and landed on main',
    'Finished, unverified · pushed steward/3',
    'ready for review, proven',
    'ready for review, unverified',
  ]);
  const night = await steward.owner.night({ project, period: 'hour' });
  expect(night.finished).toEqual({ landed: 1, proven: 1, unverified: 1, unchanged: 0 });
  expect(await steward.activityOf(steward.project)).toContain(
    'sent_back: Iteration 1 of 8: test failed · sent back to the agent',
  );
  expect(await steward.notificationsOf(steward.project)).toEqual([]);
});

test('a pause is told once, and its buttons reach only the tree that it told of', async () => {
  const [ann, viewer] = [await linked('operator'), await linked('viewer')];
  const paused = await report(await pause(await start('Fix login'), TREE), 'noted');
  const first = await newest(ann);
  expect(first.text).toBe(
    'Fix login · waiting for approval on build-2 · all 2 gates passed\nThe agent says: It works now.',
  );
  expect(first.buttons).toEqual(['Approve', 'Reject', 'Stop', 'Snooze 1 h']);
  expect(ann.chat.messages.filter(({ text }) => text.includes('Fix login'))).toHaveLength(1);
  expect((await newest(viewer)).buttons).toEqual(['Snooze 1 h']);
  expect(await ann.press(first, 'Approve')).toBe('Approved.');
  expect(await ann.press(first, 'Reject')).toMatch(/has already pressed Approve, so/);

  const later = 'e'.repeat(40);
  await pause(paused, later, { approval: { tree: TREE, by: 'Ann', at: Date.now() } });
  const second = await newest(ann);
  expect(ann.chat.messages.at(-2).text).toMatch(/^Settled · .* → Ann approved it$/);
  expect(await ann.press(first, 'Approve')).toMatch(/^That no longer applies/);
  expect(await ann.press(second, 'Reject')).toBe('Rejected.');
  expect(ordersFor(paused.id)).toEqual([
    { verb: 'approve', tree: TREE },
    { verb: 'reject', tree: later },
  ]);
});

test('a breaker and a violation are each told once, and only a breaker can be granted more', async () => {
  const ann = await linked('operator');
  async function stop(title, cause, reason, last) {
    const stopped = stoppedAs(cause, reason, last);
    const failure = { cause, detail: describeStop(stopped.proof), output: null };
    const task = await report(await start(title), 'failed', { ...stopped, rounds: [endedRound('failed', failure)] });
    return { task, incident: await world.escalate(incidentOf(task), cause, reason), message: await newest(ann) };
  }
  const violations = [{ kind: 'forbidden_path', paths: ['.github/ci.yml'] }];
  const cheat = await stop('Cheat', 'violation', 'forbidden_path', verificationOf([], { violations }));
  expect(cheat.message.text).toMatch(/\nIt touched a forbidden path: \.github\/ci\.yml\.$/);
  expect(cheat.message.buttons).toEqual(['Retry', 'Snooze 1 h']);

  const { task, incident, message } = await stop('Loop', 'breaker', 'iterations', RED);
  expect(await steward.notificationsOf(steward.project)).toHaveLength(2);
  expect(await shown(task)).toMatchObject({
    chip: { text: 'Breaker: iterations · needs you' },
    need: { text: 'It used its 1 iteration, with test still red.' },
  });
  expect(message.buttons).toEqual(['Grant more', 'Snooze 1 h']);
  expect(await ann.press(message, 'Grant more')).toBe('Granted more, and queued to run.');
  expect(ordersFor(task.id)).toEqual([{ verb: 'grant', round: 1, more: {} }]);

  await report(task, 'granted', { next: { cause: 'grant', by: 'Ann', at: Date.now(), feedback: null } });
  await steward.runner.incident('resolved', resolve(incident));
  expect((await newest(ann)).text).toMatch(/^Settled · Loop · breaker .* → Ann granted more$/);
});
