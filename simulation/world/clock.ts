/**
 * Virtual time. Timers run on elapsed time, and `Date` on a wall clock that can be set, as on a real host. A timer fires
 * at the first step after it is due, as on a busy one.
 */
import type { Instant } from '@steward/core';

type Timer = { dueAt: number; everyMs?: number; fire: () => void; abandon?: () => void };

const EVENING = globalThis.Date.UTC(2030, 0, 1, 22);
const timers = new Set<Timer>();

export const clock = { elapsedMs: 0, skewMs: 0, latest: EVENING };

export const now = (): Instant => EVENING + clock.elapsedMs + clock.skewMs;

export function resetClock(): void {
  Object.assign(clock, { elapsedMs: 0, skewMs: 0, latest: EVENING });
  timers.clear();
}

export function startTimer(afterMs: number, timer: Omit<Timer, 'dueAt'>): Timer {
  const started = { ...timer, dueAt: clock.elapsedMs + afterMs };
  timers.add(started);
  return started;
}

export const stopTimer = (timer: Timer): void => void timers.delete(timer);

/** Lets everything run that waits for no timer. */
export const settle = (): Promise<void> => new Promise((resolve) => setImmediate(resolve));

export async function pass(ms: number): Promise<void> {
  clock.elapsedMs += ms;
  clock.latest = Math.max(clock.latest, now());
  for (const timer of [...timers]) {
    if (timer.dueAt > clock.elapsedMs || !timers.has(timer)) continue;
    if (timer.everyMs) timer.dueAt = clock.elapsedMs + timer.everyMs;
    else timers.delete(timer);
    timer.fire();
  }
  await settle();
}

/** Unwinds what a killed process was waiting for. */
export async function abandonTimers(): Promise<void> {
  await settle();
  while (timers.size > 0) {
    for (const timer of [...timers]) {
      timers.delete(timer);
      timer.abandon?.();
    }
    await settle();
  }
}

/** As `node:timers/promises` has it. */
export const setTimeout = (ms: number): Promise<void> =>
  new Promise((fire, fail) => startTimer(ms, { fire, abandon: () => fail(new Error('Abandoned')) }));
