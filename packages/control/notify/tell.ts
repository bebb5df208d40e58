/** Notifications follow the facts: a concern is told once, in the transaction that learns of it, and settles when it goes. */
import { checkoutRecord } from '@steward/protocol';
import { announce } from '../live/changes.ts';
import type { Store } from '../store.ts';
import { type Concern, concernsOfCheckout } from './concerns.ts';
import { WEB } from './web/inbox.ts';

/** The runner whose report is being applied. */
export type Reporter = { id: string; name: string };
type About = { projectId: string; cardId: string | null; subject: string };

async function notifyMembers(tx: Store, about: About, concern: Concern): Promise<void> {
  const at = new Date();
  const members = await tx.member.findMany({ where: { projectId: about.projectId } });
  // On the web, a row that is written is sent.
  const deliveries = members.map(({ userId }) => ({ userId, channel: WEB, sentAt: at }));
  await tx.notification.create({
    data: { ...about, ...concern, at, deliveries: { createMany: { data: deliveries } } },
  });
}

/** `concerns` are all that the subject has now. With `quietly`, one that was not told before is not told yet. */
export async function tell(tx: Store, about: About, concerns: Concern[], { quietly = false } = {}): Promise<void> {
  const { projectId, subject } = about;
  const told = await tx.notification.findMany({ where: { projectId, subject } });
  const outdated = told.filter(({ key, settled }) => settled === concerns.some((concern) => concern.key === key));
  const untold = quietly ? [] : concerns.filter((concern) => !told.some(({ key }) => key === concern.key));
  for (const { id, settled } of outdated) await tx.notification.update({ where: { id }, data: { settled: !settled } });
  for (const concern of untold) await notifyMembers(tx, about, concern);
  if (outdated.length + untold.length > 0) await announce(tx, { topic: 'notifications', projectId });
}

/** A hindrance is no news until a card is queued behind it. */
export async function tellOfHindrance(tx: Store, runner: Reporter, projectId: string): Promise<void> {
  const here = { projectId, runnerId: runner.id };
  const { record } = await tx.checkout.findUniqueOrThrow({ where: { projectId_runnerId: here } });
  const concerns = concernsOfCheckout(checkoutRecord.parse(record), runner.name);
  const queued = await tx.card.count({ where: { ...here, status: 'queued' } });
  await tell(tx, { projectId, cardId: null, subject: `checkout:${runner.id}` }, concerns, { quietly: queued === 0 });
}
