/** What goes into the outbox. A post is written in the transaction that learns of its news, so none is lost. */
import { seconds } from '@steward/core';
import { newId } from '../ids.ts';
import { announce, type Change } from '../live/changes.ts';
import type { Store } from '../store.ts';
import type { Message } from './message.ts';
import { recipientsOf } from './recipients.ts';

/** Longer than the gap between two edits, which is kept. */
const SOON_MS = seconds(10);
/** It is addressed to no person, so no browser hears of it. */
const WAKE = { topic: 'channels', projectId: null, userId: 'the outbox' } satisfies Change;

export const wakeOutbox = (store: Store): Promise<void> => announce(store, WAKE);
export const wakesOutbox = ({ topic, userId }: Change): boolean => topic === 'hello' || userId === WAKE.userId;

type Fixed = {
  key: string;
  channelIds: string[];
  message: Message;
  /** The projects that it tells of. It is dropped if its reader leaves one of them while it waits. */
  projectIds?: string[];
};

/** Once per key and channel. */
export async function postOnce(tx: Store, { channelIds, ...post }: Fixed): Promise<void> {
  const data = channelIds.map((channelId) => ({ ...post, id: newId(), channelId, notBefore: new Date() }));
  if ((await tx.post.createMany({ data, skipDuplicates: true })).count > 0) await wakeOutbox(tx);
}

/** Gives a post to each channel that hears of the project and has none yet. */
export async function postNotification(tx: Store, notificationId: bigint, projectId: string): Promise<void> {
  const post = { key: `notification:${notificationId}`, notificationId, notBefore: new Date() };
  const data = (await recipientsOf(tx, [projectId])).map(({ channelId }) => ({ ...post, id: newId(), channelId }));
  if (data.length > 0) await tx.post.createMany({ data, skipDuplicates: true });
}

/** Has their messages worded again. One that comes out the same is left alone. */
export async function refreshPosts(store: Store, notificationIds: bigint[]): Promise<void> {
  const { count } = await store.post.updateMany({
    where: { notificationId: { in: notificationIds } },
    data: { pending: true, changes: { increment: 1 } },
  });
  if (count > 0) await wakeOutbox(store);
}

/** News that is back, and has no message of its own yet, is due from now: it is no part of an older backlog. */
export async function renewPosts(store: Store, notificationIds: bigint[]): Promise<void> {
  await store.post.updateMany({
    where: { notificationId: { in: notificationIds }, receipt: null, isReminder: false },
    data: { notBefore: new Date() },
  });
}

/** A follow-up that was put off for minutes may now have an ending to tell, which does not wait. */
export async function hastenPosts(store: Store, notificationIds: bigint[]): Promise<void> {
  const soon = new Date(Date.now() + SOON_MS);
  await store.post.updateMany({
    where: { notificationId: { in: notificationIds }, receipt: { not: null }, notBefore: { gt: soon } },
    data: { notBefore: new Date() },
  });
}
