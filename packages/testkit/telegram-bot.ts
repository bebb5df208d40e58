/** One bot at the fake Telegram: its token, its chats, and the Bot API's methods. */
import { createHmac, randomBytes, randomInt } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { BotCommand, User } from 'grammy/types';
import { type BotMessage, type Chat, newGroup, Person, type Presses } from './telegram-chats.ts';
import { BotApiError, badRequest, isWebAddress, render } from './telegram-html.ts';
import { type PollRequest, Updates } from './telegram-updates.ts';

export type BotRequest = PollRequest & {
  chat_id?: number;
  message_id?: number;
  message_thread_id?: number;
  text?: string;
  parse_mode?: string;
  disable_notification?: boolean;
  reply_parameters?: { message_id: number };
  reply_markup?: {
    inline_keyboard: { text: string; callback_data?: string; url?: string; web_app?: { url: string } }[][];
  };
  callback_query_id?: string;
  commands?: BotCommand[];
};

/** It lets `after` calls through, then fails `times` calls. A 429 also holds for its `retryAfter` seconds. */
type Fault = { status: number; description?: string; retryAfter?: number; times?: number; after?: number };

const CALLBACK_BYTES = 64;
const ANSWER_CHARS = 200;

function contentOf({ text = '', parse_mode, reply_markup }: BotRequest) {
  const keys = reply_markup?.inline_keyboard.flat() ?? [];
  for (const { callback_data = '', url, web_app } of keys) {
    if (web_app && !web_app.url.startsWith('https://')) throw badRequest('Only HTTPS links are allowed');
    if (url && !isWebAddress(url)) throw badRequest(`inline keyboard button URL '${url}' is invalid: Wrong HTTP URL`);
    if (Buffer.byteLength(callback_data) > CALLBACK_BYTES) throw badRequest('BUTTON_DATA_INVALID');
  }
  const data = keys.map((key) => key.callback_data ?? key.web_app?.url ?? '');
  return { ...render(text, parse_mode), buttons: keys.map((key) => key.text), data };
}

const tooMany = (seconds: number): BotApiError =>
  new BotApiError(429, `Too Many Requests: retry after ${seconds}`, { retry_after: seconds });

export class FakeBot {
  token = '';
  menu: BotCommand[] = [];
  /** With it, a group in which the bot is no administrator passes on only commands, and replies to the bot. */
  privacy = false;
  /** Every call, with the status that it got. A poll is listed when it ends. */
  readonly calls: { method: string; status: number }[] = [];
  readonly me: User;
  readonly updates = new Updates();
  /** Clear it to let the unanswered presses expire. */
  readonly presses: Presses = new Map();
  readonly chats = new Map<number, Chat>();
  readonly #faults = new Map<string, Fault & { times: number; after: number }>();
  readonly #heldUntil = new Map<string, number>();

  constructor(username: string) {
    this.me = { id: randomInt(7_000_000_000, 8_000_000_000), is_bot: true, first_name: 'Steward', username };
    this.revoke();
  }

  /** Gives the bot a new token. The old one stops working at once. */
  revoke(): void {
    this.token = `${this.me.id}:${randomBytes(26).toString('base64url')}`;
    this.updates.interrupt(new BotApiError(401, 'Unauthorized'));
  }

  /** With `id`, the same person as another bot knows. */
  person(name: string, id?: number): Person {
    return new Person(this, name, id);
  }

  group(title: string, { forum = false } = {}): Chat {
    return newGroup(this, title, forum);
  }

  /** What Telegram hands the bot's Mini App when this person opens it. */
  initDataOf({ user }: Person, at = Date.now()): string {
    const fields = { user: JSON.stringify(user), query_id: 'AAH', auth_date: String(Math.floor(at / 1000)) };
    const lines = Object.entries(fields).map(([name, value]) => `${name}=${value}`);
    const key = createHmac('sha256', 'WebAppData').update(this.token).digest();
    const hash = createHmac('sha256', key).update(lines.sort().join('\n')).digest('hex');
    return new URLSearchParams({ ...fields, hash }).toString();
  }

  fail(method: string, fault: Fault): void {
    this.#faults.set(method, { times: 1, after: 0, ...fault });
    const error = method === 'getUpdates' && this.updates.isPolled ? this.#faultOf(method) : null;
    if (error) this.updates.interrupt(error);
  }

