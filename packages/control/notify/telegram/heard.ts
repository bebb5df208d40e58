/** Which of Telegram's updates are meant for Steward, and the little of each that is stored. */
import { LIMITS } from '@steward/core';
import type { CallbackQuery, ChatMemberUpdated, Message, Update } from 'grammy/types';
import { hashSecret } from '../../access/secrets.ts';
import type { Address } from './places.ts';

type From = Address & { fromId: number; messageId: number };

/** `name` is the chat's or the topic's. A reply in a topic does not have it. */
export type Said = From & { name?: string } & (
    | { kind: 'command'; text: string }
    | { kind: 'code'; hash: string; name: string }
    | { kind: 'reply'; text: string; repliesTo: number }
    | { kind: 'text'; text: string }
    | { kind: 'other' }
  );
export type Pressed = From & { kind: 'press'; queryId: string; data: string };
export type Heard =
  Said | Pressed | { kind: 'standing'; chatId: number; isIn: boolean } | { kind: 'moved'; chatId: number; to: number };

/** `commands` are the names that the bot knows. */
export type Listener = { id: string; username: string; commands: string[] };

export const UPDATE_KINDS = ['message', 'callback_query', 'my_chat_member'] as const;

const GENERAL_TOPIC = 1;
/** What a person might expect a conversation to take in. */
const ATTACHMENTS = ['photo', 'document', 'voice', 'audio', 'video', 'video_note', 'forward_origin'] as const;
const COMMAND = /^\/(\w+)(?:@(\w+))?(\s.*)?$/s;

const storable = (text: string): string => text.replace(/[\0\p{Surrogate}]/gu, '');

/** Outside a forum, a thread's id is only that of a message with replies. */
function addressOf({ chat, is_topic_message, message_thread_id: thread }: Message): Address {
  return { chatId: chat.id, topicId: is_topic_message && thread && thread !== GENERAL_TOPIC ? thread : null };
}

function nameOf(message: Message): string {
  const { chat, from, reply_to_message: opening } = message;
  const { topicId } = addressOf(message);
  const topic = topicId ? ` › ${opening?.forum_topic_created?.name ?? `topic ${topicId}`}` : '';
  const name = chat.title ? chat.title + topic : from?.username ? `@${from.username}` : from?.first_name;
  return storable((name ?? 'Telegram').slice(0, LIMITS.nameChars));
}

/** In a topic, a message that replies to nothing still names the topic's opening. */
function repliedTo({ reply_to_message: earlier }: Message, bot: Listener): number | null {
  return earlier && !earlier.forum_topic_created && String(earlier.from?.id) === bot.id ? earlier.message_id : null;
}

function hearMessage(message: Message, bot: Listener): Heard | null {
  const { chat, from, migrate_to_chat_id: to, migrate_from_chat_id: before } = message;
  if (to || before) return { kind: 'moved', chatId: before ?? chat.id, to: to ?? chat.id };
  // An anonymous administrator writes as the group, and could be anyone.
  if (!from || from.is_bot || message.sender_chat) return null;
  const at = addressOf(message);
  const isNamed = !at.topicId || message.reply_to_message?.forum_topic_created;
  const source = { ...at, fromId: from.id, messageId: message.message_id, name: isNamed ? nameOf(message) : undefined };
  const isMeant = chat.type === 'private' ? !message.pinned_message : ATTACHMENTS.some((field) => field in message);
  const other = isMeant ? ({ ...source, kind: 'other' } as const) : null;
  if (!message.text || message.forward_origin || message.via_bot) return other;

  const text = storable(message.text).trim();
  const repliesTo = repliedTo(message, bot);
  const [, word, addressee, rest = ''] = COMMAND.exec(text) ?? [];
  const name = word?.toLowerCase();
  // "/tmp is fine" answers a question.
  if (!name || (repliesTo && !addressee && !bot.commands.includes(name))) {
    return repliesTo ? { ...source, kind: 'reply', text, repliesTo } : { ...source, kind: 'text', text };
  }
  if (addressee && addressee.toLowerCase() !== bot.username.toLowerCase()) return other;
  if ((name === 'start' || name === 'link') && rest !== '') {
    return { ...source, kind: 'code', hash: hashSecret(rest.trim()), name: nameOf(message) };
  }
  return { ...source, kind: 'command', text: `/${name}${rest}` };
}

function hearPress({ id, from, message, data = '' }: CallbackQuery): Heard | null {
  if (!message) return null;
  const source = { ...addressOf(message), fromId: from.id, messageId: message.message_id };
  return { ...source, kind: 'press', queryId: id, data: storable(data) };
}

function hearStanding({ chat, new_chat_member: { status } }: ChatMemberUpdated): Heard {
  return { kind: 'standing', chatId: chat.id, isIn: status !== 'kicked' && status !== 'left' };
}

/** Null for an edit, and whatever else is none of Steward's business. */
export function hear(
  { message, callback_query: press, my_chat_member: standing }: Update,
  bot: Listener,
): Heard | null {
  if (message) return hearMessage(message, bot);
  if (press) return hearPress(press);
  return standing ? hearStanding(standing) : null;
}

/** Ids start again at random after a quiet week, so one alone could be mistaken for a repeat. */
export function keyOf({ update_id: id, message, callback_query: press, my_chat_member: standing }: Update): string {
  return [id, (message ?? standing)?.chat.id, message?.message_id ?? press?.id ?? standing?.date].join(':');
}
