/**
 * Sends what waits, to every channel side by side. All that it knows is in the database, so it can stop at any moment
 * and any number can run. It sleeps until a post is written or falls due.
 */
import { setMaxListeners } from 'node:events';
import { hours, type Instant, minutes } from '@steward/core';
import type { Control } from '../../control.ts';
import { describeFault } from '../../faults.ts';
import type { Store } from '../../store.ts';
import { wakesOutbox } from '../posts.ts';
import { attempt } from './attempt.ts';
import { PACE, type Pace } from './pace.ts';

const IDLE_MS = hours(1);
/** A timer stands still while a laptop sleeps, so it is not trusted for longer than this with something waiting. */
const WAITING_MS = minutes(1);

async function dueTimes(store: Store): Promise<{ id: string; dueAt: Instant }[]> {
  const waiting = await store.post.groupBy({ by: ['channelId'], where: { pending: true }, _min: { notBefore: true } });
  if (waiting.length === 0) return [];
  const earliest = new Map(waiting.map(({ channelId, _min }) => [channelId, _min.notBefore]));
  const channels = await store.channel.findMany({ where: { id: { in: [...earliest.keys()] } } });
  return channels.map(({ id, restsUntil, leasedUntil }) => ({
    id,
    dueAt: Math.max(...[earliest.get(id), restsUntil, leasedUntil].map((time) => time?.getTime() ?? 0)),
  }));
}

export function startOutbox(control: Control, changes: Partial<Pace> = {}): { stop(): Promise<void> } {
  const [stopping, cutOff] = [new AbortController(), new AbortController()];
  setMaxListeners(0, cutOff.signal);
  const outbox = { control, pace: { ...PACE, ...changes }, cutOff: cutOff.signal };
  const watch = control.changes.watch(wakesOutbox, stopping.signal);
  const attempts = new Set<Promise<void>>();
  const report = (error: unknown): void =>
    control.log.error(describeFault(error), 'The outbox failed, and tries again');

  /** Starts what is due, and returns how long to sleep. Each attempt wakes every outbox as it ends. */
  async function look(): Promise<number> {
    const channels = await dueTimes(control.prisma);
    const now = Date.now();
    for (const { id } of channels.filter(({ dueAt }) => dueAt <= now)) {
      const started: Promise<void> = attempt(outbox, id)
        .catch(report)
        .finally(() => attempts.delete(started));
      attempts.add(started);
    }
    const sleeps = channels.map(({ dueAt }) => (dueAt > now ? dueAt - now : outbox.pace.leaseMs));
    return sleeps.length > 0 ? Math.min(WAITING_MS, ...sleeps) : IDLE_MS;
  }

  async function run(): Promise<void> {
    while (!stopping.signal.aborted) {
      const sleepMs = await look().catch((error: unknown) => {
        report(error);
        return outbox.pace.leaseMs;
      });
      await watch.next(sleepMs);
    }
    watch.end();
  }

  const running = run();
  return {
    async stop(): Promise<void> {
      stopping.abort();
      const timer = setTimeout(() => cutOff.abort(), outbox.pace.graceMs);
      await running;
      await Promise.all(attempts);
      clearTimeout(timer);
    },
  };
}
