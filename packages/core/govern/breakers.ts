/** The four breakers. They count from what is stored, so a restart refills nothing. */
import { toMicroUsd } from '../spend/cost.ts';
import { minutes } from '../time.ts';
import { GOVERN_LIMITS, type RunLimits } from './contract.ts';

export const BREAKERS = ['iterations', 'no_progress', 'run_budget', 'daily_ceiling'] as const;
export type Breaker = (typeof BREAKERS)[number];

/** One verified candidate. `fingerprint` hashes its tree and how its gates ended, and not their output, which has times in it. */
export type Iteration = { fingerprint: string; changedNothing: boolean };

export type RunUse = { microUsd: number; tokens: number; workedMs: number };

export type Tally = {
  iterations: Iteration[];
  /** How many were begun, where one that was cut short can leave no candidate. */
  attempts?: number;
  /** How many of them there were when a person last granted more. Those count for no stall. */
  grantedAfter: number;
  used: RunUse;
  ceilingSpent: boolean;
};

/** How many of the latest iterations in a row came back to something seen before: A-A, and A-B-A too. */
function stalledFor({ iterations, grantedAfter }: Pick<Tally, 'iterations' | 'grantedAfter'>): number {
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
  if (Math.max(tally.iterations.length, tally.attempts ?? 0) >= limits.iterations) return 'iterations';
  if (isOverBudget(tally.used, limits)) return 'run_budget';
  return tally.ceilingSpent ? 'daily_ceiling' : null;
}

/** What a person adds to a loop's limits. */
export type Grant = {
  iterations?: number | null;
  usd?: number | null;
  tokens?: number | null;
  minutes?: number | null;
};

/**
 * A grant is on top of the limit, or of what was used where that overshot it, so that it always buys what it says.
 * It sets no limit where there was none. Whoever stores it also moves `grantedAfter` to the present.
 */
export function granted(limits: RunLimits, grant: Grant, used?: RunUse): RunLimits {
  const raised = (limit: number | null, more: number | null | undefined, spent = 0): number | null =>
    limit === null || !more ? limit : Math.max(limit, spent) + more;
  const runUsd = raised(limits.runUsd, grant.usd, used && used.microUsd / 1e6);
  return {
    iterations: Math.min(limits.iterations + (grant.iterations ?? 0), GOVERN_LIMITS.iterations),
    noProgress: limits.noProgress,
    runUsd: runUsd && toMicroUsd(runUsd) / 1e6,
    runTokens: raised(limits.runTokens, grant.tokens, used?.tokens),
    minutes: raised(limits.minutes, grant.minutes, used && Math.ceil(used.workedMs / minutes(1))),
  };
}
