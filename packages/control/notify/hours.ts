/** Times as a reader's own clock shows them. A null zone is the server's. */
import type { Instant } from '@steward/core';
import { DateTime } from 'luxon';

/** `HH:MM`. They cross midnight when `until` comes before `from`. */
export type QuietHours = { from: string; until: string };

const localTime = (at: Instant, zone: string | null): DateTime =>
  DateTime.fromMillis(at, { zone: zone ?? 'system', locale: 'en' });

export function isQuiet(hours: QuietHours | null, zone: string | null, now: Instant): boolean {
  if (!hours) return false;
  const { from, until } = hours;
  const time = localTime(now, zone).toFormat('HH:mm');
  return from < until ? time >= from && time < until : time >= from || time < until;
}

/** "15:00 EST" today, and "Mon 28 Dec 15:00 EST" on another day. */
export function describeTime(at: Instant, zone: string | null, now: Instant): string {
  const time = localTime(at, zone);
  return time.toFormat(time.hasSame(localTime(now, zone), 'day') ? 'HH:mm ZZZZ' : 'ccc d LLL HH:mm ZZZZ');
}
