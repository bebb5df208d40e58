/** Who reads a project's digests, in which zones, and what they have had. */
import type { Instant } from '@steward/core';
import { settingsOf } from '../projects/settings.ts';
import type { Store } from '../store.ts';
import { type DigestHistory, lastOccurrence } from './due.ts';

type Audience = Omit<DigestHistory, 'editions'>;

/** One name for each zone, however it was spelt. Null is the server's. */
export const zoneOf = (timeZone: string | null): string =>
  new Intl.DateTimeFormat('en', { timeZone: timeZone ?? undefined }).resolvedOptions().timeZone ?? 'UTC';

export async function audienceOf(store: Store, id: string): Promise<Audience> {
  const { members, channels, ...project } = await store.project.findUniqueOrThrow({
    where: { id },
    include: {
      members: { select: { createdAt: true, user: { select: { id: true, zone: true } } } },
      channels: { select: { id: true, zone: true, createdAt: true } },
    },
  });
  const readers = [...members.map(({ user, createdAt }) => ({ ...user, createdAt })), ...channels];
  return {
    settings: settingsOf(project),
    createdAt: project.createdAt.getTime(),
    readers: readers.map((one) => ({ id: one.id, zone: zoneOf(one.zone), joinedAt: one.createdAt.getTime() })),
  };
}

export async function historyOf(store: Store, projectId: string): Promise<DigestHistory> {
  const rows = await store.digest.findMany({
    where: { projectId, kind: { not: 'away' } },
    select: { zone: true, localDate: true, to: true, readers: true },
    orderBy: { to: 'desc' },
  });
  const editions = rows.map((row) => ({ ...row, to: row.to.getTime() }));
  return { ...(await audienceOf(store, projectId)), editions };
}

export const dailyKey = (zone: string, localDate: string): string => `${zone} ${localDate}`;

/** Spares most minutes the reading of a project's whole history. */
export async function isUpToDate(store: Store, projectId: string, now: Instant): Promise<boolean> {
  const { settings, readers } = await audienceOf(store, projectId);
  if (!settings.enabled) return true;
  const zones = [...new Set(readers.map(({ zone }) => zone))];
  const keys = zones.map((zone) => dailyKey(zone, lastOccurrence(settings.digestTime, zone, now).localDate));
  return (await store.digest.count({ where: { projectId, key: { in: keys } } })) === keys.length;
}
