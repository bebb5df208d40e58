import { expect, test } from 'vitest';
import { verbsFor } from '../board.ts';
import { holdsAPlace } from '../queue.ts';
import { workingTask } from '../round.fixture.ts';
import { statusOf } from '../task.ts';
import { changeRound, close, ended, stop } from '../task-changes.ts';
import { minutes } from '../time.ts';
import {
  afterVerification,
  approve,
  grantMore,
  pinLoop,
  rejectWork,
  runUseOf,
  sendBack,
  tripIn,
  withVerification,
} from './card-loop.ts';
import { sealed } from './card-proof.ts';
import { DEFAULT_RUN_LIMITS, GOVERN_LIMITS } from './contract.ts';

const ANN = { by: 'Ann', at: minutes(10) };
const UNUSED = { microUsd: 0, tokens: 0, workedMs: 0 };

function pinned({ ack = 'never', hash = 'one', ...limits } = {}) {
  const contract = { gates: [{ name: 'test' }], reviews: [], ack, limits: { ...DEFAULT_RUN_LIMITS, ...limits } };
  return { contract, hash, source: 'repository' };
}

function verified(
  loop,
  status,
  { tree = 'tree', finishedAt = 1, gates = [{ name: 'test', status, output: 'said' }] } = {},
) {
  const verification = { base: 'base', candidate: 'work', tree, violations: [], gates, verdicts: [], editedTests: [] };
  const iteration = { fingerprint: tree, changedNothing: false };
  return withVerification(loop, { finishedAt, verification, iteration, keepsOutput: true });
}

const loopOf = (terms) => pinLoop(null, pinned(terms), 'base');

function verifying(loop) {
  const task = workingTask();
  const round = { ...task.rounds[0], phase: 'verifying', candidate: { commit: 'work', at: 1, publication: 'pushed' } };
  return { ...task, base: { branch: 'main', commit: 'base' }, rounds: [round], loop };
}

const pausedOn = (status, ack) =>
  verifying({ ...verified(loopOf({ ack }), status), pause: { tree: 'tree', since: 0 } });

test.each([
  ['passed', 'never', 'run_budget', 'publish'],
  ['passed', 'on_pass', null, 'pause'],
  ['failed', 'on_pass', null, 'repair'],
  ['failed', 'each_iteration', null, 'pause'],
  ['failed', 'each_iteration', 'daily_ceiling', { outcome: 'breaker', reason: 'daily_ceiling' }],
  ['could_not_run', 'never', 'iterations', { outcome: 'error', reason: 'gate_could_not_run' }],
])('a gate that %s, with ack %s and the trip %s, leads to %o', (status, ack, trip, next) => {
  const loop = verified(loopOf({ ack }), status);
  expect(afterVerification(loop, loop.last, trip)).toEqual(next);
});

test('one finish is one iteration however often it is gated, and a gate that could not run is none', () => {
  const again = verified(verified(loopOf(), 'passed'), 'failed', { tree: 'rebuilt' });
  const stuck = verified(again, 'could_not_run', { finishedAt: 2 });
  expect(stuck.iterations.map(({ fingerprint }) => fingerprint)).toEqual(['rebuilt']);
  expect(verified(stuck, 'failed', { finishedAt: 3 }).iterations).toHaveLength(2);
});

test('twenty loud gates add one gate’s output to the task, and one that passed adds none', () => {
  const output = 'x'.repeat(GOVERN_LIMITS.outputChars);
  const gates = Array.from({ length: 21 }, (_, index) => ({ status: index === 0 ? 'passed' : 'failed', output }));
  const kept = verified(loopOf(), 'failed', { gates }).last.gates.map((gate) => gate.output);
  expect([kept[0], kept.join('')]).toEqual([null, output]);
});

test('a pause frees its place, and an approval is for one tree and, if that is red, for one more go', () => {
  const task = pausedOn('failed', 'each_iteration');
  expect([statusOf(task), holdsAPlace(task, null)]).toEqual(['waiting', false]);
  expect(verbsFor(task, null)).not.toContain('answer');
  expect([approve(task, 'other', ANN), rejectWork(task, 'other', undefined, ANN)]).toEqual([null, null]);

  const approved = approve(task, 'tree', ANN);
  const { last } = approved.loop;
  expect(afterVerification(approved.loop, last, null)).toBe('repair');
  expect(afterVerification(approved.loop, { ...last, tree: 'other' }, null)).toBe('pause');
  expect(afterVerification(sendBack(approved, 'repair', ANN.at).loop, last, null)).toBe('pause');
  expect(runUseOf(approved, [], minutes(11)).workedMs).toBe(minutes(1));
});

test('a grant buys what it says, is refused if the card would trip again, and outlives a new contract', () => {
  const task = verifying(verified(loopOf({ iterations: 1, runUsd: 5 }), 'failed'));
  const used = { ...UNUSED, microUsd: 6e6 };
  const grant = (more) => grantMore(task, { more }, used, ANN);
  expect(grant({ usd: 1 })).toBe('Its iterations are used up, so grant some of those too.');
  expect(grant({ tokens: 1 })).toBe('This card has no limit in tokens to raise.');
  const { loop, next } = grant({});
  expect([loop.limits.iterations, loop.limits.runUsd, tripIn(loop, used), next.cause]).toEqual([2, 11, null, 'grant']);
  expect(pinLoop(loop, pinned({ hash: 'two', iterations: 3, runUsd: 1 }), 'tip')).toMatchObject({
    limits: { iterations: 4, runUsd: 7 },
    iterations: { length: 1 },
    last: null,
  });
});

const ending = (outcome, failure) => (task) => changeRound(task, 1, outcome, ANN, () => ended(outcome, ANN, failure));
const green = verifying(verified(loopOf(), 'passed'));

test.each([
  ['stopped by_person', pausedOn('passed', 'on_pass'), (task) => stop(task, ANN)],
  ['stopped by_person', green, (task) => close(task, 'cancelled', ANN)],
  ['stopped by_person', green, ending('exited')],
  ['rejected by_person', pausedOn('passed', 'on_pass'), (task) => rejectWork(task, 'tree', 'No.', ANN)],
  ['error publication_failed', green, ending('failed', { cause: 'push_failed', detail: 'Refused.' })],
  ['proven gates_passed', green, ending('finished')],
  ['unverified no_gates', verifying(null), ending('finished')],
  ['unverified no_gates', verifying(verified(loopOf(), 'passed', { finishedAt: 0 })), ending('finished')],
])('an ending has its proof, and leaves no pause: %s', (expected, task, end) => {
  const { proof, loop } = sealed(task, end(task), () => [{ tokens: 10, microUsd: 0, unpriced: true }]);
  expect([`${proof.outcome} ${proof.reason}`, loop?.pause ?? null]).toEqual([expected, null]);
  expect(proof).toMatchObject({ candidate: 'work', cost: { label: 'none', microUsd: null, tokens: 10 } });
});
