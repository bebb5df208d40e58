/**
 * Kills a real runner at a step of a landing, and starts it again. The steps are not written down here: they are the git
 * calls of a landing that nothing disturbs. `CRASH_SWEEP=1` takes all of them, and otherwise those that change something.
 */
import { close } from '@steward/core';
import pLimit from 'p-limit';
import { beforeAll, expect, test } from 'vitest';
import { prepare } from '../../scripts/prepare.js';
import { makeLanding } from './landing.fixture.ts';

const SWEEPS = process.env.CRASH_SWEEP === '1';
/** Every other call reads, copies, or writes what nothing names yet, so recovery cannot tell whether it ran. */
const CHANGES = ['update-ref', 'push', 'worktree', 'branch'];
const AT_ONCE = SWEEPS ? 4 : 1;
const PATIENTLY = { interval: 20, timeout: 80_000 };

const logCall = (host) => `echo $call >> ${host.at('calls')}`;

function killAt(host, { call, nth, when }) {
  const kill = `rm ${host.at('on-git')} && kill -9 $(cat ${host.at('pid')})`;
  const act = when === 'before' ? `${kill}; exit 1` : `$real "$@"; ${kill}; exit 1`;
  const isDue = `[ "$call" = ${call} ] && [ $(grep -cx -- ${call} ${host.at('calls')}) -ge ${nth} ]`;
  host.on('git', `${logCall(host)}\nif ${isDue}; then ${act}; fi`);
}

/** A task whose base has moved since it began, so that its landing takes every step there is. */
async function seeded() {
  const host = await makeLanding();
  const card = await host.seed('t1');
  host.moveBase();
  return { host, card };
}

const untilTidy = (card) => expect.poll(() => card.task()?.worktree.state, PATIENTLY).toBe('removed');

function expectLandedOnce(host, card, step) {
  const events = host.lines('events');
  const { commit } = card.task().landing;
  const received = events.filter((event) => event.startsWith('received'));
  expect(received, step).toEqual([`received ${commit}`]);
  expect(events.slice(0, events.indexOf(received[0])), step).toContain(`passed ${commit}`);
  expect(host.onRemote('log', '--format=%H', '--grep=Steward-Task', 'main'), step).toBe(commit);
  expect(card.task(), step).toMatchObject({
    closed: { as: 'landed' },
    proof: { outcome: 'proven', candidate: commit, iterations: 1 },
  });
}

async function listSteps() {
  const { host, card } = await seeded();
  host.on('git', logCall(host));
  host.startProcess();
  await untilTidy(card);
  expectLandedOnce(host, card, 'undisturbed');
  const calls = host.lines('calls');
  await host.remove();
  return calls.flatMap((call, index) => {
    const nth = calls.slice(0, index + 1).filter((other) => other === call).length;
    const whens = SWEEPS || call === 'push' ? ['before', 'after'] : CHANGES.includes(call) ? ['after'] : [];
    return whens.map((when) => ({ call, nth, when }));
  });
}

async function crashAt(step) {
  const name = `${step.when} ${step.call} number ${step.nth}`;
  const { host, card } = await seeded();
  killAt(host, step);
  let signal = null;
  void host.startProcess().ended.then((one) => {
    signal = one;
  });
  await expect
    .poll(() => signal ?? card.task()?.worktree.state, { message: name, ...PATIENTLY })
    .toMatch(/SIGKILL|removed/);
  const wasKilled = signal !== null;
  if (wasKilled) {
    // After one call is much the same moment as before the next, so a sweep meets each with a base that moves and one that does not.
    if (step.when === 'after') host.moveBase();
    await host.start();
    await untilTidy(card);
  }
  expectLandedOnce(host, card, name);
  await host.remove();
  return wasKilled ? [] : [name];
}

beforeAll(() => prepare(['node']));

test('a runner that is killed at any step lands the tested commit, once', {
  timeout: SWEEPS ? 0 : 400_000,
}, async () => {
  const steps = await listSteps();
  expect(steps).toContainEqual({ call: 'push', nth: 1, when: 'after' });
  const limit = pLimit(AT_ONCE);
  const missed = (await Promise.all(steps.map((step) => limit(crashAt, step)))).flat();
  if (SWEEPS) console.log(`Killed at ${steps.length - missed.length} of ${steps.length} steps.`, missed);
  // How often the runner's other jobs read a setting meanwhile differs from run to run.
  expect(missed.filter((name) => !/ (remote|config) /.test(name))).toEqual([]);
});

test('a push that outlives its runner and a Cancel is found when it arrives', async () => {
  const { host, card } = await seeded();
  const push = host.hold();
  host.on('receive', push.wait);
  const runner = host.startProcess();
  await push.reached();
  await runner.kill();
  const { tasks } = await host.offline();
  await tasks.update(card.id, (task) => close(task, 'cancelled', { at: Date.now(), by: 'Owner' }));
  await host.start();
  await expect.poll(() => card.task()?.worktree.state).toBe('kept');
  push.release();
  await card.until('done');
  expectLandedOnce(host, card, 'cancelled');
  expect(card.task().closed.note).toMatch(/^Owner cancelled it/);
});
