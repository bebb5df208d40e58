/** Which queued tasks start now: by priority and then first come, as far as there are places. */
import type { Incident } from './incident.ts';
import { liveRound, type Task } from './task.ts';

/** Why nothing new starts in a project. */
export type Halt = 'paused' | 'budget_spent' | 'ceiling_spent';

/**
 * An adopted round takes no place, and one that waits on a person frees its own. One that is stuck on the API does not:
 * the next would be too.
 */
export function holdsAPlace(task: Task, incident: Incident | null): boolean {
  const round = liveRound(task);
  if (!round || round.phase === 'asking' || round.slotId) return false;
  return incident?.status !== 'escalated' || incident.kind === 'api_error' || incident.kind === 'quota';
}

export function nextToStart(queued: Task[], freePlaces: number): Task[] {
  const requestedAt = (task: Task): number => task.next?.at ?? task.admittedAt;
  return queued
    .toSorted((a, b) => b.priority - a.priority || requestedAt(a) - requestedAt(b))
    .slice(0, Math.max(freePlaces, 0));
}
