import { expect, test } from 'vitest';
import { dayOf, percentUsed } from './budget.ts';
import { addSpend, costOf, priceListOf, spendOf } from './cost.ts';
import { billedModel, PRICES } from './prices.ts';
import { describeSpend, parseAmount } from './wording.ts';

const LIST = priceListOf(PRICES);
const NONE = { input: 0, output: 0, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0 };
const spend = (model, tokens, subscription = false) =>
  spendOf({ model, tokens: { ...NONE, ...tokens }, subscription }, LIST);

test('each kind of token has its own price', () => {
  const costs = Object.keys(NONE).map((kind) => spend('claude-sonnet-4-6', { [kind]: 1000 }).costMicroUsd);
  expect(costs).toEqual([3000, 15_000, 300, 3750, 6000]);
});

test('a cost is exact where a float would drift', () => {
  expect(costOf({ ...NONE, input: 9_007_199_254_740_991 }, { ...NONE, input: 100_000 })).toBe(900_719_925_474_099);
  expect(addSpend(Array(10).fill(spend('claude-haiku-5-5', { input: 1_000_000 }))).costMicroUsd).toBe(1_000_000);
});

test.each([
  ['claude-haiku-4-5-20251001', 1000],
  ['claude-opus-4-8[1m]', 5000],
  ['claude-opus-4-8-20260101+fast', 10_000],
  ['gpt-5.4-2026-03-05', 2500],
  ['claude-opus-4-9', null],
  ['gpt-5.4-turbo', null],
  ['claude-sonnet-5+fast', null],
  ['constructor', null],
])('a thousand input tokens of %s cost %s', (model, microUsd) => {
  expect(spend(model, { input: 1000 }).costMicroUsd).toBe(microUsd);
});

test.each([
  ['claude-haiku-5-5', 100_000, false, 'claude-haiku-5-5'],
  ['claude-haiku-5-5', 100_001, false, 'claude-haiku-5-5+long'],
  ['claude-opus-5-6', 900_000, true, 'claude-opus-5-6+fast'],
  ['gpt-5.5', 272_001, true, 'gpt-5.5+fast+long'],
])('%s with a prompt of %d tokens, fast %s, is billed as %s', (model, prompt, isFast, billed) => {
  expect(billedModel(model, { ...NONE, input: 1, cacheRead: prompt - 1, output: 5000 }, isFast)).toBe(billed);
});

test.each([
  [[], 'Nothing spent'],
  [[spend('mystery', { input: 1 })], 'unpriced · 1 token'],
  [[spend('mystery', { input: 100 }), spend('gpt-5.5', { input: 1_000_000 })], '$5.00 plus unpriced · 1M tokens'],
  [[spend('gpt-5.5', { input: 660 }, true)], '$0.0033 (API equivalent) · 660 tokens'],
  [[spend('gpt-5.5', { input: 2 })], '<$0.0001 · 2 tokens'],
  [[spend('gpt-5.5', { output: 40_150_100 })], '$1,204.50 · 40.2M tokens'],
])('spend reads as it should: %#', (parts, words) => {
  expect(describeSpend(addSpend(parts))).toBe(words);
});

test('a limit is used up by whichever measure gets there first, and not a micro-dollar sooner', () => {
  const limit = { microUsd: 5_000_000, tokens: 1000 };
  expect(percentUsed({ pricedMicroUsd: 4_999_999, totalTokens: 10 }, limit)).toBe(99);
  expect(percentUsed({ pricedMicroUsd: 0, totalTokens: 1000 }, limit)).toBe(100);
});

test('a day is its zone’s', () => {
  const at = Date.parse('2026-03-08T04:30:00Z');
  expect([dayOf(at, 'America/New_York'), dayOf(at, 'Asia/Kathmandu')]).toEqual(['2026-03-07', '2026-03-08']);
});

test('an amount may have a dollar sign and separators, and nothing else', () => {
  expect(['12.50', '$5', '1,000,000', '.5'].map(parseAmount)).toEqual([12.5, 5, 1_000_000, 0.5]);
  expect(['', '$', '12,50', '-1', '1e3', '5 dollars'].map(parseAmount)).toEqual(Array(6).fill(null));
});
