/** What the bot says back. An answer is stored, then sent, then deleted, and a chat's answers keep their order. */
import type { TelegramAnswer } from '@steward/db';
import type { Control } from '../../control.ts';
import { announce, type Change } from '../../live/changes.ts';
import type { Store } from '../../store.ts';
import type { Line } from '../message.ts';
import { AS_HTML, type Bot, forGrammy } from './client.ts';
import { writeMessages } from './html.ts';
import { type Address, followGroup } from './places.ts';
import { receiptPrefix } from './receipts.ts';
import { pauseAfter, type Trouble, troubleOf } from './trouble.ts';

const CHATS_AT_ONCE = 10;
/** After any other, the chat will never take it. */
const PASSING: Trouble['kind'][] = ['wait', 'down', 'token'];

/** Telegram allows a group a third of the messages that it allows a person. */
const GROUP_GAPS = 3;
const WAKE = { topic: 'channels', projectId: null, userId: 'the bot' } satisfies Change;

export const wakeBot = (store: Store): Promise<void> => announce(store, WAKE);
export const wakesBot = ({ topic, userId }: Change): boolean => topic === 'hello' || userId === WAKE.userId;

/** `replyId` names the conversation's reply that it is. */
type Answer = { lines: Line[]; excerpt?: string; repliesTo?: number | null; replyId?: string };

export async function queueAnswer(tx: Store, { chatId, topicId }: Address, answer: Answer): Promise<void> {
  const { lines, excerpt, repliesTo, replyId } = answer;
  const [appUrl] = lines.flat().flatMap((span) => (typeof span !== 'string' && span.app) || []);
  const shared = { chatId, topicId, repliesTo, replyId, appUrl, dueAt: new Date() };
  await tx.telegramAnswer.createMany({ data: writeMessages(lines, excerpt).map((html) => ({ ...shared, html })) });
}

/** Returns the message's id. */
async function send({ api }: Bot, answer: TelegramAnswer, signal: AbortSignal): Promise<number> {
  const { chatId, topicId, repliesTo, html, appUrl: url } = answer;
  const options = {
    ...AS_HTML,
    message_thread_id: topicId ?? undefined,
    reply_parameters: repliesTo ? { message_id: repliesTo, allow_sending_without_reply: true } : undefined,
    reply_markup: url ? { inline_keyboard: [[{ text: 'Open the board', web_app: { url } }]] } : undefined,
  };
  return (await api.sendMessage(Number(chatId), html, options, forGrammy(signal))).message_id;
}

/** Returns a step that sends each chat's oldest answer that is due, and says how long it is until the next. */
export function answererFor(
  control: Control,
  bot: Bot,
  { retryMs, gapMs }: { retryMs: number; gapMs: number },
  signal: AbortSignal,
): () => Promise<number> {
  const { prisma, log } = control;
  /** Only a conversation is paced. Other answers come no faster than a person types. */
  const quietUntil = new Map<bigint, number>();
  const waitOf = ({ chatId, replyId, dueAt }: TelegramAnswer): number =>
    Math.max(dueAt.getTime(), (replyId && quietUntil.get(chatId)) || 0) - Date.now();

  async function sent({ id, chatId, replyId }: TelegramAnswer, messageId: number): Promise<void> {
    if (replyId) {
      quietUntil.set(chatId, Date.now() + gapMs * (chatId < 0 ? GROUP_GAPS : 1));
      const receipts = { push: `${receiptPrefix(bot.id, Number(chatId))}${messageId}` };
      await prisma.conversationReply.updateMany({ where: { id: replyId }, data: { receipts } });
    }
    await prisma.telegramAnswer.deleteMany({ where: { id } });
  }

  async function failed({ id, chatId, failures }: TelegramAnswer, trouble: Trouble): Promise<void> {
    if (trouble.kind === 'moved') return followGroup(control, Number(chatId), trouble.chatId);
    if (PASSING.includes(trouble.kind)) {
      const dueAt = new Date(Date.now() + pauseAfter(trouble, failures + 1, retryMs));
      await prisma.telegramAnswer.updateMany({ where: { id }, data: { dueAt, failures: failures + 1 } });
      return;
    }
    log.warn({ trouble }, 'Telegram would not take an answer');
    await prisma.telegramAnswer.deleteMany({ where: { id } });
  }

  async function attempt(answer: TelegramAnswer): Promise<void> {
    const outcome = await send(bot, answer, signal).catch(troubleOf);
    await (typeof outcome === 'number' ? sent(answer, outcome) : failed(answer, outcome));
  }

  return async () => {
    const oldest = await prisma.telegramAnswer.findMany({ distinct: ['chatId'], orderBy: { id: 'asc' } });
    const due = oldest.filter((answer) => waitOf(answer) <= 0).slice(0, CHATS_AT_ONCE);
    await Promise.all(due.map(attempt));
    return due.length > 0 ? 0 : Math.min(...oldest.map(waitOf));
  };
}
