import { hashSecret } from '../access/secrets.ts';

/** A runner answers at its desk whatever has an id that starts so. */
export const DESK = 'desk-';
const WORD_CHARS = 24;

/** "Team › Big ideas" is `big-ideas`. */
export const wordFor = (name: string): string =>
  (name.split(' › ').at(-1) ?? '')
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, WORD_CHARS)
    .replace(/^-|-$/g, '') || 'chat';

/** Its end follows from where it is, so that after a restore no chat is given another's history. */
export function conversationIdOf(name: string, place: string): string {
  const id = `${wordFor(name)}-${hashSecret(place).slice(0, 6)}`;
  return id.startsWith(DESK) ? `chat-${id}` : id;
}
