/** How often the outbox tries, and what it makes of an attempt that carried nothing. */
import { hours, minutes, seconds } from '@steward/core';
import type { Channel } from '@steward/db';
import type { Outcome } from '../carrier.ts';
import { carrierOf } from '../carriers.ts';

export type Pace = {
  /** Between two messages to one channel. */
  gapMs(channel: Channel): number;
  /** Between two edits of one message, so that a burst is a few edits. */
  editGapMs: number;
  /** After the first failure. It doubles with each. */
  retryMs: number;
  /** How long the channels of an outbox that died stay untouched. A live one renews its leases. */
  leaseMs: number;
  /** A message on its way is given this long at a stop, since cutting it off could send it twice. */
  graceMs: number;
};

export const PACE: Pace = {
  gapMs: (channel) => carrierOf(channel).gapMs(channel),
  editGapMs: seconds(3),
  retryMs: seconds(2),
  leaseMs: seconds(15),
  graceMs: seconds(3),
};

const LONGEST_RETRY_MS = minutes(5);
const LONGEST_WAIT_MS = hours(24);
/** What needs a person is still tried now and then, since Steward does not always hear that it was seen to. */
const BROKEN_RETRY_MS = minutes(15);
const WAITS_TO_SHOW = 10;
const SLOWED = 'The service keeps asking Steward to slow down. Messages are kept, and go out when it lets them.';

export type Setback = Exclude<Outcome, { result: 'carried' }>;

/** `count` includes this one. A single failure or a short pause is weather, and is shown to nobody. */
export function afterSetback(setback: Setback, count: number, pace: Pace): { restMs: number; problem: string | null } {
  switch (setback.result) {
    case 'wait': {
      const isTrouble = count >= WAITS_TO_SHOW || setback.forMs > LONGEST_RETRY_MS;
      return { restMs: Math.min(setback.forMs, LONGEST_WAIT_MS), problem: isTrouble ? SLOWED : null };
    }
    case 'failed':
      return {
        restMs: Math.min(pace.retryMs * 2 ** (count - 1), LONGEST_RETRY_MS),
        problem: count > 1 ? setback.problem : null,
      };
    case 'broken':
      return { restMs: BROKEN_RETRY_MS, problem: setback.problem };
    case 'refused':
      return { restMs: 0, problem: setback.problem };
  }
}
