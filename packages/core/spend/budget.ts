/** A project's daily budget, and the owner's ceiling across all projects. Either is in dollars, tokens or both. */
import type { Halt } from '../queue.ts';
import type { Settings } from '../settings.ts';
import type { Instant } from '../time.ts';
import { type Spend, toMicroUsd } from './cost.ts';

export const NOTICE_PERCENT = 80;

export type Limit = { microUsd: number | null; tokens: number | null };
export const NO_LIMIT: Limit = { microUsd: null, tokens: null };

/** What counts against a limit. Unpriced tokens count only as tokens. */
export type Used = Pick<Spend, 'pricedMicroUsd' | 'totalTokens'>;
export type SpendHalt = Exclude<Halt, 'paused'>;

export const budgetOf = ({ budgetUsd, budgetTokens }: Pick<Settings, 'budgetUsd' | 'budgetTokens'>): Limit => ({
  microUsd: budgetUsd === null ? null : toMicroUsd(budgetUsd),
  tokens: budgetTokens,
});

export const isLimited = ({ microUsd, tokens }: Limit): boolean => microUsd !== null || tokens !== null;

/** Of whichever measure is nearer its end. Rounded down, so that 100 means spent. */
export function percentUsed(used: Used, { microUsd, tokens }: Limit): number {
  const percent = (amount: number, most: number | null): number =>
    most === null ? 0 : Number((BigInt(amount) * 100n) / BigInt(most));
  return Math.max(percent(used.pricedMicroUsd, microUsd), percent(used.totalTokens, tokens));
}

export const isSpent = (used: Used, limit: Limit): boolean => percentUsed(used, limit) >= 100;

export const isSpendHalt = (reason: string | null | undefined): reason is SpendHalt =>
  reason === 'budget_spent' || reason === 'ceiling_spent';

const calendars = new Map<string, Intl.DateTimeFormat>();

/** `YYYY-MM-DD` in that zone. */
export function dayOf(at: Instant, timeZone: string): string {
  const calendar =
    calendars.get(timeZone) ??
    new Intl.DateTimeFormat('en', { timeZone, year: 'numeric', month: '2-digit', day: '2-digit' });
  calendars.set(timeZone, calendar);
  const parts = Object.fromEntries(calendar.formatToParts(at).map(({ type, value }) => [type, value]));
  return `${parts.year}-${parts.month}-${parts.day}`;
}
