/**
 * The one door through which keys reach a pane. It takes a round's session, so nothing else can be typed into.
 *
 * It reads the pane again just before the paste and just before Enter, and presses Enter once or not at all. tmux itself
 * checks, in the same step as each key, that this is still the same process and that it is not in copy mode.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { type DismissKey, type Reading, seconds } from '@steward/core';
import type { Pane } from '../host/pane.ts';
import { Turns } from '../host/turns.ts';
import type { Look } from '../watch/observer.ts';
import type { Session } from './session.ts';

const PASTE_SHOWS_WITHIN_MS = seconds(5);
const LOOK_AGAIN_MS = 10;

/** `abandoned` left the line in the input box, unsent. */
export type Typed = 'submitted' | 'untouched' | 'abandoned';

const locks = new Turns();

/** Everything but letters and digits is escaped, so that no text can end the string or start a command. */
const quoteForTmux = (text: string): string =>
  `"${text.replace(/[^A-Za-z0-9]/gu, (sign) => [...Buffer.from(sign)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join(''))}"`;

async function sendIfUnchanged(session: Session, pane: Pane, command: string): Promise<boolean> {
  if (!(await session.takesKeys())) return false;
  const facts = '#{pid} #{pane_pid} #{pane_dead} #{pane_in_mode}';
  const unchanged = `#{==:${facts},${pane.serverPid} ${pane.pid} 0 0}`;
  const send = `${command} ; display-message -p sent`;
  const { stdout } = await session.tmux.run(['if-shell', '-F', '-t', pane.id, unchanged, send]);
  return stdout.trim() === 'sent';
}

/** Pastes one line and submits it, if the pane takes typing and `stillWanted` agrees with a fresh look. */
export function typeLine(
  session: Session,
  pane: Pane,
  line: string,
  stillWanted: (look: Look) => boolean,
): Promise<Typed> {
  if (/\p{Cc}/u.test(line)) throw new Error('A pasted line may not hold a control character.');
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
  return locks.take(session.tag, async () => {
    const look = await session.look(pane);
    const key = look && !look.pane?.attached && dismissKeyOf(look.reading);
    return key ? sendIfUnchanged(session, pane, `send-keys -t ${pane.id} ${key}`) : false;
  });
}
