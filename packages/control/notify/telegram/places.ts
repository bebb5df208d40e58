/** Where a Telegram channel is. A person's chat has their own Telegram id, so their channel also says who they are. */
import type { Channel, Prisma } from '@steward/db';
import { z } from 'zod';
import { type Caller, callerInChat } from '../../access/caller.ts';
import type { Control } from '../../control.ts';
import { type Store, transact } from '../../store.ts';
import { announceChannel, mendChannels } from '../channels.ts';

export const TELEGRAM = { kind: 'telegram' } as const;

/** `topicId` is null outside a forum, and in its General topic. */
export const address = z.object({ chatId: z.number(), topicId: z.number().nullable() });
export type Address = z.infer<typeof address>;

export const placeOf = ({ chatId, topicId }: Address): string => (topicId ? `${chatId}/${topicId}` : `${chatId}`);

/** The chat's channels, in whichever topic. */
export const inChat = (chatId: number): Prisma.ChannelWhereInput => ({
  ...TELEGRAM,
  OR: [{ place: `${chatId}` }, { place: { startsWith: `${chatId}/` } }],
});

export const isGroup = ({ chatId }: Pick<Address, 'chatId'>): boolean => chatId < 0;

export const ownChannelOf = (store: Store, telegramId: number): Promise<Channel | null> =>
  store.channel.findFirst({ where: { ...TELEGRAM, place: `${telegramId}`, userId: { not: null } } });

export async function callerOf(control: Control, telegramId: number): Promise<Caller | null> {
  const channel = await ownChannelOf(control.prisma, telegramId);
  return channel && callerInChat(control, channel.id);
}

/** A topic's own channels. Where it has none, the whole group's. */
export async function channelsAt(store: Store, at: Address): Promise<Channel[]> {
  const all = await store.channel.findMany({ where: inChat(at.chatId) });
  const own = all.filter(({ place }) => place === placeOf(at));
  return own.length > 0 ? own : all;
}

/** Shows a problem before a message has to fail for it. */
export async function flagChannels(store: Store, where: Prisma.ChannelWhereInput, problem: string): Promise<void> {
  await store.channel.updateMany({
    where: { AND: [where, { failingSince: null }] },
    data: { failingSince: new Date() },
  });
  for (const channel of await store.channel.updateManyAndReturn({ where, data: { problem } })) {
    await announceChannel(store, channel);
  }
}

/** A group that becomes a supergroup gets a new id. Until then it can have had no topics. */
export function followGroup({ prisma }: Control, from: number, to: number): Promise<void> {
  return transact(prisma, async (tx) => {
    const [left, arrived] = [from, to].map((chatId) => ({ ...TELEGRAM, place: `${chatId}` }));
    await tx.channel.deleteMany({ where: { ...left, project: { channels: { some: arrived } } } });
    await tx.channel.updateMany({ where: left, data: { ...arrived, address: { chatId: to, topicId: null } } });
    await tx.telegramAnswer.updateMany({ where: { chatId: from }, data: { chatId: to, repliesTo: null } });
    await tx.conversation.updateMany({ where: { chatId: from }, data: { chatId: to } });
    await mendChannels(tx, { ...arrived, problem: { not: null } });
  });
}
