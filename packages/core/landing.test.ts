import { expect, test } from 'vitest';
import { attributionIn } from './attribution.ts';
import { buildsUsed, isPushInDoubt, land, mayStillArrive, outcomeMessage, whyNotDirect } from './landing.ts';
import { workingTask } from './round.fixture.ts';
import { statusOf } from './task.ts';
import { changeRound, close, ended, requestRound, stop } from './task-changes.ts';
import { minutes } from './time.ts';

const CANDIDATE = { commit: 'work', summary: 'Done.', at: 10, publication: null };
const LANDING = { finishedAt: 10, work: 'work', base: 'b', commit: 'c', builds: 2, builtAt: 20, pushedAt: 30 };
const OWNER = { at: 40, by: 'Owner' };
const RUNNER = { at: 40, by: null };

const withRound = (task, fields) => changeRound(task, 1, 'noted', RUNNER, () => fields);
const pushing = () => withRound({ ...workingTask(), landing: LANDING }, { phase: 'verifying', candidate: CANDIDATE });

test.each([
  [false, true, ['test'], 'not_allowed'],
  [true, false, ['test'], 'no_remote'],
  [true, true, [], 'no_gates'],
  [true, true, null, 'no_gates'],
  [true, true, ['test'], null],
])('allowed %s, with a remote %s and the gates %j, direct is hindered by %s', (allowDirect, hasRemote, gates, why) => {
  expect(whyNotDirect({ loop: gates && { contract: { gates } } }, { allowDirect, hasRemote })).toBe(why);
});

test.each([
  ['Fix login', 'It hung.\r\n\r\nNow it does not.', 'Fix login\n\nIt hung.\n\nNow it does not.'],
  ['Fix login', 'Fix login', 'Fix login'],
  [
    'Fix login',
    'Done.\n\n🤖 Generated with [Claude Code](https://claude.com)\n\nTested.',
    'Fix login\n\nDone.\n\nTested.',
  ],
  ['Fix login', 'Co-Authored-By: Claude <noreply@anthropic.com>', 'Fix login'],
  ['Fix login', 'Done.\nsteward-task: t2\n---\nMore.', 'Fix login\n\nDone.\nMore.'],
  ['Generated with Claude Code', 'Done.', 'Card 1\n\nDone.'],
])('the title %j and the summary %j make a message that credits nobody else', (title, summary, expected) => {
  const message = outcomeMessage({ ...workingTask(), title }, { ...CANDIDATE, summary });
  expect([message, attributionIn({ message })]).toEqual([`${expected}\n\nSteward-Task: t1\n`, null]);
});

test('the message closes the card’s issue', () => {
  const task = { ...workingTask(), forge: { issue: { number: 7 } } };
  expect(outcomeMessage(task, CANDIDATE)).toBe('Fix login\n\nDone.\n\nCloses #7\n\nSteward-Task: t1\n');
});

test.each([
  ['nothing', (task) => task, 'finished', null],
  ['a push that seemed to fail', (task) => withRound(task, ended('failed', RUNNER)), 'finished', null],
  ['Cancel', (task) => close(task, 'cancelled', OWNER), 'stopped', expect.stringContaining('Owner cancelled it')],
  ['Stop', (task) => stop(task, OWNER), 'stopped', expect.stringContaining('Owner stopped it')],
  ['Retry', (task) => requestRound(task, { cause: 'retry', ...OWNER }), 'stopped', expect.stringContaining('Owner')],
])('a push that arrives after %s closes the task as landed, once', (_, meanwhile, outcome, note) => {
  const before = meanwhile(pushing());
  const task = land(before, 50);
  expect(task).toMatchObject({ closed: { as: 'landed', by: null, note }, next: null });
  expect(task.rounds).toMatchObject([{ ending: { outcome, failure: null }, candidate: { publication: 'landed' } }]);
  expect([statusOf(task), isPushInDoubt(before), isPushInDoubt(task), land(task, 60)]).toEqual([
    'done',
    true,
    false,
    null,
  ]);
});

test('work that was handed in during the push is not said to have landed', () => {
  const task = land(withRound(pushing(), { candidate: { ...CANDIDATE, commit: 'more', at: 35 } }), 50);
  expect([task.rounds[0].candidate.publication, task.closed.note]).toEqual([null, expect.stringContaining('The rest')]);
});

test('a push may still arrive until its base moves or an hour has passed', () => {
  const at = (tip, after) => mayStillArrive(LANDING, tip, LANDING.pushedAt + minutes(after));
  expect([at('b', 59), at('b', 60), at('moved', 0)]).toEqual([true, false, false]);
});

test('builds are counted for each finish, and again from an approval', () => {
  const approvedAt = (at) => buildsUsed({ ...pushing(), loop: { approval: { at } } }, CANDIDATE);
  expect([approvedAt(19), approvedAt(21), buildsUsed(pushing(), { ...CANDIDATE, at: 99 })]).toEqual([2, 0, 0]);
});
