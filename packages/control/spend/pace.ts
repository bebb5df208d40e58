/**
 * Reviewing budgets, and telling a runner what was spent elsewhere, each read all of today's usage. For a few runners
 * that is done whenever it is asked for. A fleet would ask hundreds of times a second, so it shares one of each every
 * 10 seconds, or less often as the reading gets slower, down to once a minute. That is how often the worker reviews anyway.
 */
import { type Instant, seconds } from '@steward/core';
import type { Control } from '../control.ts';
import { describeFault } from '../faults.ts';
import { reviewBudgets } from './review.ts';
import { type Item, loadItems } from './usage.ts';

const FEW_RUNNERS = 4;
const PACE_MS = { shortest: seconds(10), longest: seconds(60) };
/** The pause after a reading, as a multiple of the time that it took. */
const PAUSE_FACTOR = 200;

export type SpendPace = {
  /** Usage has come. For a few runners, this resolves once budgets are reviewed. */
  review(): Promise<void>;
  /** What other journals have reported within these bounds. */
  usedElsewhere(journalId: string, bounds: Instant[]): Promise<Item[]>;
  /** A review that was still to come is left to the worker's next sweep. */
  close(): Promise<void>;
};

export const paceAfter = (readingMs: number, shortestMs: number = PACE_MS.shortest): number =>
  shortestMs * Math.min(Math.max((readingMs * PAUSE_FACTOR) / PACE_MS.shortest, 1), PACE_MS.longest / PACE_MS.shortest);

export function paceSpend(
  control: Pick<Control, 'prisma' | 'links' | 'log'>,
  shortestMs: number = PACE_MS.shortest,
): SpendPace {
  const { prisma, links, log } = control;
  const isFleet = (): boolean => links.held.size > FEW_RUNNERS;
  let paceMs = shortestMs;
  let due: NodeJS.Timeout | undefined;
  let reviewing = Promise.resolve();
  let waiting: Promise<void> | undefined;
  let shared: { day: string; at: Instant; items: Promise<Item[]> } | undefined;

  /** One runs at a time, and all who ask meanwhile share the next. */
  function reviewNext(): Promise<void> {
    waiting ??= reviewing.then(() => {
      clearTimeout(due);
      [due, waiting] = [undefined, undefined];
      return reviewBudgets(control);
    });
    reviewing = waiting.catch((error: unknown) => log.warn(describeFault(error), 'Budgets were not reviewed'));
    return waiting;
  }

  return {
    async review(): Promise<void> {
      if (!isFleet()) await reviewNext();
      else if (paceMs !== PACE_MS.longest) due ??= setTimeout(reviewNext, paceMs);
    },
    async usedElsewhere(journalId, bounds): Promise<Item[]> {
      if (!isFleet()) return loadItems(prisma, { bounds, exceptJournal: journalId });
      const [day, at] = [bounds.join(), performance.now()];
      if (shared?.day !== day || at - shared.at >= paceMs) {
        const items = loadItems(prisma, { bounds, byJournal: true });
        shared = { day, at, items };
        items.then(
          () => {
            paceMs = paceAfter(performance.now() - at, shortestMs);
          },
          () => {
            shared = undefined;
          },
        );
      }
      return (await shared.items).filter((item) => item.journalId !== journalId);
    },
    async close(): Promise<void> {
      clearTimeout(due);
      await reviewing;
    },
  };
}
