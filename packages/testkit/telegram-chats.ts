/** The chats that a bot is in, and the people who use them. */
import type { Update, User } from 'grammy/types';
import { BotApiError, badRequest, type Rendered } from './telegram-html.ts';
import type { Updates } from './telegram-updates.ts';

/** One of the bot's messages, as it reads now. */
export type BotMessage = Rendered & {
  id: number;
  chat: Chat;
  topicId: number | null;
  buttons: string[];
  /** What each of the buttons sends. */
  data: string[];
  silent: boolean;
  edits: number;
  repliesTo: number | null;
};

/** A press that the bot has yet to answer, and how the person will hear. */
export type Presses = Map<string, (answer: string) => void>;
type World = { me: User; privacy: boolean; updates: Updates; presses: Presses; chats: Map<number, Chat> };

let count = 0;
/** Past 32 bits, as real ones are. */
const newNumber = (): number => 5_000_000_000 + ++count;
const date = (): number => Math.floor(Date.now() / 1000);

export class Chat {
  /** The bot's messages, oldest first. */
  messages: BotMessage[] = [];
  topics = new Map<number, string>();
  /** Whether the bot may write here. */
  standing: 'unknown' | 'member' | 'kicked' = 'unknown';
  botIsAdministrator = false;
  /** The topic of each time that the bot was shown typing. */
  typing: (number | null)[] = [];
  movedTo: Chat | null = null;
  lastMessageId = 1;
  readonly id: number;
  readonly details: { type: string; title?: string; is_forum?: boolean };
  readonly #world: World;

  constructor(world: World, id: number, details: Chat['details']) {
    this.#world = world;
    this.id = id;
    this.details = details;
    world.chats.set(id, this);
  }

  get texts(): string[] {
    return this.messages.map(({ text }) => text);
  }

  /** As the Bot API writes it. */
  toJSON(): object {
    return { id: this.id, ...this.details };
  }

  /** Throws what the bot is told when it may not write here. */
  admit(): void {
    if (this.movedTo) {
      throw badRequest('group chat was upgraded to a supergroup chat', { migrate_to_chat_id: this.movedTo.id });
    }
    if (this.standing === 'unknown') throw badRequest('chat not found');
    if (this.standing === 'member') return;
    const { type } = this.details;
    const why = type === 'private' ? 'bot was blocked by the user' : `bot was kicked from the ${type} chat`;
    throw new BotApiError(403, `Forbidden: ${why}`);
  }

  addTopic(name: string): number {
    this.topics.set(++this.lastMessageId, name);
    return this.lastMessageId;
  }

  delete(message: BotMessage): void {
    this.messages = this.messages.filter((each) => each !== message);
  }

  /** Makes it a supergroup, which is a new chat with a new id. Unless `announced`, the bot learns only by writing. */
  migrate({ announced = true } = {}): Chat {
    this.movedTo = new Chat(this.#world, -1_000_000_000_000 - newNumber(), { ...this.details, type: 'supergroup' });
    this.movedTo.standing = this.standing;
    const message = { message_id: ++this.lastMessageId, date: date(), chat: this, migrate_to_chat_id: this.movedTo.id };
    if (announced) this.#world.updates.add({ message });
    return this.movedTo;
  }
}

export const newGroup = (world: World, title: string, forum: boolean): Chat =>
  forum
    ? new Chat(world, -1_000_000_000_000 - newNumber(), { type: 'supergroup', title, is_forum: true })
    : new Chat(world, -newNumber(), { type: 'group', title });

/** `fields` are laid over the message, and `as` makes it another kind of update, such as `edited_message`. */
type Sending = { chat?: Chat; topicId?: number | null; fields?: object; as?: string };

export class Person {
  readonly user: User;
  /** Their own chat with the bot. */
  readonly chat: Chat;
  readonly #world: World;

  constructor(world: World, name: string, id = newNumber()) {
    this.#world = world;
    this.user = { id, is_bot: false, first_name: name, username: name.toLowerCase().replace(/\W/g, '') };
    this.chat = new Chat(world, id, { type: 'private' });
  }

  send(text: string, { chat = this.chat, topicId, fields, as = 'message' }: Sending = {}): Update {
    if (chat === this.chat && chat.standing === 'unknown') chat.standing = 'member';
    // In a topic, a message that replies to nothing replies to the topic's opening.
    const opening = { message_id: topicId, chat, forum_topic_created: { name: chat.topics.get(topicId ?? 0) } };
    const inTopic = topicId ? { message_thread_id: topicId, is_topic_message: true, reply_to_message: opening } : {};
    const message = { message_id: ++chat.lastMessageId, date: date(), chat, from: this.user, text };
    const update = { [as]: { ...message, ...inTopic, ...fields } };
    const isForBot = chat === this.chat || text?.startsWith('/') || (fields && 'reply_to_message' in fields);
    if (this.#world.privacy && !chat.botIsAdministrator && !isForBot) return { update_id: 0, ...update };
    return this.#world.updates.add(update);
  }

  reply({ id, chat, topicId }: BotMessage, text: string): Update {
    const thread = chat.details.type === 'supergroup' ? { message_thread_id: topicId ?? id } : {};
    const fields = { ...thread, reply_to_message: { message_id: id, chat, from: this.#world.me } };
    return this.send(text, { chat, topicId, fields });
  }

  /** Resolves with what the bot answers. For a button that has since gone, pass a copy of the message as it was. */
  press({ id: messageId, chat, topicId, buttons, data }: BotMessage, label: string): Promise<string> {
    if (!buttons.includes(label)) throw new Error(`There is no ${label} button among: ${buttons.join(', ')}`);
    const id = String(newNumber());
    const inTopic = topicId ? { message_thread_id: topicId, is_topic_message: true } : {};
    const message = { message_id: messageId, date: date(), chat, from: this.#world.me, ...inTopic };
    this.#world.updates.add({ callback_query: { id, from: this.user, message, data: data[buttons.indexOf(label)] } });
    return new Promise((resolve) => this.#world.presses.set(id, resolve));
  }

  /** Follows a deep link. One for a group needs the group that the person picks. */
  open(link: string, group?: Chat): void {
    const { username } = this.#world.me;
    const [, name, key, payload] = /^https:\/\/t\.me\/(\w+)\?(start|startgroup)=([\w-]{1,64})$/.exec(link) ?? [];
    if (name !== username || (key === 'startgroup') !== Boolean(group)) throw new Error(`Cannot open ${link}`);
    if (group) this.addBot(group);
    this.send(group ? `/start@${username} ${payload}` : `/start ${payload}`, { chat: group });
  }

  /** In their own chat, this unblocks it. */
  addBot(chat = this.chat): void {
    this.#setStanding(chat, 'member');
  }

  /** In their own chat, this blocks it. */
  removeBot(chat = this.chat): void {
    this.#setStanding(chat, 'kicked');
  }

  #setStanding(chat: Chat, status: Chat['standing']): void {
    if (chat.standing === status) return;
    chat.standing = status;
    const new_chat_member = { status, user: this.#world.me };
    this.#world.updates.add({ my_chat_member: { chat, from: this.user, date: date(), new_chat_member } });
  }
}
