/**
 * The one door through which keys reach a pane. It takes a round's session, so nothing else can be typed into.
 *
 * It reads the pane again just before the paste and just before Enter, and presses Enter once or not at all. tmux itself
 * checks, in the same step as each key, that this is still the same process, that it is not in copy mode, and that the
 * key would not be copied to other panes. A person's keys take a hand instead, and share the same lock.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { type DismissKey, type Reading, seconds } from '@steward/core';
import { type Pane, SHARES_KEYS } from '../host/pane.ts';
import { Turns } from '../host/turns.ts';
import type { Look } from '../watch/observer.ts';
import type { PersonsHand } from './hands.ts';
import type { Session } from './session.ts';

const PASTE_SHOWS_WITHIN_MS = seconds(5);
const LOOK_AGAIN_MS = 10;
/** tmux takes about 16 KB of command line, and only so many arguments. */
const BYTES_PER_CALL = 256;

/** `abandoned` left the line in the input box, unsent. */
export type Typed = 'submitted' | 'untouched' | 'abandoned';

/** By its tmux name. */
export type NamedKey = 'Enter' | 'Escape' | 'Up' | 'Down' | 'y' | 'n' | `${number}`;

const locks = new Turns();

/** Everything but letters and digits is escaped, so that no text can end the string or start a command. */
const quoteForTmux = (text: string): string =>
  `"${text.replace(/[^A-Za-z0-9]/gu, (sign) => [...Buffer.from(sign)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join(''))}"`;

function ifUnchanged(pane: Pane, command: string): string[] {
  const facts = `#{pid} #{pane_pid} #{pane_dead} #{pane_in_mode} ${SHARES_KEYS}`;
  const unchanged = `#{==:${facts},${pane.serverPid} ${pane.pid} 0 0 0}`;
  return ['if-shell', '-F', '-t', pane.id, unchanged, `${command} ; display-message -p sent`];
}

async function sent(session: Session, args: string[], input?: string): Promise<boolean> {
  return (await session.takesKeys()) && (await session.tmux.run(args, input)).stdout.trim() === 'sent';
}

const sendIfUnchanged = (session: Session, pane: Pane, command: string): Promise<boolean> =>
  sent(session, ifUnchanged(pane, command));

/** Pastes one line and submits it, if the pane takes typing and `stillWanted` agrees with a fresh look. */
export function typeLine(
  session: Session,
  pane: Pane,
  line: string,
  stillWanted: (look: Look) => boolean,
): Promise<Typed> {
  if (/\p{Cc}/u.test(line)) throw new Error('A pasted line may not hold a control character.');
  if (session.holder) return Promise.resolve('untouched');
  return locks.take(session.tag, async () => {
    const before = await session.look(pane);
    if (!before?.reading.mayType || !stillWanted(before)) return 'untouched';
    // The buffer is made and used up in one step, so none is left among a person's own in an adopted round's server.
    const buffer = `steward-${pane.pid}`;
    const paste = `set-buffer -b ${buffer} -- ${quoteForTmux(line)} ; paste-buffer -p -d -b ${buffer} -t ${pane.id}`;
    if (!(await sendIfUnchanged(session, pane, paste))) return 'untouched';

    for (const deadline = Date.now() + PASTE_SHOWS_WITHIN_MS; Date.now() < deadline; await sleep(LOOK_AGAIN_MS)) {
      const after = await session.look(pane);
      if (!after || after.reading.reason === 'screen_rule' || !session.observer.agent.holdsOnly(after.capture, line))
        continue;
      return (await sendIfUnchanged(session, pane, `send-keys -t ${pane.id} Enter`)) ? 'submitted' : 'abandoned';
    }
    return 'abandoned';
  });
}

const dismissKeyOf = (reading: Reading): DismissKey | null => (reading.state === 'dialog' ? reading.dismissKey : null);

/** Presses the one key that closes a listed dialog, if a fresh look still shows it and nobody is attached. */
export function closeDialog(session: Session, pane: Pane): Promise<boolean> {
  if (session.holder) return Promise.resolve(false);
  return locks.take(session.tag, async () => {
    const look = await session.look(pane);
    const key = look && !look.pane?.attached && dismissKeyOf(look.reading);
    return key ? sendIfUnchanged(session, pane, `send-keys -t ${pane.id} ${key}`) : false;
  });
}

export const whenKeysAreFree = (session: Session): Promise<void> => locks.take(session.tag, async () => {});

function withPane(
  { session }: PersonsHand,
  send: (session: Session, pane: Pane) => Promise<boolean>,
): Promise<boolean> {
  return locks.take(session.tag, async () => {
    const pane = await session.findPane();
    return pane !== null && send(session, pane);
  });
}

export function pressForPerson(
  hand: PersonsHand,
  key: NamedKey,
  stillWanted: (look: Look) => boolean,
): Promise<boolean> {
  return withPane(hand, async (session, pane) => {
    const look = await session.look(pane);
    if (!look || !stillWanted(look)) return false;
    return sendIfUnchanged(session, pane, `send-keys -t ${pane.id} ${quoteForTmux(key)}`);
  });
}

/** The bytes are written to the pane's program. They pass through no client, so no key binding can see them. */
export function typeForPerson(hand: PersonsHand, bytes: Uint8Array): Promise<boolean> {
  return withPane(hand, async (session, pane) => {
    for (let at = 0; at < bytes.length; at += BYTES_PER_CALL) {
      const hex = [...bytes.subarray(at, at + BYTES_PER_CALL)].map((byte) => byte.toString(16)).join(' ');
      if (!(await sendIfUnchanged(session, pane, `send-keys -H -t ${pane.id} ${hex}`))) return false;
    }
    return true;
  });
}

/** tmux brackets it if the program asked for that. No control character is left that could end the bracket early. */
export function pasteForPerson(hand: PersonsHand, text: string): Promise<boolean> {
  const plain = text.replace(/(?![\t\n\r])\p{Cc}/gu, '');
  return withPane(hand, async (session, pane) => {
    const buffer = `steward-${pane.pid}`;
    const paste = ifUnchanged(pane, `paste-buffer -p -d -b ${buffer} -t ${pane.id}`);
    const args = ['load-buffer', '-b', buffer, '-', ';', ...paste, `delete-buffer -b ${buffer}`];
    return plain === '' || sent(session, args, plain);
  });
}
