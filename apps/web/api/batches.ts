import { LIMITS } from '@steward/core';
import type { OutcomesView } from '@steward/protocol';

/** Asks about any number of sessions, as many at a time as one request may name. */
export async function inBatches(
  ids: string[],
  ask: (input: { ids: string[] }) => Promise<OutcomesView>,
): Promise<OutcomesView> {
  const outcomes: OutcomesView = [];
  for (let from = 0; from < ids.length; from += LIMITS.sessionsAtOnce) {
    outcomes.push(...(await ask({ ids: ids.slice(from, from + LIMITS.sessionsAtOnce) })));
  }
  return outcomes;
}
