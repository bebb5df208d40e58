/** Spend in words. An unknown cost is never written as zero, and neither is a small one. */
import type { Limit, Used } from './budget.ts';
import type { Spend } from './cost.ts';

const MICRO_USD_PER_CENT = 10_000;
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });

/** "$1,204.50". Below ten cents, where cents say too little, "$0.0033". */
export function describeUsd(microUsd: number): string {
  if (microUsd > 0 && microUsd < 100) return '<$0.0001';
  const isSmall = microUsd < 10 * MICRO_USD_PER_CENT;
  const step = isSmall ? 100 : MICRO_USD_PER_CENT;
  const dollars = (Math.round(microUsd / step) * step) / 1e6;
  return `$${dollars.toLocaleString('en', { minimumFractionDigits: 2, maximumFractionDigits: 4 })}`;
}

/** "1.2M" */
export const compactCount = (count: number): string => COMPACT.format(count);

export const describeTokens = (count: number): string => `${compactCount(count)} ${count === 1 ? 'token' : 'tokens'}`;

/** "$4.20", "$4.20 plus unpriced" or "unpriced" */
export function describeCost({ costMicroUsd, pricedMicroUsd }: Spend): string {
  if (costMicroUsd !== null) return describeUsd(costMicroUsd);
  return pricedMicroUsd === 0 ? 'unpriced' : `${describeUsd(pricedMicroUsd)} plus unpriced`;
}

/** "$4.20 (API equivalent)" */
export const describeLabelledCost = (spend: Spend): string =>
  `${describeCost(spend)}${spend.apiEquivalent && spend.pricedMicroUsd > 0 ? ' (API equivalent)' : ''}`;

/** "$4.20 (API equivalent) · 1.2M tokens" */
export const describeSpend = (spend: Spend): string =>
  spend.totalTokens === 0 ? 'Nothing spent' : `${describeLabelledCost(spend)} · ${describeTokens(spend.totalTokens)}`;

/** "$4.20 of $5.00 and 1.2M of 2M tokens" */
export const describeUse = (used: Used, { microUsd, tokens }: Limit): string =>
  [
    microUsd !== null && `${describeUsd(used.pricedMicroUsd)} of ${describeUsd(microUsd)}`,
    tokens !== null && `${compactCount(used.totalTokens)} of ${describeTokens(tokens)}`,
  ]
    .filter(Boolean)
    .join(' and ');

/** `12.50`, `$5` or `1,000,000`, as a person types it. Null for anything else. */
export function parseAmount(text: string): number | null {
  const isAmount = /^\$?((\d{1,3}([,_]\d{3})+|\d+)(\.\d+)?|\.\d+)$/.test(text.trim());
  return isAmount ? Number(text.replace(/[$,_]/g, '')) : null;
}
