import type { Channel, Prisma } from '@steward/db';
import { newId } from '../ids.ts';
import { announce } from '../live/changes.ts';
import { Refusal } from '../refusal.ts';
import { lockProjects, type Store } from '../store.ts';
import { wakeOutbox } from './posts.ts';

const CHANNELS_PER_PROJECT = 20;

type Owner = { userId?: string | null; projectId?: string | null };
type Addition = Owner & {
  kind: string;
  name: string;
  address: Prisma.InputJsonValue;
  place: string;
  zone?: string | null;
};

export const announceChannel = (store: Store, { userId, projectId }: Owner): Promise<void> =>
  announce(store, { topic: 'channels', projectId: projectId ?? null, userId: userId ?? undefined });

/** Clears their problem, and has what waits for them tried at once. */
export async function mendChannels(store: Store, where: Prisma.ChannelWhereInput): Promise<void> {
  const mended = await store.channel.updateManyAndReturn({
    where,
    data: { problem: null, failingSince: null, setbacks: 0, restsUntil: null, mendings: { increment: 1 } },
  });
  await store.post.updateMany({
    where: { channelId: { in: mended.map(({ id }) => id) }, refused: true },
    data: { refused: false, pending: true },
  });
  for (const channel of mended) await announceChannel(store, channel);
  await wakeOutbox(store);
}

async function requireRoom(tx: Store, projectId: string): Promise<void> {
  if ((await tx.channel.count({ where: { projectId } })) < CHANNELS_PER_PROJECT) return;
  throw new Refusal('CONFLICT', `A project can have ${CHANNELS_PER_PROJECT} channels. Remove one first.`);
}

/** The same place for the same owner is mended, not doubled. A person has one channel of a kind, which moves. */
export async function addChannel(tx: Store, { userId = null, projectId = null, ...given }: Addition): Promise<Channel> {
  if (projectId) await lockProjects(tx, [projectId]);
  else await tx.$queryRaw`SELECT id FROM "User" WHERE id = ${userId} FOR NO KEY UPDATE`;
  const { kind, place } = given;
  const known = await tx.channel.findFirst({ where: projectId ? { kind, projectId, place } : { kind, userId } });
  if (!known) {
    if (projectId) await requireRoom(tx, projectId);
    await announceChannel(tx, { userId, projectId });
    return tx.channel.create({ data: { ...given, userId, projectId, id: newId() } });
  }

  const { id } = known;
  // A receipt means nothing in another place, where it could name a different message.
  if (known.place !== place) await tx.post.deleteMany({ where: { channelId: id, receipt: { not: null } } });
  await mendChannels(tx, { id });
  return tx.channel.update({ where: { id }, data: given });
}
