import fc from 'fast-check';
import { expect, test } from 'vitest';
import { granted, tripOf } from './breakers.ts';
import { DEFAULT_RUN_LIMITS } from './contract.ts';

const NOTHING = { microUsd: 0, tokens: 0, workedMs: 0 };
const BUDGETED = { ...DEFAULT_RUN_LIMITS, runUsd: 5, runTokens: 1000, minutes: 10 };

/** One letter for each candidate. A dot is the base, unchanged. */
const tally = (letters, more = {}) => ({
  iterations: [...letters].map((fingerprint) => ({ fingerprint, changedNothing: fingerprint === '.' })),
  ...{ grantedAfter: 0, used: NOTHING, ceilingSpent: false, ...more },
});

test.each([
  ['', {}, null],
  ['AA', {}, null],
  ['AAA', {}, 'no_progress'],
  ['..', {}, 'no_progress'],
  ['ABAB', {}, 'no_progress'],
  ['ABACA', {}, null],
  ['AAAA', { grantedAfter: 3 }, null],
  ['ABCDEFG', {}, null],
  ['ABCDEFGH', {}, 'iterations'],
  ['A', { attempts: 8 }, 'iterations'],
  ['A', { used: { microUsd: 4_999_999, tokens: 999, workedMs: 599_999 } }, null],
  ['A', { used: { ...NOTHING, microUsd: 5_000_000 } }, 'run_budget'],
  ['A', { used: { ...NOTHING, tokens: 1000 } }, 'run_budget'],
  ['A', { used: { ...NOTHING, workedMs: 600_000 } }, 'run_budget'],
  ['A', { ceilingSpent: true }, 'daily_ceiling'],
])('after %j with %j, the breaker is %s', (letters, more, breaker) => {
  expect(tripOf(tally(letters, more), BUDGETED)).toBe(breaker);
});

test('a maker that cycles through any candidates is stopped within noProgress of its first repeat', () => {
  const upTo = (max) => fc.integer({ min: 1, max });
  fc.assert(
    fc.property(upTo(10), upTo(5), upTo(20), (period, noProgress, iterations) => {
      let letters = '';
      while (!tripOf(tally(letters), { ...DEFAULT_RUN_LIMITS, noProgress, iterations })) {
        letters += 'ABCDEFGHIJ'[letters.length % period];
      }
      expect(letters).toHaveLength(Math.min(period + noProgress, iterations));
    }),
    { seed: 6 },
  );
});

test('a grant buys another go however far the budget overshot, and sets no limit where there was none', () => {
  const grant = { iterations: 1, usd: 0.01, tokens: 1, minutes: 1 };
  fc.assert(
    fc.property(fc.record({ microUsd: fc.nat(), tokens: fc.nat(), workedMs: fc.nat() }), (used) => {
      expect(tripOf(tally('ABCDEAAA', { used, grantedAfter: 8 }), granted(BUDGETED, grant, used))).toBeNull();
    }),
    { seed: 6 },
  );
  expect(granted(DEFAULT_RUN_LIMITS, grant)).toEqual({ ...DEFAULT_RUN_LIMITS, iterations: 9 });
});
