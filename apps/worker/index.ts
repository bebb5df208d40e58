import {
  type Control,
  describeFault,
  type Log,
  prune,
  readRetention,
  reviewBudgets,
  startOutbox,
  startTelegram,
  sweepBills,
  sweepDigests,
} from '@steward/control';
import { hours, minutes } from '@steward/core';
import { watchHosts } from './alarms.ts';

const SWEEP_MS = minutes(1);
/** With no sweep that has got to its end in this long, Steward is not working. */
const STALLED_MS = minutes(5);
const PRUNE_MS = hours(1);

export type Worker = { /** Resolves once the sweep under way, if any, has ended. */ stop(): Promise<void> };

/**
 * Writes the digests and reads the bills that are due, at once and then as each minute begins, and prunes hourly. What is
 * due is read from the database every time, so a missed minute or a second worker does no harm.
 */
export function startWorker({ control, log }: { control: Control; log: Log }): Worker {
  let timer: NodeJS.Timeout | undefined;
  let prunedAt = 0;
  let sweptAt = Date.now();
  const retention = readRetention(process.env.STEWARD_RETENTION);
  const stopping = new AbortController();

  async function sweep(): Promise<void> {
    const now = Date.now();
    try {
      await reviewBudgets(control, now);
      await sweepDigests(control, now, { signal: stopping.signal });
      if (now - prunedAt >= PRUNE_MS) {
        await prune(control, now, { retention, signal: stopping.signal });
        prunedAt = now;
      }
      await sweepBills(control, now, stopping.signal);
      sweptAt = Date.now();
    } catch (error) {
      log.error(describeFault(error), 'The sweep failed; the next one is in a minute');
    }
    // From when this sweep began, so that one which runs into the next minute does not skip it.
    const nextAt = now - (now % SWEEP_MS) + SWEEP_MS;
    timer = setTimeout(
      () => {
        sweeping = sweep();
      },
      Math.min(Math.max(nextAt - Date.now(), 0), SWEEP_MS),
    );
  }

  const telegram = startTelegram(control);
  const outbox = startOutbox(control);
  const hosts = watchHosts(control, () => Date.now() - sweptAt < STALLED_MS, stopping.signal);
  let sweeping = sweep();
  return {
    async stop(): Promise<void> {
      stopping.abort();
      await Promise.all([telegram.stop(), outbox.stop(), hosts]);
      await sweeping;
      clearTimeout(timer);
    },
  };
}
