/**
 * List prices, with where each came from. A model that no source lists is left out, and shows as unpriced.
 * A dearer tier of a model is a model of its own here, named with `+fast`, `+long` or both.
 */
import type { Tokens } from '../reading.ts';
import { type Price, plainModel, toMicroUsd } from './cost.ts';

/** Dollars for a million tokens. A cache write that its source does not price costs what input does. */
type Row = [model: string, input: number, output: number, cacheRead: number, write5m?: number, write1h?: number];

const CLAUDE_CODE: Row[] = [
  ['claude-fable-5', 10, 50, 1, 12.5, 20],
  ['claude-fable-5-1', 10, 50, 0.25, 12.5, 20],
  ['claude-fable-5-2', 8, 40, 0.2, 10, 16],
  ['claude-fable-5-2+fast', 16, 80, 0.4, 20, 32],
  ['claude-haiku-4-5', 1, 5, 0.1, 1.25, 2],
  ['claude-haiku-5-5', 0.1, 0.5, 0.01, 0.125, 0.2],
  ['claude-haiku-5-5+long', 0.5, 2.5, 0.05, 0.625, 1],
  ['claude-mythos-5', 10, 50, 1, 12.5, 20],
  ['claude-mythos-5-1', 10, 50, 0.25, 12.5, 20],
  ['claude-mythos-5-2', 8, 40, 0.2, 10, 16],
  ['claude-mythos-5-2+fast', 16, 80, 0.4, 20, 32],
  ['claude-opus-4', 15, 75, 1.5, 18.75, 30],
  ['claude-opus-4-1', 15, 75, 1.5, 18.75, 30],
  ['claude-opus-4-5', 5, 25, 0.5, 6.25, 10],
  ['claude-opus-4-6', 5, 25, 0.5, 6.25, 10],
  ['claude-opus-4-6+fast', 30, 150, 3, 37.5, 60],
  ['claude-opus-4-7', 5, 25, 0.5, 6.25, 10],
  ['claude-opus-4-7+fast', 30, 150, 3, 37.5, 60],
  ['claude-opus-4-8', 5, 25, 0.5, 6.25, 10],
  ['claude-opus-4-8+fast', 10, 50, 1, 12.5, 20],
  ['claude-opus-5', 5, 25, 0.5, 6.25, 10],
  ['claude-opus-5+fast', 10, 50, 1, 12.5, 20],
  ['claude-opus-5-5', 4, 20, 0.2, 5, 8],
  ['claude-opus-5-5+fast', 8, 40, 0.4, 10, 16],
  ['claude-opus-5-6', 4, 20, 0.2, 5, 8],
  ['claude-opus-5-6+fast', 8, 40, 0.4, 10, 16],
  ['claude-sonnet-4', 3, 15, 0.3, 3.75, 6],
  ['claude-sonnet-4-5', 3, 15, 0.3, 3.75, 6],
  ['claude-sonnet-4-6', 3, 15, 0.3, 3.75, 6],
  ['claude-sonnet-5', 2, 10, 0.2, 2.5, 4],
  ['claude-sonnet-5-5', 2, 10, 0.1, 2.5, 4],
  ['claude-sonnet-5-6', 2, 10, 0.1, 2.5, 4],
];

const CCUSAGE: Row[] = [
  ['glm-4.5-air', 0.2, 1.1, 0.03, 0],
  ['glm-4.6', 0.6, 2.2, 0.11, 0],
  ['glm-4.7', 0.6, 2.2, 0.11, 0],
  ['glm-5', 1, 3.2, 0.2, 0],
  ['glm-5.1', 1.4, 4.4, 0.26, 0],
  ['glm-5.2', 1.4, 4.4, 0.26, 0],
  ['glm-5.3', 1.4, 4.4, 0.26, 0],
  ['glm-5.3-flash', 0.15, 0.5, 0.03, 0],
  ['gpt-5', 1.25, 10, 0.125],
  ['gpt-5-codex', 1.25, 10, 0.125],
  ['gpt-5.1', 1.25, 10, 0.125],
  ['gpt-5.1-codex', 1.25, 10, 0.125],
  ['gpt-5.1-codex-max', 1.25, 10, 0.125],
  ['gpt-5.1-codex-mini', 0.25, 2, 0.025],
  ['gpt-5.2', 1.75, 14, 0.175],
  ['gpt-5.2-codex', 1.75, 14, 0.175],
  ['gpt-5.3-codex', 1.75, 14, 0.175],
  ['gpt-5.3-codex+fast', 3.5, 28, 0.35],
  ['gpt-5.4', 2.5, 15, 0.25],
  ['gpt-5.4+fast', 5, 30, 0.5],
  ['gpt-5.4+long', 5, 22.5, 0.5],
  ['gpt-5.4-mini', 0.75, 4.5, 0.075],
  ['gpt-5.5', 5, 30, 0.5],
  ['gpt-5.5+fast', 12.5, 75, 1.25],
  ['gpt-5.5+long', 10, 45, 1],
  ['gpt-5.6-luna', 0.2, 1.2, 0.02, 0.25],
  ['gpt-5.6-luna+fast', 0.4, 2.4, 0.04, 0.5],
  ['gpt-5.6-luna+long', 0.4, 1.8, 0.04, 0.5],
  ['gpt-5.6-sol', 4, 20, 0.4, 5],
  ['gpt-5.6-sol+fast', 8, 40, 0.8, 10],
  ['gpt-5.6-sol+long', 8, 30, 0.8, 10],
  ['gpt-5.6-terra', 2, 12, 0.2, 2.5],
  ['gpt-5.6-terra+fast', 4, 24, 0.4, 5],
  ['gpt-5.6-terra+long', 4, 18, 0.4, 5],
  ['gpt-6-astra', 10, 50, 1, 12.5],
  ['gpt-6-astra+fast', 20, 100, 2, 25],
  ['gpt-6-astra+long', 20, 75, 2, 25],
];

const pricesFrom = (source: string, date: string, rows: Row[]): Price[] =>
  rows.map(([model, input, output, cacheRead, write5m = input, write1h = write5m]) => ({
    ...{ model, source, date },
    rates: {
      input: toMicroUsd(input),
      output: toMicroUsd(output),
      cacheRead: toMicroUsd(cacheRead),
      cacheWrite5m: toMicroUsd(write5m),
      cacheWrite1h: toMicroUsd(write1h),
    },
  }));

/** Each date is its source's release. */
export const PRICES: Price[] = [
  ...pricesFrom('Claude Code 2.1.358’s own list prices', '2026-12-24', CLAUDE_CODE),
  ...pricesFrom('The price lists in ccusage 20.0.24', '2026-09-21', CCUSAGE),
];

/** A request whose prompt is longer than this is charged at the model's `+long` price, whole. */
const LONG_PROMPTS: [model: RegExp, tokens: number][] = [
  [/^claude-haiku-5-5$/, 100_000],
  [/^gpt-(5\.[4-9]|[6-9])/, 272_000],
];

/** The name under which one request is counted and priced. */
export function billedModel(model: string, tokens: Tokens, isFast: boolean): string {
  const prompt = tokens.input + tokens.cacheRead + tokens.cacheWrite5m + tokens.cacheWrite1h;
  const isLong = LONG_PROMPTS.some(([pattern, most]) => prompt > most && pattern.test(plainModel(model)));
  return `${model}${isFast ? '+fast' : ''}${isLong ? '+long' : ''}`;
}
