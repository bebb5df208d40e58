/** Estimates beside what a vendor billed. A bill covers a UTC day, and never one round or run. */
import { hours, type Instant } from '../time.ts';
import type { Spend } from './cost.ts';
import { describeUsd } from './wording.ts';

export const VENDORS = ['anthropic', 'openai'] as const;
export type Vendor = (typeof VENDORS)[number];

export const VENDOR_WORDS: Record<Vendor, { name: string; scope: string }> = {
  anthropic: { name: 'Anthropic', scope: 'workspace' },
  openai: { name: 'OpenAI', scope: 'project' },
};

const DAY_MS = hours(24);
/** By then a vendor has most of the day that has just ended. */
const CHECK_AFTER_MIDNIGHT_MS = hours(2);

/** Who bills for a model. The names that Bedrock and Vertex use, and open weights, are on neither vendor's bill. */
export function vendorOf(model: string): Vendor | null {
  if (/^claude-[^@]+$/.test(model)) return 'anthropic';
  return /^(gpt-(?!oss)|o\d|codex-)/.test(model) ? 'openai' : null;
}

export const startOfUtcDay = (at: Instant): Instant => at - (at % DAY_MS);

export const nextBillCheck = (now: Instant): Instant =>
  startOfUtcDay(now - CHECK_AFTER_MIDNIGHT_MS) + DAY_MS + CHECK_AFTER_MIDNIGHT_MS;

/** Billed less estimated. Unknown if either is. */
export const differenceOf = ({ costMicroUsd }: Spend, billedMicroUsd: number | null): number | null =>
  costMicroUsd === null || billedMicroUsd === null ? null : billedMicroUsd - costMicroUsd;

/** A credit can make a day's bill negative. */
export function describeBilled(microUsd: number | null): string {
  if (microUsd === null) return 'unknown';
  return microUsd < 0 ? `−${describeUsd(-microUsd)}` : describeUsd(microUsd);
}

/** "+$0.42" where the bill is the larger. */
export const describeDifference = (microUsd: number | null): string =>
  `${microUsd !== null && microUsd > 0 ? '+' : ''}${describeBilled(microUsd)}`;

type Total = { days: number; estimateMicroUsd: number; differenceMicroUsd: number };

/** "Billed $0.42 (3%) more than estimated over 30 days" */
export function describeReconciled({ days, estimateMicroUsd, differenceMicroUsd }: Total): string {
  const span = `over ${days} ${days === 1 ? 'day' : 'days'}`;
  if (differenceMicroUsd === 0) return `Billed as estimated ${span}`;
  const gap = Math.abs(differenceMicroUsd);
  const percent = estimateMicroUsd > 0 ? Math.round((100 * gap) / estimateMicroUsd) : 0;
  const share = percent > 0 ? ` (${percent.toLocaleString('en')}%)` : '';
  return `Billed ${describeUsd(gap)}${share} ${differenceMicroUsd > 0 ? 'more' : 'less'} than estimated ${span}`;
}

/** "workspace wrkspc_01" or "the whole organization" */
export const describeScope = (vendor: Vendor, scope: string | null): string =>
  scope === null ? 'the whole organization' : `${VENDOR_WORDS[vendor].scope} ${scope}`;
