import { GOVERN_LIMITS, LIMITS } from '@steward/core';
import { z } from 'zod';

export const GRANTED_MINUTES = { min: 1, max: 7 * 24 * 60 };

const between = (min: number, max: number) =>
  z.number().min(min, `is less than ${min}`).max(max, `is more than ${max}`);

/** What a person adds to a card's limits. With no amount, each limit that is used up grows by the contract's own. */
export const grantFields = z
  .object({
    iterations: between(1, GOVERN_LIMITS.iterations).int('is not a whole number'),
    usd: between(LIMITS.budgetUsd.min, LIMITS.budgetUsd.max),
    tokens: between(LIMITS.budgetTokens.min, LIMITS.budgetTokens.max).int('is not a whole number'),
    minutes: between(GRANTED_MINUTES.min, GRANTED_MINUTES.max).int('is not a whole number'),
  })
  .partial();
export type GrantFields = z.output<typeof grantFields>;
