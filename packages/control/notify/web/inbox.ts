/** The web app's channel: each person's own list, with unread state. */
import type { Prisma } from '@steward/db';
import type { NotificationView } from '@steward/protocol';
import type { Caller } from '../../access/caller.ts';
import { inProjects, type Membership, membershipsOf, operatesIn } from '../../access/roles.ts';
import { loadCards } from '../../cards/card.ts';
import { standingOf } from '../../cards/standing.ts';
import type { Control } from '../../control.ts';
import { announce } from '../../live/changes.ts';
import { NEWEST_FIRST, olderThan, type PageRequest, pageOf } from '../../paging.ts';
import { iso, type Store } from '../../store.ts';
import { CONCERN_FACTS, wordNotification } from '../wording.ts';

export const WEB = 'web';

const deliveredTo = (caller: Caller): Prisma.DeliveryWhereInput => ({ userId: caller.id, channel: WEB });

/** The incidents whose cards would take Continue from this person now. */
async function continuableIn(store: Store, projects: Membership[]): Promise<Set<string | undefined>> {
  const operated = projects.filter(({ id }) => operatesIn(projects, id));
  const cards = await loadCards(store, { ...inProjects(operated), incidents: { some: { live: true } } });
  return new Set(
    cards.filter((card) => standingOf(card).verbs.includes('continue')).map(({ incident }) => incident?.id),
  );
}

export async function listNotifications(
  { prisma }: Control,
  caller: Caller,
  { unread, before, limit }: PageRequest & { unread: boolean },
): Promise<{ entries: NotificationView[]; next: string | null; unread: number }> {
  const projects = await membershipsOf(prisma, caller);
  const visible = inProjects(projects);
  const mine = { ...deliveredTo(caller), notification: { concerns: { some: visible } } };
  const unreadByMe = { ...mine, readAt: null };
  const fetched = await prisma.delivery.findMany({
    where: { ...(unread ? unreadByMe : mine), ...olderThan(before) },
    include: { notification: { include: { concerns: { ...CONCERN_FACTS, where: visible } } } },
    orderBy: NEWEST_FIRST,
    take: limit + 1,
  });
  const { rows, next } = pageOf(fetched, limit);
  const continuable = await continuableIn(prisma, projects);
  const entries = rows.flatMap(({ at, readAt, notification: { id, cause, concerns } }) => {
    const wording = wordNotification(cause, concerns);
    if (!wording) return [];
    const reached = wording.settled ? [] : wording.incidentIds.filter((incidentId) => continuable.has(incidentId));
    const { foremost: _, sessions: __, ...shown } = wording;
    return { ...shown, id: String(id), at: iso(at), read: readAt !== null, continuable: reached.length };
  });
  return { entries, next, unread: await prisma.delivery.count({ where: unreadByMe }) };
}

export async function markNotifications(
  { prisma }: Control,
  caller: Caller,
  { ids, read }: { ids?: string[]; read: boolean },
): Promise<void> {
  const numbers = ids?.filter((id) => /^\d{1,18}$/.test(id)).map(BigInt);
  await prisma.delivery.updateMany({
    where: { ...deliveredTo(caller), notificationId: numbers && { in: numbers }, readAt: read ? null : { not: null } },
    data: { readAt: read ? new Date() : null },
  });
  await announce(prisma, { topic: 'notifications', projectId: null, userId: caller.id });
}
