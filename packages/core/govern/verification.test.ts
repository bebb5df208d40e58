import { expect, test } from 'vitest';
import { judge } from './verification.ts';

const named = (names: string) => [...names].map((name) => ({ name }));
const results = (statuses: object) => Object.entries(statuses).map(([name, status]) => ({ name, status }));
const PASSED = { a: 'passed', b: 'passed' };
const APPROVED = { x: 'approved', y: 'approved' };

test.each([
  ['green', 'every gate and review passed', PASSED, APPROVED],
  ['red', 'approvals do not overrule a gate', { a: 'passed', b: 'failed' }, APPROVED],
  ['red', 'the maker can fix a red gate while another cannot run', { a: 'could_not_run', b: 'failed' }, {}],
  ['could_not_run', 'a gate could not run', { a: 'passed', b: 'could_not_run' }, APPROVED],
  ['could_not_run', 'another gate’s pass does not stand in for a missing one', { a: 'passed', c: 'passed' }, APPROVED],
  ['could_not_run', 'no results are no pass', {}, APPROVED],
  ['vetoed', 'one veto is enough', PASSED, { x: 'broken', y: 'vetoed' }],
  ['no_verdict', 'a broken verdict is no pass', PASSED, { x: 'approved', y: 'broken' }],
  ['no_verdict', 'a missing verdict is no pass', PASSED, { x: 'approved', z: 'approved' }],
])('%s: %s', (judgement, _why, gates, verdicts) => {
  const verification = { violations: [], gates: results(gates), verdicts: results(verdicts) };
  expect(judge(verification, { gates: named('ab'), reviews: named('xy') })).toBe(judgement);
});

test('a violation comes before everything, and reviews alone prove nothing', () => {
  const fine = { violations: [], gates: results(PASSED), verdicts: results(APPROVED) };
  const violations = [{ kind: 'forbidden_path', paths: ['ci'] }];
  expect(judge({ ...fine, violations }, { gates: named('ab'), reviews: [] })).toBe('violation');
  expect(judge({ ...fine, violations }, { gates: [], reviews: [] })).toBe('violation');
  expect(judge(fine, { gates: [], reviews: named('xy') })).toBe('unverified');
});
