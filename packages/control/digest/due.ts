/**
 * A zone's digest is due once the project's digest time has come round there since the last one ended, and that local
 * date has none. It is late rather than never, and covers all the time since, so windows have no gap and no overlap.
 *
 * The same holds for each reader. One whose last digest ended somewhere else, because they changed zone, gets a bridge
 * in place of the zone's digest: it begins where theirs ended, and ends with the zone's.
 */
import { type Instant, minutes, type Period, type Settings } from '@steward/core';
import { DateTime } from 'luxon';

/** A member, or one of the project's own channels. */
export type Reader = { id: string; zone: string; joinedAt: Instant };
export type Edition = Period & { kind: 'daily' | 'bridge'; zone: string; localDate: string; readers: string[] };
export type DigestHistory = {
  settings: Pick<Settings, 'enabled' | 'digestTime'>;
  createdAt: Instant;
  readers: Reader[];
  /** Newest first. */
  editions: Omit<Edition, 'from' | 'kind'>[];
};

export const localDateOf = (at: Instant, zone: string): string =>
  DateTime.fromMillis(at, { zone }).toFormat('yyyy-MM-dd', { locale: 'en' });

/** A time that a clock change skips comes later by as much; one that it repeats counts the first time. */
export function lastOccurrence(time: string, zone: string, now: Instant): { at: Instant; localDate: string } {
  for (let day = DateTime.fromISO(localDateOf(now, zone), { zone: 'UTC' }); ; day = day.minus({ days: 1 })) {
    const localDate = localDateOf(day.toMillis(), 'UTC');
    const instants = DateTime.fromISO(`${localDate}T${time}`, { zone }).getPossibleOffsets();
    const at = Math.min(...instants.map((instant) => instant.toMillis()));
    if (at <= now) return { at, localDate };
  }
}

const lastOf = ({ editions }: DigestHistory, { id }: Reader): Instant | undefined =>
  editions.find(({ readers }) => readers.includes(id))?.to;

/** Where a reader's next digest must begin. A newcomer's is where the project's last one before their time ended. */
export const startFor = (history: DigestHistory, reader: Reader): Instant =>
  lastOf(history, reader) ?? history.editions.find(({ to }) => to <= reader.joinedAt)?.to ?? history.createdAt;

function dueIn(history: DigestHistory, zone: string, now: Instant): Edition[] {
  const readers = history.readers.filter((reader) => reader.zone === zone);
  const last = history.editions.find((edition) => edition.zone === zone);
  const { at, localDate } = lastOccurrence(history.settings.digestTime, zone, now);
  // A zone that comes into use, or back into it, begins where its readers are.
  const from = Math.max(last?.to ?? 0, Math.min(...readers.map((reader) => startFor(history, reader))));
  if (at <= from || (last && last.localDate >= localDate)) return [];

  // Usage is kept by the minute.
  const to = now - (now % minutes(1));
  const daily: Edition = { kind: 'daily', zone, localDate, from, to, readers: [] };
  const byStart = new Map([[from, daily]]);
  for (const reader of readers) {
    const missesNothing = lastOf(history, reader) === undefined && from <= reader.joinedAt;
    const start = missesNothing ? from : startFor(history, reader);
    if (start >= to) continue;
    const edition = byStart.get(start) ?? { ...daily, kind: 'bridge', from: start, readers: [] };
    byStart.set(start, edition);
    edition.readers.push(reader.id);
  }
  return [...byStart.values()];
}

export function dueEditions(history: DigestHistory, now: Instant): Edition[] {
  if (!history.settings.enabled) return [];
  return [...new Set(history.readers.map(({ zone }) => zone))].flatMap((zone) => dueIn(history, zone, now));
}
