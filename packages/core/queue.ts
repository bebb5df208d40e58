/** Which queued tasks start now: by priority and then first come, as far as there are places. */

import type { Incident } from './incident.ts';
import { isSpendHalt } from './spend/budget.ts';
import { isCardsReview } from './standing/procedure-run.ts';
import { liveRound, openPause, type Task } from './task.ts';

/** Why nothing new starts in a project. */
export type Halt = 'paused' | 'budget_spent' | 'ceiling_spent';

/**
 * An adopted round takes no place, and one that waits on a person frees its own. One that is stuck on the API does not:
 * the next would be too. Nor does one that waits for budget, since it goes on first.
 */
export function holdsAPlace(task: Task, incident: Incident | null): boolean {
  const round = liveRound(task);
  if (!round || round.phase === 'asking' || round.slotId || openPause(task) || isCardsReview(task)) return false;
  if (incident?.status !== 'escalated') return true;
  return incident.kind === 'api_error' || incident.kind === 'quota' || isSpendHalt(incident.reason);
}

/** A review that a card waits for has that card's place, or with every place taken neither would ever end. */
export function nextToStart(queued: Task[], freePlaces: number): Task[] {
  const requestedAt = (task: Task): number => task.next?.at ?? task.admittedAt;
  const placed = queued
    .filter((task) => !isCardsReview(task))
    .toSorted((a, b) => b.priority - a.priority || requestedAt(a) - requestedAt(b))
    .slice(0, Math.max(freePlaces, 0));
  return [...queued.filter(isCardsReview), ...placed];
}
