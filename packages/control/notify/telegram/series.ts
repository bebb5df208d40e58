/**
 * Makes a chat show a post, in one message or several. With several, each is noted as it goes out, so that an attempt
 * after a 429 or a restart carries on where the last one stopped.
 */
import type { InlineKeyboardMarkup } from 'grammy/types';
import { hashSecret } from '../../access/secrets.ts';
import type { Store } from '../../store.ts';
import type { Parcel } from '../carrier.ts';
import { AS_HTML, type Bot, forGrammy } from './client.ts';
import { writeMessages } from './html.ts';
import type { Address } from './places.ts';
import { keyboardOf, receiptPrefix } from './receipts.ts';
import { troubleOf } from './trouble.ts';

type Destination = Address & { bot: Bot; signal: AbortSignal };
type Part = { html: string; keyboard: InlineKeyboardMarkup };
/** `receipt` is null until a first message is out. */
type Shown = { receipt: string | null; messageIds: number[]; hashes: string[] };

async function send({ bot, chatId, topicId, signal }: Destination, part: Part, silent: boolean): Promise<number> {
  const options = {
    ...AS_HTML,
    message_thread_id: topicId ?? undefined,
    reply_markup: part.keyboard.inline_keyboard.length > 0 ? part.keyboard : undefined,
    disable_notification: silent,
  };
  return (await bot.api.sendMessage(chatId, part.html, options, forGrammy(signal))).message_id;
}

/** False if the message is gone. */
async function change(call: Promise<unknown>): Promise<boolean> {
  try {
    await call;
    return true;
  } catch (error) {
    const { kind } = troubleOf(error);
    if (kind !== 'unchanged' && kind !== 'gone') throw error;
    return kind === 'unchanged';
  }
}

const edit = ({ bot, chatId, signal }: Destination, id: number, { html, keyboard }: Part): Promise<boolean> =>
  change(bot.api.editMessageText(chatId, id, html, { ...AS_HTML, reply_markup: keyboard }, forGrammy(signal)));

/** Telegram lets a bot delete a message for two days, and edit it for ever. */
async function withdraw(to: Destination, id: number): Promise<void> {
  if (await change(to.bot.api.deleteMessage(to.chatId, id, forGrammy(to.signal)))) return;
  await edit(to, id, { html: '…', keyboard: { inline_keyboard: [] } });
}

/** What the chat has of this post already. A receipt from another bot, or from before a migration, names nothing. */
async function shownOf(store: Store, prefix: string, { postId, replaces }: Parcel): Promise<Shown> {
  const split = await store.telegramSplit.findFirst({
    where: { receipt: { startsWith: prefix }, OR: [{ unfinished: postId }, { receipt: replaces ?? '' }] },
    select: { receipt: true, messageIds: true, hashes: true },
  });
  if (split) return split;
  if (!replaces?.startsWith(prefix)) return { receipt: null, messageIds: [], hashes: [] };
  return { receipt: replaces, messageIds: [Number(replaces.slice(prefix.length))], hashes: [] };
}

/** Returns the receipt, and throws what Telegram refuses. Only the first message of a new post can make a sound. */
export async function showPost(store: Store, to: Destination, parcel: Parcel): Promise<string> {
  const { postId, message, replaces } = parcel;
  const prefix = receiptPrefix(to.bot.id, to.chatId);
  const parts = writeMessages(message.lines, message.excerpt).map((html, index, all) => ({
    html,
    keyboard: keyboardOf(postId, index === all.length - 1 ? message.buttons : []),
  }));
  const { receipt: known, messageIds, hashes } = await shownOf(store, prefix, parcel);
  const isSplit = parts.length > 1 || hashes.length > 0;
  let receipt = known ?? '';

  async function note(unfinished: string | null): Promise<void> {
    const progress = { unfinished, messageIds, hashes };
    if (!isSplit) return;
    await store.telegramSplit.upsert({ where: { receipt }, create: { receipt, ...progress }, update: progress });
  }

  for (const [index, part] of parts.entries()) {
    const hash = hashSecret(JSON.stringify(part));
    if (hashes[index] === hash) continue;
    const id = messageIds[index];
    if (id === undefined || !(await edit(to, id, part))) {
      messageIds[index] = await send(to, part, message.silent || replaces !== null || receipt !== '');
      // A split post keeps its name when its first message is replaced: its row says where that is now.
      if (receipt === '' || !isSplit) receipt = `${prefix}${messageIds[index]}`;
    }
    hashes[index] = hash;
    await note(postId);
  }
  for (const id of messageIds.splice(parts.length)) await withdraw(to, id);
  hashes.splice(parts.length);
  await note(null);
  return receipt;
}
