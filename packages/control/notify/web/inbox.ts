/** The web app's channel: each person's own list, with unread state. */
import type { Prisma } from '@steward/db';
import type { NotificationView } from '@steward/protocol';
import type { Caller } from '../../access/caller.ts';
import { inProjects, membershipsOf } from '../../access/roles.ts';
import type { Control } from '../../control.ts';
import { announce } from '../../live/changes.ts';
import { NEWEST_FIRST, olderThan, type PageRequest, pageOf } from '../../paging.ts';
import { CARD_REF, iso, PROJECT_REF } from '../../store.ts';

export const WEB = 'web';

const deliveredTo = (caller: Caller): Prisma.DeliveryWhereInput => ({ userId: caller.id, channel: WEB });

export async function listNotifications(
  { prisma }: Control,
  caller: Caller,
  { unread, before, limit }: PageRequest & { unread: boolean },
): Promise<{ entries: NotificationView[]; next: string | null; unread: number }> {
  const visible = inProjects(await membershipsOf(prisma, caller));
  const mine = deliveredTo(caller);
  const unreadByMe = { ...mine, readAt: null };
  const fetched = await prisma.notification.findMany({
    where: { ...visible, ...olderThan(before), deliveries: { some: unread ? unreadByMe : mine } },
    include: { project: PROJECT_REF, card: CARD_REF, deliveries: { where: unreadByMe } },
    orderBy: NEWEST_FIRST,
    take: limit + 1,
  });
  const { rows, next } = pageOf(fetched, limit);
  return {
    entries: rows.map(({ id, at, text, settled, project, card, deliveries }) => ({
      ...{ id: String(id), at: iso(at), text, settled, project, task: card },
      read: deliveries.length === 0,
    })),
    next,
    unread: await prisma.delivery.count({ where: { ...unreadByMe, notification: visible } }),
  };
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
