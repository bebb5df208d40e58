/** What a runner needs to enforce budgets by itself. The projects' own budgets are among their settings. */
import type { Limit, Rates, Spend } from '@steward/core';
import { z } from 'zod';
import { id, zone } from './fields.ts';

const count = z.number().int().nonnegative();

export const rates = z.object({
  input: count,
  output: count,
  cacheRead: count,
  cacheWrite5m: count,
  cacheWrite1h: count,
}) satisfies z.ZodType<Rates>;

export const dailyLimit = z.object({
  microUsd: count.positive().nullable(),
  tokens: count.positive().nullable(),
}) satisfies z.ZodType<Limit>;

export const spendFigure = z.object({
  totalTokens: z.number(),
  /** Null while any model in it has no price: an unknown cost is never zero. */
  costMicroUsd: z.number().nullable(),
  /** What the models that have a price came to. */
  pricedMicroUsd: z.number(),
  /** Some of it was used on a subscription, so its dollars are what the API would have charged. */
  apiEquivalent: z.boolean(),
}) satisfies z.ZodType<Spend>;

const used = spendFigure.pick({ totalTokens: true, pricedMicroUsd: true });

export const budgetTerms = z.object({
  zone,
  ceiling: dailyLimit,
  /** The owner's. */
  prices: z.array(z.object({ model: z.string(), rates })),
  /** What was spent on `day` and is not in this runner's journal, so that the two add up with nothing counted twice. */
  elsewhere: z.object({ day: z.iso.date(), all: used, projects: z.array(used.extend({ projectId: id })) }),
});
export type BudgetTerms = z.output<typeof budgetTerms>;
