import type { DigestView } from '@steward/protocol';

const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });
const DOLLARS = new Intl.NumberFormat('en', { style: 'currency', currency: 'USD' });
const MICRO_USD_PER_CENT = 10_000;

export const describeTokens = (count: number): string => `${COMPACT.format(count)} ${count === 1 ? 'token' : 'tokens'}`;

/** Neither an unknown cost nor a tiny one reads as zero. */
function describeCost(microUsd: number | null): string {
  if (microUsd === null) return 'unpriced';
  if (microUsd > 0 && microUsd < MICRO_USD_PER_CENT) return 'under $0.01';
  return DOLLARS.format(microUsd / 1_000_000);
}

export const describeSpend = ({ totalTokens, costMicroUsd }: DigestView['spend']): string =>
  totalTokens === 0 ? 'No tokens used' : `${describeTokens(totalTokens)} · ${describeCost(costMicroUsd)}`;
