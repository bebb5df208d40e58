import { expect, test } from 'vitest';
import { parseSettings } from './settings.ts';

test.each([
  ['budgetUsd=12.50', 12.5],
  ['budgetUsd=$5', 5],
  ['budgetUsd=none', null],
  ['budgetTokens=2,000,000', 2_000_000],
  ['budgetTokens=$5', '$5'],
])('%s is read as %j', (assignment, value) => {
  expect(Object.values(parseSettings([assignment]))).toEqual([value]);
});

test('a budget that the shell swallowed is refused, and not removed', () => {
  expect(() => parseSettings(['budgetUsd='])).toThrow('budgetUsd is empty');
});
