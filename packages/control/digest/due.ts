/**
 * A digest is due once the project's digest time has come round since the last one ended, and that local date has none.
 * It is late rather than never, and it covers all the time since the last one, so windows have no gap and no overlap.
 */
import { type Instant, minutes, type Settings } from '@steward/core';
import { DateTime } from 'luxon';

export type Window = { from: Instant; to: Instant };
export type DigestHistory = {
  settings: Pick<Settings, 'enabled' | 'digestTime'>;
  createdAt: Instant;
  last: { to: Instant; zone: string; localDate: string } | null;
};

export const startOfMinute = (at: Instant): Instant => at - (at % minutes(1));

/** A time that a clock change skips comes an hour later that day. */
function lastOccurrence(time: string, zone: string, now: Instant): { at: Instant; localDate: string } {
  const on = (day: DateTime): { at: Instant; localDate: string } => {
    const localDate = day.toFormat('yyyy-MM-dd', { locale: 'en' });
    return { localDate, at: DateTime.fromISO(`${localDate}T${time}`, { zone }).toMillis() };
  };
  const today = DateTime.fromMillis(now, { zone });
  return on(today).at <= now ? on(today) : on(today.minus({ days: 1 }));
}

export function dueDigest(
  { settings, createdAt, last }: DigestHistory,
  zone: string,
  now: Instant,
): (Window & { localDate: string }) | null {
  if (!settings.enabled) return null;
  const from = last?.to ?? createdAt;
  const { at, localDate } = lastOccurrence(settings.digestTime, zone, now);
  if (at <= from) return null;
  if (last?.zone === zone && last.localDate >= localDate) return null;
  return { localDate, from, to: startOfMinute(now) };
}
