import { minutes } from '@steward/core';
import { describeFault, type Log } from '../../faults.ts';

const LONGEST_REST_MS = minutes(10);

export type Loop = { /** Cuts the rest short, or the next one. */ wake(): void; ended: Promise<void> };

/** Runs `step` until `signal` aborts. Each step says how long to rest after it. */
export function startLoop(step: () => Promise<number>, log: Log, retryMs: number, signal: AbortSignal): Loop {
  let wake = (): void => {};
  signal.addEventListener('abort', () => wake());

  async function run(): Promise<void> {
    while (!signal.aborted) {
      const woken = new Promise<void>((resolve) => {
        wake = resolve;
      });
      const restMs = await step().catch((error: unknown) => {
        log.error(describeFault(error), 'The Telegram bot met a fault, and will try again');
        return retryMs;
      });
      const timer = setTimeout(wake, Math.min(Math.max(restMs, 0), LONGEST_REST_MS));
      await woken;
      clearTimeout(timer);
    }
  }

  return { wake: () => wake(), ended: run() };
}
