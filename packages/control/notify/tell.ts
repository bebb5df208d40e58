/** Notifications follow the facts: a concern is told once, in the transaction that learns of it, and settles when it goes. */
import { minutes } from '@steward/core';
import { Prisma } from '@steward/db';
import { checkoutRecord } from '@steward/protocol';
import { loadCards } from '../cards/card.ts';
import type { RunnerRef } from '../link/runners.ts';
import { announce } from '../live/changes.ts';
import { iso, lockCauses, type Store } from '../store.ts';
import { type Cause, isAboutSpend } from './causes.ts';
import { type Concern, concernsOfCheckout } from './concerns.ts';
import { hastenPosts, postNotification, refreshPosts, renewPosts } from './posts.ts';
import { WEB } from './web/inbox.ts';

const JOIN_MS = minutes(30);

export type About = { projectId: string; cardId: string | null; incidentId?: string; subject: string };

/**
 * Which notifications of a cause take another concern. A limit lasts for hours, so it has no window. But a slot can show
 * one for days after it has reset, and the next limit must not hide behind that. A spent budget lasts too,
 * as does trouble with a host.
 */
function openTo({ name, resetsAt }: Cause, now: Date): Prisma.NotificationWhereInput {
  const unsettled = { concerns: { some: { settled: false } } };
  if (isAboutSpend(name) || name === 'host') return unsettled;
  if (name !== 'limit') return { ...unsettled, joinedAt: { gte: new Date(now.getTime() - JOIN_MS) } };
  if (resetsAt !== null && resetsAt <= now.getTime()) return unsettled;
  const path = ['resetsAt'];
  const stillLimited = { OR: [{ record: { path, gt: iso(now) } }, { record: { path, equals: Prisma.JsonNull } }] };
  return { concerns: { some: { settled: false, incident: stillLimited } } };
}

/** The id of the live notification for a cause, if there is one. */
async function join(tx: Store, cause: Cause, now: Date): Promise<bigint | null> {
  await lockCauses(tx);
  const where = { cause: cause.name, scope: cause.scope, ...openTo(cause, now) };
  const latest = await tx.notification.findFirst({ where, orderBy: { id: 'desc' } });
  if (!latest) return null;
  await tx.notification.updateMany({ where: { id: latest.id }, data: { joinedAt: now } });
  return latest.id;
}

async function notifyMembers(tx: Store, about: About, { key, text, cause }: Concern): Promise<bigint> {
  const at = new Date();
  const notificationId =
    (cause && (await join(tx, cause, at))) ??
    (await tx.notification.create({ data: { cause: cause?.name, scope: cause?.scope, joinedAt: at } })).id;
  await tx.concern.createMany({ data: { ...about, key, text, notificationId } });
  const members = await tx.member.findMany({ where: { projectId: about.projectId } });
  await tx.delivery.createMany({
    // On the web, a row that is written is sent.
    data: members.map(({ userId }) => ({ notificationId, userId, channel: WEB, at, sentAt: at })),
    skipDuplicates: true,
  });
  await postNotification(tx, notificationId, about.projectId);
  return notificationId;
}

/** `concerns` are all that the subject has now. */
export async function tell(tx: Store, about: About, concerns: Concern[]): Promise<void> {
  const { projectId, subject } = about;
  const told = await tx.concern.findMany({ where: { projectId, subject }, include: { notification: true } });
  const outdated = told.filter(({ key, settled }) => settled === concerns.some((concern) => concern.key === key));
  const untold = concerns.filter((concern) => !concern.quiet && !told.some(({ key }) => key === concern.key));
  // A message also says when a limit resets and how an incident ended, which can change while its concern does not.
  const reworded = about.incidentId ? told : outdated;
  if (reworded.some(({ notification }) => notification.cause)) await lockCauses(tx);
  const changed = reworded.map(({ notificationId }) => notificationId);
  // In this order, so that an incident whose reason changes within one cause stays in its notification.
  for (const concern of untold) changed.push(await notifyMembers(tx, about, concern));
  for (const { id, settled } of outdated) {
    await tx.concern.update({ where: { id }, data: { settled: !settled, pressedAt: settled ? null : undefined } });
  }
  const returned = outdated.flatMap(({ settled, notificationId }) => (settled ? notificationId : []));
  if (returned.length > 0) await renewPosts(tx, returned);
  if (changed.length > 0) await refreshPosts(tx, changed);
  if (outdated.length > 0) await hastenPosts(tx, changed);
  if (outdated.length + untold.length > 0) await announce(tx, { topic: 'notifications', projectId });
}

export async function tellOfHindrances(tx: Store, runner: RunnerRef, projectId: string): Promise<void> {
  const here = { projectId, runnerId: runner.id };
  const row = await tx.checkout.findUnique({ where: { projectId_runnerId: here } });
  // It may have been taken off while a report waited for the project.
  if (!row) return;
  const checkout = checkoutRecord.parse(row.record);
  const queued = checkout.hindrances.length > 0 ? await loadCards(tx, { ...here, status: 'queued' }) : [];
  const concerns = concernsOfCheckout(
    checkout,
    queued.map(({ agent }) => agent),
    runner.name,
  );
  await tell(tx, { projectId, cardId: null, subject: `checkout:${runner.id}` }, concerns);
}
