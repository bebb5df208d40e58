/** What tokens cost. Money is whole micro-dollars throughout, and a model with no price has no cost rather than none. */
import type { Tokens } from '../reading.ts';

export const TOKEN_KINDS = ['input', 'output', 'cacheRead', 'cacheWrite5m', 'cacheWrite1h'] as const;

/** Micro-dollars for a million tokens of each kind. */
export type Rates = Tokens;
export type Price = { model: string; rates: Rates; date: string; source: string };
export type PriceList = ReadonlyMap<string, Rates>;

export type Spend = {
  totalTokens: number;
  /** Null while any model in it has no price. */
  costMicroUsd: number | null;
  /** What the models that have a price came to. */
  pricedMicroUsd: number;
  /** Some of it was used on a subscription, so its dollars are what the API would have charged. */
  apiEquivalent: boolean;
};

export const NO_SPEND: Spend = { totalTokens: 0, costMicroUsd: 0, pricedMicroUsd: 0, apiEquivalent: false };

export const MOST_USD_PER_MILLION = 10_000;
export const MOST_SPEND_DAYS = 366;

const MILLION = 1_000_000n;

export const toMicroUsd = (usd: number): number => Math.round(usd * 1e6);

export const countTokens = (tokens: Tokens): number => TOKEN_KINDS.reduce((sum, kind) => sum + tokens[kind], 0);

export const addTokens = (some: Tokens, more: Tokens | undefined): Tokens =>
  Object.fromEntries(TOKEN_KINDS.map((kind) => [kind, some[kind] + (more?.[kind] ?? 0)])) as Tokens;

/** A later price for the same model wins. */
export const priceListOf = (prices: Pick<Price, 'model' | 'rates'>[]): PriceList =>
  new Map(prices.map(({ model, rates }) => [model, rates]));

/** A release date and Claude Code's mark for a large context window do not change a price. */
export const plainModel = (model: string): string => model.replace(/(-\d{8}|-\d{4}-\d\d-\d\d)?(\[1m\])?(?=\+|$)/, '');

export const ratesOf = (model: string, prices: PriceList): Rates | undefined =>
  prices.get(model) ?? prices.get(plainModel(model));

/** Rounded once, to the nearest micro-dollar. */
export function costOf(tokens: Tokens, rates: Rates): number {
  const exact = TOKEN_KINDS.reduce((sum, kind) => sum + BigInt(tokens[kind]) * BigInt(rates[kind]), 0n);
  return Number((exact + MILLION / 2n) / MILLION);
}

export function spendOf(used: { model: string; tokens: Tokens; subscription?: boolean }, prices: PriceList): Spend {
  const totalTokens = countTokens(used.tokens);
  if (totalTokens === 0) return NO_SPEND;
  const rates = ratesOf(used.model, prices);
  const costMicroUsd = rates ? costOf(used.tokens, rates) : null;
  return { totalTokens, costMicroUsd, pricedMicroUsd: costMicroUsd ?? 0, apiEquivalent: used.subscription ?? false };
}

export function addSpend(parts: Spend[]): Spend {
  const pricedMicroUsd = parts.reduce((sum, part) => sum + part.pricedMicroUsd, 0);
  return {
    totalTokens: parts.reduce((sum, part) => sum + part.totalTokens, 0),
    costMicroUsd: parts.some((part) => part.costMicroUsd === null) ? null : pricedMicroUsd,
    pricedMicroUsd,
    apiEquivalent: parts.some((part) => part.apiEquivalent),
  };
}
