/** What the bot says back. An answer is stored, then sent, then deleted, and a chat's answers keep their order. */
import type { TelegramAnswer } from '@steward/db';
import type { Control } from '../../control.ts';
import type { Store } from '../../store.ts';
import type { Line } from '../message.ts';
import { AS_HTML, type Bot, forGrammy } from './client.ts';
import { writeMessages } from './html.ts';
import { type Address, followGroup } from './places.ts';
import { pauseAfter, type Trouble, troubleOf } from './trouble.ts';

const CHATS_AT_ONCE = 10;
/** After any other, the chat will never take it. */
const PASSING: Trouble['kind'][] = ['wait', 'down', 'token'];

export async function queueAnswer(tx: Store, to: Address, repliesTo: number | null, lines: Line[]): Promise<void> {
  const { chatId, topicId } = to;
  await tx.telegramAnswer.createMany({
    data: writeMessages(lines).map((html) => ({ chatId, topicId, repliesTo, html, dueAt: new Date() })),
  });
}

function send(
  { api }: Bot,
  { chatId, topicId, repliesTo, html }: TelegramAnswer,
  signal: AbortSignal,
): Promise<unknown> {
  const options = {
    ...AS_HTML,
    message_thread_id: topicId ?? undefined,
    reply_parameters: repliesTo ? { message_id: repliesTo, allow_sending_without_reply: true } : undefined,
  };
  return api.sendMessage(Number(chatId), html, options, forGrammy(signal));
}

/** Sends each chat's oldest answer that is due, and returns how long it is until the next. */
export async function sendAnswers(control: Control, bot: Bot, retryMs: number, signal: AbortSignal): Promise<number> {
  const { prisma, log } = control;

  async function settle({ id, chatId, failures }: TelegramAnswer, trouble: Trouble | null): Promise<void> {
    if (trouble?.kind === 'moved') return followGroup(control, Number(chatId), trouble.chatId);
    if (trouble && PASSING.includes(trouble.kind)) {
      const dueAt = new Date(Date.now() + pauseAfter(trouble, failures + 1, retryMs));
      await prisma.telegramAnswer.updateMany({ where: { id }, data: { dueAt, failures: failures + 1 } });
      return;
    }
    if (trouble) log.warn({ trouble }, 'Telegram would not take an answer');
    await prisma.telegramAnswer.deleteMany({ where: { id } });
  }

  const oldest = await prisma.telegramAnswer.findMany({ distinct: ['chatId'], orderBy: { id: 'asc' } });
  const due = oldest.filter(({ dueAt }) => dueAt.getTime() <= Date.now()).slice(0, CHATS_AT_ONCE);
  await Promise.all(
    due.map(async (answer) => settle(answer, await send(bot, answer, signal).then(() => null, troubleOf))),
  );
  return Math.min(...oldest.map(({ dueAt }) => dueAt.getTime() - Date.now()));
}
