/** What the chart draws: a stack for each day, with a layer for each of the largest models and one for the rest. */
import type { Spend } from '@steward/core';
import type { SpendReport } from '@steward/protocol';

export type Unit = 'dollars' | 'tokens';
export type Layer = { name: string; colour: string; models: string[] };

/** Other colours mean a state, so these are the accent and the greys. */
const COLOURS = [
  'var(--color-accent)',
  'color-mix(in oklab, var(--color-accent) 45%, var(--color-raised))',
  'var(--color-soft)',
  'color-mix(in oklab, var(--color-accent) 45%, var(--color-ink))',
  'color-mix(in oklab, var(--color-soft) 45%, var(--color-raised))',
];

const DAY = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric', timeZone: 'UTC' });

export const describeDay = (day: string): string => DAY.format(Date.parse(day));

export const amountOf = (spend: Spend, unit: Unit): number =>
  unit === 'tokens' ? spend.totalTokens : spend.pricedMicroUsd;

/** A model with no price has no layer in dollars, where it would look like zero. */
export function layersOf({ models }: Pick<SpendReport, 'models'>, unit: Unit): Layer[] {
  const names = models
    .filter((model) => amountOf(model, unit) > 0)
    .sort((a, b) => amountOf(b, unit) - amountOf(a, unit))
    .map(({ model }) => model);
  return COLOURS.slice(0, names.length).map((colour, index) => {
    const own = names.slice(index, index === COLOURS.length - 1 ? undefined : index + 1);
    return { name: own.length > 1 ? `${own.length} other models` : own.join(), colour, models: own };
  });
}
