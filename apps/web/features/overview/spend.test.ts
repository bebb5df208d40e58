import { expect, test } from 'vitest';
import { describeSpend } from './spend.ts';

test.each([
  [1_284_000, null, '1.3M tokens · unpriced'],
  [900, 4000, '900 tokens · under $0.01'],
  [52_000, 1_500_000, '52K tokens · $1.50'],
  [0, null, 'No tokens used'],
])('%d tokens at %s micro-dollars read "%s"', (totalTokens, costMicroUsd, words) => {
  expect(describeSpend({ totalTokens, costMicroUsd, models: [] })).toBe(words);
});
