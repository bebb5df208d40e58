import { LIMITS, MOST_SPEND_DAYS, MOST_USD_PER_MILLION } from '@steward/core';
import { z } from 'zod';
import { budgetTokens, budgetUsd, isoTime, line, wholeNumber, zone } from '../fields.ts';
import { tokens } from '../records.ts';
import { dailyLimit, rates, spendFigure } from '../spend.ts';
import { name, projectRef, route, taskRef } from './route.ts';

const modelSpend = spendFigure.extend({ model: z.string(), tokens });

export const spendSummary = spendFigure.extend({ models: z.array(modelSpend) });
export type SpendSummary = z.output<typeof spendSummary>;

export const cardSpend = spendFigure.extend({ rounds: z.array(spendFigure.extend({ number: z.number() })) });
export type CardSpend = z.output<typeof cardSpend>;

/** Models, projects and cards come costliest first. */
export const spendReport = spendSummary.extend({
  zone: z.string(),
  from: z.iso.date(),
  to: z.iso.date(),
  /** Every day from `from` to `to`. */
  days: z.array(spendSummary.extend({ day: z.iso.date() })),
  projects: z.array(spendFigure.extend({ project: projectRef })),
  cards: z.array(spendFigure.extend({ project: projectRef, task: taskRef })),
});
export type SpendReport = z.output<typeof spendReport>;

const meter = z.object({ limit: dailyLimit, used: spendFigure, percent: z.number() });
export type Meter = z.output<typeof meter>;

export const budgetsView = z.object({
  /** Every budget's day runs from midnight to midnight here. */
  zone: z.string(),
  resetsAt: isoTime,
  projects: z.array(meter.extend({ project: projectRef, halt: z.enum(['budget_spent', 'ceiling_spent']).nullable() })),
  /** Null for all but the owner. */
  ceiling: meter.nullable(),
});
export type BudgetsView = z.output<typeof budgetsView>;

export const priceView = z.object({
  model: z.string(),
  /** Micro-dollars for a million tokens. */
  rates,
  date: z.iso.date(),
  source: z.string(),
  /** Whether the owner set it. */
  custom: z.boolean(),
});
export type PriceView = z.output<typeof priceView>;

const date = z.iso.date('is not a date, such as 2026-03-01');
export const spendPeriod = z.object({
  project: name.optional(),
  /** How many days, up to `to`. It is ignored beside `from`. */
  days: z.coerce
    .number<number>('is not a number')
    .pipe(wholeNumber({ min: 1, max: MOST_SPEND_DAYS }))
    .default(30),
  from: date.optional(),
  /** Today, unless given. */
  to: date.optional(),
  /** The reader's own, unless given. */
  zone: zone.optional(),
});
export type SpendPeriod = z.output<typeof spendPeriod>;

const RATE = `must be dollars for a million tokens, from 0 to ${MOST_USD_PER_MILLION}`;
const usdPerMillion = z.number(RATE).min(0, RATE).max(MOST_USD_PER_MILLION, RATE);
const ofModel = z.object({ model: line(LIMITS.modelChars) });

/** A cache rate that is left out is the input's, and the one-hour write's is the five-minute write's. */
export const newPrice = z.strictObject({
  ...ofModel.shape,
  input: usdPerMillion,
  output: usdPerMillion,
  cacheRead: usdPerMillion.optional(),
  cacheWrite5m: usdPerMillion.optional(),
  cacheWrite1h: usdPerMillion.optional(),
  source: line(LIMITS.titleChars).optional(),
});
export type NewPrice = z.output<typeof newPrice>;

export const spendRoutes = {
  spend: {
    get: route('GET', '/spend', 'Tokens and cost by day, model, project and card')
      .input(spendPeriod)
      .output(spendReport),
    csv: route('GET', '/spend.csv', 'The same as CSV: a row for each day, round, run or slot, and model')
      .input(spendPeriod)
      .output(z.file()),
  },
  budgets: {
    get: route('GET', '/budgets', 'Today’s use of each budget, and for the owner of the ceiling').output(budgetsView),
    setCeiling: route('PATCH', '/budgets/ceiling', 'Change the ceiling, or the zone of every budget’s day (the owner)')
      .input(z.strictObject({ usd: budgetUsd.nullable(), tokens: budgetTokens.nullable(), zone }).partial())
      .output(budgetsView),
  },
  prices: {
    list: route('GET', '/prices', 'List the prices in force').output(z.array(priceView)),
    set: route('PUT', '/prices', 'Add or override a price, in dollars for a million tokens (the owner)')
      .input(newPrice)
      .output(z.array(priceView)),
    reset: route('DELETE', '/prices/{model}', 'Remove a price that the owner set')
      .input(ofModel)
      .output(z.array(priceView)),
  },
};
