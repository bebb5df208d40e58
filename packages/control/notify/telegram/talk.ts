/** Which messages are talk, and with which world. */
import type { Prisma } from '@steward/db';
import type { Caller } from '../../access/caller.ts';
import { isForConversation } from '../../chat/commands.ts';
import type { Control } from '../../control.ts';
import { say } from '../../conversations/utterances.ts';
import { type World, worldsAmong } from '../../conversations/worlds.ts';
import { Refusal } from '../../refusal.ts';
import type { Store } from '../../store.ts';
import type { Line } from '../message.ts';
import { type Bot, forGrammy } from './client.ts';
import type { Heard, Said } from './heard.ts';
import { channelsAt, inChat, isGroup, TELEGRAM } from './places.ts';
import { receiptPrefix } from './receipts.ts';

const ASK_MS = 5000;

type Talk = Extract<Said, { text: string }>;

const operatedBy = (telegramId: number): Prisma.ProjectWhereInput => ({
  members: {
    some: { role: { not: 'viewer' }, user: { channels: { some: { ...TELEGRAM, place: `${telegramId}` } } } },
  },
});

/** In a group, those that post to this topic, or else to any. In a person's own chat, those that they operate. */
export async function worldsAt(store: Store, said: Said): Promise<World[]> {
  if (!isGroup(said)) return worldsAmong(store, operatedBy(said.fromId));
  const all = await worldsAmong(store, { channels: { some: inChat(said.chatId) } });
  if (all.length < 2) return all;
  const channels = await channelsAt(store, said);
  const nearest = all.filter(({ id }) => channels.some(({ projectId }) => projectId === id));
  return nearest.length > 0 ? nearest : all;
}

/** What is said in a group, other than to the bot, is Steward's business only from an operator of its world. */
export async function isChatter(store: Store, heard: Heard): Promise<boolean> {
  if ((heard.kind !== 'text' && heard.kind !== 'other') || !isGroup(heard)) return false;
  const ids = (await worldsAt(store, heard)).map(({ id }) => id);
  return (
    ids.length === 0 || (await store.project.count({ where: { id: { in: ids }, ...operatedBy(heard.fromId) } })) === 0
  );
}

/** A reply is talk only if it is known to be to a conversation's own message, so no answer to a question can be. */
export async function talkIn(store: Store, bot: Bot, heard: Heard): Promise<Talk | null> {
  if (heard.kind === 'text' || (heard.kind === 'command' && isForConversation(heard.text))) return heard;
  if (heard.kind !== 'reply') return null;
  const receipts = { has: `${receiptPrefix(bot.id, heard.chatId)}${heard.repliesTo}` };
  const where = { conversation: { chatId: heard.chatId }, receipts };
  return (await store.conversationReply.count({ where })) > 0 ? heard : null;
}

/** False if there is no world here to hear it. */
export async function talk(control: Control, caller: Caller, bot: Bot, said: Talk): Promise<boolean> {
  const worlds = await worldsAt(control.prisma, said);
  const [world, another] = worlds;
  if (another) {
    const names = worlds.map(({ name }) => name).join(', ');
    const next = `Talk in a group${isGroup(said) ? ' or topic' : ''} that is linked to only one.`;
    throw new Refusal('CONFLICT', `Several worlds could be meant here (${names}), so none has heard this. ${next}`);
  }
  if (world)
    await say(control, caller, world, { ...said, key: `${receiptPrefix(bot.id, said.chatId)}${said.messageId}` });
  return world !== undefined;
}

/** Telegram gives no sign of what privacy mode keeps from a bot, so it has to be asked. */
export async function warnOfPrivacy({ prisma }: Control, { api, username }: Bot, said: Said): Promise<Line[]> {
  if (!isGroup(said) || (await worldsAt(prisma, said)).length === 0) return [];
  const soon = forGrammy(AbortSignal.timeout(ASK_MS));
  const me = await api.getMe(soon).catch(() => null);
  if (!me || me.can_read_all_group_messages) return [];
  const member = await api.getChatMember(said.chatId, me.id, soon).catch(() => null);
  if (member?.status === 'administrator') return [];
  const remedy = 'make it an administrator here, or turn that off with /setprivacy at @BotFather and add it again';
  return [
    [],
    [`@${username} is in privacy mode, so it hears only commands and replies. To talk to the world, ${remedy}.`],
  ];
}
