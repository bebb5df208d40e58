/** How long history is kept. `STEWARD_RETENTION` changes it, as in `activity=90,usage=forever`. */
import { hours } from '@steward/core';
import { LONGEST_PERIOD_MS } from '@steward/protocol';

export const DAY_MS = hours(24);

const DEFAULT_DAYS = { activity: 365, incidents: 365, digests: 365, notifications: 90, usage: 730, runs: 30 };
/** The timeline looks back this far. */
const FEWEST_DAYS = LONGEST_PERIOD_MS / DAY_MS;
const MOST_DAYS = 9999;

/** In days. Infinity is for ever. */
export type Retention = typeof DEFAULT_DAYS;

export function readRetention(text: string = ''): Retention {
  const retention = { ...DEFAULT_DAYS };
  for (const entry of text.split(',').filter((each) => each.trim())) {
    const [, name = '', value = ''] = /^(\w+) *= *(.*)$/.exec(entry.trim()) ?? [];
    if (!Object.hasOwn(DEFAULT_DAYS, name)) {
      const names = Object.keys(DEFAULT_DAYS).join(', ');
      throw new Error(`STEWARD_RETENTION has "${entry.trim().slice(0, 64)}". Write NAME=DAYS, with one of: ${names}.`);
    }
    const days = /^\d+$/.test(value) ? Number(value) : 0;
    if (value !== 'forever' && (days < FEWEST_DAYS || days > MOST_DAYS)) {
      throw new Error(`In STEWARD_RETENTION, ${name} must be from ${FEWEST_DAYS} to ${MOST_DAYS} days, or forever.`);
    }
    retention[name as keyof Retention] = days || Number.POSITIVE_INFINITY;
  }
  return retention;
}
