import { setTimeout as sleep } from 'node:timers/promises';
import { beatHeart, type Control, describeFault, reviewHosts } from '@steward/control';
import { seconds } from '@steward/core';

const REVIEW_MS = seconds(15);

/**
 * Watches over the hosts, apart from the minute's sweep, which can be slow. The heartbeat comes last, so that it stops
 * with anything that would keep a person from hearing. Resolves once `signal` has aborted.
 */
export async function watchHosts(control: Control, isSweeping: () => boolean, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    try {
      await reviewHosts(control, Date.now());
      if (isSweeping()) await beatHeart(control, Date.now(), signal);
    } catch (error) {
      control.log.error(describeFault(error), 'The hosts could not be reviewed; the next try is in 15 seconds');
    }
    await sleep(REVIEW_MS, undefined, { signal }).catch(() => {});
  }
}
