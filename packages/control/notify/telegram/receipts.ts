/** How a message and its buttons are named, so that an edit, a reply or a press finds its post. */
import type { InlineKeyboardMarkup } from 'grammy/types';
import type { Store } from '../../store.ts';
import { BUTTON_WORDS, type Button } from '../message.ts';

/** A message's id means something only to one bot in one chat. */
export const receiptPrefix = (botId: string, chatId: number): string => `${botId}:${chatId}:`;

/** The receipt of the post that this message is, or is a part of. */
export async function receiptOf(store: Store, prefix: string, messageId: number): Promise<string> {
  const where = { receipt: { startsWith: prefix }, messageIds: { has: messageId } };
  return (await store.telegramSplit.findFirst({ where }))?.receipt ?? `${prefix}${messageId}`;
}

/** More than two to a row are cut short on a phone. */
export function keyboardOf(postId: string, buttons: Button[]): InlineKeyboardMarkup {
  const keys = buttons.map((button) => ({ text: BUTTON_WORDS[button], callback_data: `${button}:${postId}` }));
  return { inline_keyboard: keys.flatMap((_, index) => (index % 2 === 0 ? [keys.slice(index, index + 2)] : [])) };
}

const isButton = (name: string): name is Button => Object.hasOwn(BUTTON_WORDS, name);

export function readButton(data: string): { postId: string; button: Button } | null {
  const [, button = '', postId = ''] = /^(\w+):([\w-]+)$/.exec(data) ?? [];
  return isButton(button) ? { postId, button } : null;
}