  /** Ends every fault. */
  heal(): void {
    this.#faults.clear();
    this.#heldUntil.clear();
    this.updates.setWebhook(false);
  }

  #faultOf(method: string): BotApiError | null {
    const heldMs = (this.#heldUntil.get(method) ?? 0) - Date.now();
    if (heldMs > 0) return tooMany(Math.ceil(heldMs / 1000));
    const fault = this.#faults.get(method);
    if (!fault || fault.after-- > 0 || fault.times-- <= 0) return null;
    const { status, description = 'Internal Server Error', retryAfter = 1 } = fault;
    if (status !== 429) return new BotApiError(status, description);
    this.#heldUntil.set(method, Date.now() + retryAfter * 1000);
    return tooMany(retryAfter);
  }

  async serve(method: string, request: BotRequest, hungUp: AbortSignal): Promise<unknown> {
    const fault = this.#faultOf(method);
    if (fault) throw fault;
    switch (method) {
      case 'getMe':
        return { ...this.me, can_read_all_group_messages: !this.privacy };
      case 'getChatMember':
        return { user: this.me, status: this.#chatOf(request).botIsAdministrator ? 'administrator' : 'member' };
      case 'sendChatAction':
        this.#chatOf(request).typing.push(request.message_thread_id ?? null);
        return true;
      case 'getUpdates':
        return this.updates.poll(request, hungUp);
      case 'sendMessage':
        return this.#send(request);
      case 'editMessageText':
        return this.#edit(request);
      case 'deleteMessage':
        this.#chatOf(request).delete(this.#messageOf(request, 'delete'));
        return true;
      case 'answerCallbackQuery':
        return this.#answer(request);
      case 'setMyCommands':
        return this.#setMenu(request);
      default:
        throw new BotApiError(404, 'Not Found');
    }
  }

  #chatOf({ chat_id }: BotRequest): Chat {
    const chat = this.chats.get(Number(chat_id));
    if (!chat) throw badRequest('chat not found');
    chat.admit();
    return chat;
  }

  #messageOf(request: BotRequest, verb: string): BotMessage {
    const message = this.#chatOf(request).messages.find(({ id }) => id === request.message_id);
    if (!message) throw badRequest(`message to ${verb} not found`);
    return message;
  }

  /** The General topic, whose id is 1, is not among a chat's topics. */
  #send(request: BotRequest): object {
    const chat = this.#chatOf(request);
    const { message_thread_id: topicId = null, disable_notification: silent = false, reply_parameters } = request;
    if (topicId !== null && !chat.topics.has(topicId)) throw badRequest('message thread not found');
    const opensApp = request.reply_markup?.inline_keyboard.flat().some((key) => key.web_app);
    if (opensApp && chat.id < 0) throw badRequest('BUTTON_TYPE_INVALID');
    const content = contentOf(request);
    const id = ++chat.lastMessageId;
    chat.messages.push({
      ...content,
      id,
      chat,
      topicId,
      silent,
      edits: 0,
      repliesTo: reply_parameters?.message_id ?? null,
    });
    return { message_id: id, chat, from: this.me, text: content.text };
  }

  #edit(request: BotRequest): object {
    const message = this.#messageOf(request, 'edit');
    const content = contentOf(request);
    if (isDeepStrictEqual(message, { ...message, ...content })) {
      throw badRequest('message is not modified: specified new message content and reply markup are exactly the same');
    }
    Object.assign(message, content, { edits: message.edits + 1 });
    return { message_id: message.id, chat: message.chat, from: this.me, text: content.text };
  }

  #answer({ callback_query_id: id = '', text = '' }: BotRequest): true {
    const hear = this.presses.get(id);
    if (!hear) throw badRequest('query is too old and response timeout expired or query ID is invalid');
    if (text.length > ANSWER_CHARS) throw badRequest('MESSAGE_TOO_LONG');
    this.presses.delete(id);
    hear(text);
    return true;
  }

  #setMenu({ commands = [] }: BotRequest): true {
    for (const { command, description } of commands) {
      if (!/^[a-z0-9_]{1,32}$/.test(command)) throw badRequest('BOT_COMMAND_INVALID');
      if (!/^.{1,256}$/.test(description)) throw badRequest('command description is invalid');
    }
    this.menu = commands;
    return true;
  }
}
