/** The four breakers. They count from what is stored, so a restart refills nothing. */
import { toMicroUsd } from '../spend/cost.ts';
import { minutes } from '../time.ts';
import type { RunLimits } from './contract.ts';

export const BREAKERS = ['iterations', 'no_progress', 'run_budget', 'daily_ceiling'] as const;
export type Breaker = (typeof BREAKERS)[number];

/** One verified candidate. `fingerprint` hashes its tree and how its gates ended, and not their output, which has times in it. */
export type Iteration = { fingerprint: string; changedNothing: boolean };

export type RunUse = { microUsd: number; tokens: number; workedMs: number };

export type Tally = {
  iterations: Iteration[];
  /** How many of them there were when a person last granted more. Those count for no stall. */
  grantedAfter: number;
  used: RunUse;
  ceilingSpent: boolean;
};

/** How many of the latest iterations in a row came back to something seen before: A-A, and A-B-A too. */
export function stalledFor({ iterations, grantedAfter }: Pick<Tally, 'iterations' | 'grantedAfter'>): number {
  const lastProgress = iterations.findLastIndex(
    ({ fingerprint, changedNothing }, index) =>
      !changedNothing && iterations.findIndex((earlier) => earlier.fingerprint === fingerprint) === index,
  );
  return iterations.length - Math.max(lastProgress + 1, grantedAfter);
}

export const isOverBudget = (used: RunUse, limits: RunLimits): boolean =>
  (limits.runUsd !== null && used.microUsd >= toMicroUsd(limits.runUsd)) ||
  (limits.runTokens !== null && used.tokens >= limits.runTokens) ||
  (limits.minutes !== null && used.workedMs >= minutes(limits.minutes));

/** Why the maker may not have another go. A candidate that is green is proven whatever this says. */
export function tripOf(tally: Tally, limits: RunLimits): Breaker | null {
  if (stalledFor(tally) >= limits.noProgress) return 'no_progress';
  if (tally.iterations.length >= limits.iterations) return 'iterations';
  if (isOverBudget(tally.used, limits)) return 'run_budget';
  return tally.ceilingSpent ? 'daily_ceiling' : null;
}
