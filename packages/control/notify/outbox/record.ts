/** Marking, after sending. Each write stands alone, and the post's comes first, so a crash repeats as little as it can. */
import type { Instant } from '@steward/core';
import type { Channel, Post } from '@steward/db';
import type { Store } from '../../store.ts';
import { announceChannel } from '../channels.ts';
import type { Sending } from './next.ts';
import { afterSetback, type Pace, type Setback } from './pace.ts';

/** One that changed while it was being looked at stays pending. */
export async function markCurrent(store: Store, { id, changes }: Post): Promise<void> {
  await store.post.updateMany({ where: { id, changes }, data: { pending: false } });
}

/** One that changed while it was being looked at is looked at again. */
export async function postpone(store: Store, { id, changes }: Post, until: Instant): Promise<void> {
  await store.post.updateMany({ where: { id, changes }, data: { notBefore: new Date(until) } });
}

export async function markCarried(
  store: Store,
  channel: Channel,
  { post, parcel, showing, folded }: Sending,
  receipt: string,
  pace: Pace,
): Promise<void> {
  const carriedAt = new Date();
  const after = (ms: number): Date => new Date(carriedAt.getTime() + ms);
  const own = folded.length > 0 ? {} : { ...showing, receipt, notBefore: after(pace.editGapMs) };
  for (const each of folded.length > 0 ? folded : [post]) {
    await store.post.updateMany({ where: { id: each.id }, data: { ...own, carriedAt, refused: false } });
    await markCurrent(store, each);
  }
  await store.channel.updateMany({
    where: { id: channel.id },
    data: {
      ...{ problem: null, failingSince: null, setbacks: 0, carriedAt },
      restsUntil: after(pace.gapMs(channel)),
      soundedAt: parcel.message.silent ? undefined : carriedAt,
    },
  });
  if (channel.problem !== null) await announceChannel(store, channel);
}

/** So that it holds up nothing behind it. Mending its channel brings it back. */
export async function setAside(store: Store, posts: Post[]): Promise<void> {
  for (const { id } of posts) await store.post.updateMany({ where: { id }, data: { pending: false, refused: true } });
}

/** `channel` is as it was before the attempt. If it was mended since, the attempt says nothing about it. */
export async function markSetback(store: Store, channel: Channel, setback: Setback, pace: Pace): Promise<void> {
  const { id, mendings, failingSince } = channel;
  const setbacks = channel.setbacks + 1;
  const { restMs, problem } = afterSetback(setback, setbacks, pace);
  await store.channel.updateMany({
    where: { id, mendings },
    data: {
      ...{ setbacks, problem: problem ?? undefined, failingSince: failingSince ?? new Date() },
      restsUntil: new Date(Date.now() + Math.max(restMs, pace.gapMs(channel))),
    },
  });
  if (problem !== null && problem !== channel.problem) await announceChannel(store, channel);
}
