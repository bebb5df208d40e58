/** Steward's one bot, which its owner sets up. */
import { seconds } from '@steward/core';
import type { TelegramBot } from '@steward/db';
import type { TelegramView } from '@steward/protocol';
import type { Caller } from '../../access/caller.ts';
import { seal } from '../../access/sealed.ts';
import type { Control } from '../../control.ts';
import { announce } from '../../live/changes.ts';
import { Refusal } from '../../refusal.ts';
import { iso, isoOrNull, type Store, transact } from '../../store.ts';
import { mendChannels } from '../channels.ts';
import { apiFor, forGrammy, openBot } from './client.ts';
import { flagChannels, TELEGRAM } from './places.ts';
import { describeAbsence, describeBotTrouble, TOKEN_UNREADABLE, troubleOf } from './trouble.ts';

/** How long a bot may go without a worker, as it does through a restart, before that is a problem. */
const UNHELD_MS = seconds(30);
const PROBE_MS = seconds(5);
const NOT_POLLED = 'No worker is reading the bot’s messages, so commands and buttons wait. Restart Steward.';

export const announceBot = (store: Store): Promise<void> => announce(store, { topic: 'channels', projectId: null });

function requireOwner({ isOwner }: Caller): void {
  if (!isOwner) throw new Refusal('FORBIDDEN', 'Only the owner of this Steward can change its Telegram bot. Ask them.');
}

function healthOf(control: Control, bot: TelegramBot): Pick<TelegramBot, 'problem' | 'failingSince'> {
  if (!openBot(control, bot)) return { problem: TOKEN_UNREADABLE, failingSince: null };
  if (Date.now() - bot.heldUntil.getTime() > UNHELD_MS) return { problem: NOT_POLLED, failingSince: bot.heldUntil };
  return bot;
}

/** Asks Telegram now. Null if it is reachable and being polled, or if there is no bot. */
export async function botProblem(control: Control): Promise<string | null> {
  const bot = await control.prisma.telegramBot.findFirst();
  if (!bot) return null;
  try {
    await openBot(control, bot)?.api.getMe(forGrammy(AbortSignal.timeout(PROBE_MS)));
    return healthOf(control, bot).problem;
  } catch (error) {
    return describeBotTrouble(troubleOf(error));
  }
}

export async function getTelegram(control: Control, { id: userId }: Caller): Promise<TelegramView> {
  const { prisma } = control;
  const bot = await prisma.telegramBot.findFirst();
  const chat = await prisma.channel.findFirst({ where: { ...TELEGRAM, userId } });
  const codes = await prisma.linkCode.findMany({ where: { userId, expiresAt: { gt: new Date() } } });
  const { problem = null, failingSince = null } = bot ? healthOf(control, bot) : {};
  return {
    bot: bot && { username: bot.username, problem, failingSince: isoOrNull(failingSince) },
    chat: chat && { channelId: chat.id, name: chat.name, problem: chat.problem },
    openLinks: codes.map(({ projectId, expiresAt }) => ({ projectId, expiresAt: iso(expiresAt) })),
  };
}

async function identify(control: Control, token: string): Promise<{ botId: string; username: string }> {
  try {
    const { id, username } = await apiFor(control, token).getMe();
    return { botId: String(id), username };
  } catch (error) {
    if (troubleOf(error).kind === 'token') {
      throw new Refusal('BAD_REQUEST', 'Telegram does not know this token. Copy it again from @BotFather.');
    }
    throw new Refusal('SERVICE_UNAVAILABLE', 'Telegram did not answer, so nothing was saved. Try again in a moment.');
  }
}

/** What was meant for one bot means nothing to the next. */
async function forgetConversations(tx: Store): Promise<void> {
  await tx.linkCode.deleteMany();
  await tx.telegramUpdate.deleteMany();
  await tx.telegramAnswer.deleteMany();
  await tx.telegramSplit.deleteMany();
}

/** Chats stay linked. A different bot may write in one only once it has been let in, and until then messages wait. */
export async function setBot(control: Control, caller: Caller, { token }: { token: string }): Promise<TelegramView> {
  requireOwner(caller);
  const { botId, username } = await identify(control, token);
  const bot = { botId, username, sealedToken: seal(control.secret, token), problem: null, failingSince: null };
  await transact(control.prisma, async (tx) => {
    const before = await tx.telegramBot.findFirst();
    await tx.telegramBot.upsert({ where: { id: 1 }, create: { ...bot, heldUntil: new Date() }, update: bot });
    await mendChannels(tx, TELEGRAM);
    await announceBot(tx);
    if (before?.botId === botId) return;
    await forgetConversations(tx);
    await flagChannels(tx, { ...TELEGRAM, projectId: null }, describeAbsence(username, 'chat'));
    await flagChannels(tx, { ...TELEGRAM, userId: null }, describeAbsence(username, 'group'));
  });
  return getTelegram(control, caller);
}

/** Every chat and group is unlinked with it. */
export async function removeBot({ prisma }: Control, caller: Caller): Promise<void> {
  requireOwner(caller);
  await transact(prisma, async (tx) => {
    await tx.telegramBot.deleteMany();
    await tx.channel.deleteMany({ where: TELEGRAM });
    await forgetConversations(tx);
    await announceBot(tx);
  });
}
