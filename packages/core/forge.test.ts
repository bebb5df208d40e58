import { expect, test } from 'vitest';
import { isLookDue } from './forge.ts';
import { pullRequestChips } from './forge-wording.ts';
import { newTask } from './round.fixture.ts';
import { hours, minutes, seconds } from './time.ts';

function waitAfter(task, last, followed = 1) {
  let waited = 0;
  while (!isLookDue(task, last, followed, last.at + seconds(waited))) waited += 1;
  return waited;
}

test('a card is looked at less often as it ages, and as there are more of them', () => {
  const ages = [0, minutes(10), hours(2), hours(48)];
  expect(ages.map((at) => waitAfter(newTask(), { at, failures: 0 }))).toEqual([5, 30, 120, 600]);
  expect(waitAfter(newTask(), { at: 0, failures: 0 }, 40)).toBe(40);
});

test('what is owed is tried at once, ever more slowly after failures, and at once again when a person acts', () => {
  const owing = { ...newTask(), forge: { ...newTask().forge, owesIssue: true } };
  expect([0, 1, 2, 5, 30].map((failures) => waitAfter(owing, { at: 0, failures }))).toEqual([0, 2, 4, 32, 300]);
  expect(waitAfter({ ...owing, change: { kind: 'edited', at: 1, by: 'Owner' } }, { at: 0, failures: 30 })).toBe(0);
});

test.each([
  [[], 'No checks'],
  [['skipped'], 'No checks'],
  [['passed', 'skipped'], 'Checks passed'],
  [['passed', 'unknown'], 'Checks unknown'],
  [['passed', 'running'], 'Checks running'],
  [['failed', 'running', 'failed'], '2 checks failed'],
])('checks that are %j read as %s', (states, text) => {
  const checks = states.map((state) => ({ name: state, state, url: null }));
  expect(pullRequestChips({ state: 'open', checks, conflict: false, newComments: 0 })).toMatchObject([{ text }]);
});
