/** What a failed call means, and the words for it. grammY's errors hold the token, so nothing else may look at one. */
import { seconds } from '@steward/core';
import { GrammyError, HttpError } from 'grammy';

/** The first that matches Telegram's status and description. */
const SIGNS = [
  ['token', /^401/],
  ['webhook', /^409.*webhook/i],
  ['rival', /^409/],
  ['unchanged', /^400.*message is not modified/i],
  ['gone', /^400.*(message to \w+ not found|message can't be|MESSAGE_ID_INVALID)/i],
  ['blocked', /^403.*blocked/i],
  ['topic', /^400.*(thread not found|TOPIC_(CLOSED|DELETED))/i],
  ['rights', /^40[03].*(rights|CHAT_(WRITE_FORBIDDEN|RESTRICTED))/i],
  ['absent', /^403|^400.*(chat not found|PEER_ID_INVALID|deactivated)/i],
  ['refused', /^4(00|13)/],
] as const;

export type Trouble =
  | { kind: 'wait'; forMs: number }
  | { kind: 'moved'; chatId: number }
  | { kind: (typeof SIGNS)[number][0] | 'down'; detail: string };

const DETAIL_CHARS = 120;
const LONGEST_PAUSE_MS = seconds(60);

/** Throws again whatever is not Telegram's doing. */
export function troubleOf(error: unknown): Trouble {
  if (error instanceof HttpError) return { kind: 'down', detail: 'no answer' };
  if (!(error instanceof GrammyError)) throw error;
  const { error_code: status, description = '', parameters } = error;
  if (status === 429) return { kind: 'wait', forMs: seconds(parameters.retry_after ?? 5) };
  if (parameters.migrate_to_chat_id) return { kind: 'moved', chatId: parameters.migrate_to_chat_id };
  const kind = SIGNS.find(([, sign]) => sign.test(`${status} ${description}`))?.[0];
  if (!kind) return { kind: 'down', detail: status ? `status ${status}` : 'no answer' };
  return { kind, detail: description.replace(/\d+(:|%3A)[\w-]{20,}/gi, '[token]').slice(0, DETAIL_CHARS) };
}

/** What Telegram asks for, or else a pause that doubles with each failure in a row. */
export const pauseAfter = (trouble: Trouble, failures: number, firstMs: number): number =>
  trouble.kind === 'wait' ? trouble.forMs : Math.min(firstMs * 2 ** (failures - 1), LONGEST_PAUSE_MS);

export const NO_BOT = 'Steward has no Telegram bot. Its owner can add one under Channels.';
export const TOKEN_REFUSED =
  'Telegram no longer accepts the bot’s token. Steward’s owner can paste a new one from @BotFather under Channels.';
export const TOKEN_UNREADABLE =
  'The bot’s token cannot be read, because Steward’s secret has changed. Its owner can paste the token again under Channels.';

export function describeBotTrouble(trouble: Trouble): string {
  switch (trouble.kind) {
    case 'token':
      return TOKEN_REFUSED;
    case 'rival':
      return 'Another program is reading this bot’s messages, so commands and buttons may not reach Steward. Stop it, or give Steward a bot of its own.';
    case 'webhook':
      return 'Another service has a webhook on this bot, so commands and buttons do not reach Steward. Disconnect it there, or give Steward a bot of its own.';
    case 'wait':
    case 'moved':
      return 'Telegram has asked Steward to slow down. It goes on by itself.';
    default:
      return `Telegram cannot be reached (${trouble.detail}). Steward keeps trying; check the network if this lasts.`;
  }
}

export const describeAbsence = (username: string, where: 'blocked' | 'chat' | 'group'): string =>
  ({
    blocked: `@${username} is blocked in this chat. Unblock it in Telegram, and what is waiting will arrive.`,
    chat: `@${username} cannot write to this chat yet. Open it in Telegram and send /start.`,
    group: `@${username} is not in this group. Add it there, and what is waiting will arrive.`,
  })[where];

/** Why the bot may not write in a chat until a person acts. Null for any other trouble. */
export function describeChatTrouble(kind: Trouble['kind'], username: string, isGroup: boolean): string | null {
  switch (kind) {
    case 'blocked':
      return describeAbsence(username, 'blocked');
    case 'absent':
      return describeAbsence(username, isGroup ? 'group' : 'chat');
    case 'topic':
      return 'This topic is closed or deleted. Reopen it and send a test, or remove this channel.';
    case 'rights':
      return `@${username} may not write in this group. Allow it to send messages, then send a test.`;
    default:
      return null;
  }
}
