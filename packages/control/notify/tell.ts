/** Notifications follow the facts: a concern is told once, in the transaction that learns of it, and settles when it goes. */
import { checkoutRecord, incidentRecord } from '@steward/protocol';
import { loadCards } from '../cards/card.ts';
import type { RunnerRef } from '../link/runners.ts';
import { announce } from '../live/changes.ts';
import { lockCauses, type Store } from '../store.ts';
import { type Cause, mayJoin } from './causes.ts';
import { type Concern, concernsOfCheckout } from './concerns.ts';
import { WEB } from './web/inbox.ts';

export type About = { projectId: string; cardId: string | null; incidentId?: string; subject: string };

/** The id of the live notification for a cause, if it takes another concern. */
async function join(tx: Store, cause: Cause, now: Date): Promise<bigint | null> {
  await lockCauses(tx);
  const latest = await tx.notification.findFirst({
    where: { cause: cause.name, scope: cause.scope },
    include: { concerns: { where: { settled: false }, select: { incident: { select: { record: true } } } } },
    orderBy: { id: 'desc' },
  });
  if (!latest) return null;
  const members = latest.concerns.flatMap(({ incident }) => (incident ? [incidentRecord.parse(incident.record)] : []));
  if (!mayJoin(cause, latest.joinedAt.getTime(), members, now.getTime())) return null;
  await tx.notification.updateMany({ where: { id: latest.id }, data: { joinedAt: now } });
  return latest.id;
}

async function notifyMembers(tx: Store, about: About, { key, text, cause }: Concern): Promise<void> {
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
}

/** `concerns` are all that the subject has now. */
export async function tell(tx: Store, about: About, concerns: Concern[]): Promise<void> {
  const { projectId, subject } = about;
  const told = await tx.concern.findMany({ where: { projectId, subject } });
  const outdated = told.filter(({ key, settled }) => settled === concerns.some((concern) => concern.key === key));
  const untold = concerns.filter((concern) => !concern.quiet && !told.some(({ key }) => key === concern.key));
  // In this order, so that an incident whose reason changes within one cause stays in its notification.
  for (const concern of untold) await notifyMembers(tx, about, concern);
  for (const { id, settled } of outdated) await tx.concern.update({ where: { id }, data: { settled: !settled } });
  if (outdated.length + untold.length > 0) await announce(tx, { topic: 'notifications', projectId });
}

export async function tellOfHindrances(tx: Store, runner: RunnerRef, projectId: string): Promise<void> {
  const here = { projectId, runnerId: runner.id };
  const { record } = await tx.checkout.findUniqueOrThrow({ where: { projectId_runnerId: here } });
  const checkout = checkoutRecord.parse(record);
  const queued = checkout.hindrances.length > 0 ? await loadCards(tx, { ...here, status: 'queued' }) : [];
  const concerns = concernsOfCheckout(
    checkout,
    queued.map(({ agent }) => agent),
    runner.name,
  );
  await tell(tx, { projectId, cardId: null, subject: `checkout:${runner.id}` }, concerns);
}
