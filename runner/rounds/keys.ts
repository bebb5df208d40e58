/**
 * The one door through which keys reach a pane. It takes a round's session, so nothing else can be typed into.
 *
 * It reads the pane again just before the paste and just before Enter, and presses Enter once or not at all. tmux itself
 * checks, in the same step as each key, that this is still the same process and that it is not in copy mode.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { type DismissKey, type Reading, seconds } from '@steward/core';
import type { Pane } from '../host/tmux.ts';
import { Turns } from '../host/turns.ts';
import type { Look, Session } from './session.ts';

const PASTE_SHOWS_WITHIN_MS = seconds(5);
const LOOK_AGAIN_MS = 40;

/** `abandoned` left the line in the input box, unsent. */
export type Typed = 'submitted' | 'untouched' | 'abandoned';

const locks = new Turns();

async function sendIfUnchanged(session: Session, pane: Pane, command: string): Promise<boolean> {
  if (!session.isLive) return false;
  const facts = '#{pid} #{pane_pid} #{pane_dead} #{pane_in_mode}';
  const unchanged = `#{==:${facts},${pane.serverPid} ${pane.pid} 0 0}`;
  const send = `${command} ; display-message -p sent`;
  const { stdout } = await session.parts.tmux.run(['if-shell', '-F', '-t', pane.id, unchanged, send]);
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
    const buffer = `steward-${pane.pid}`;
    const loaded = await session.parts.tmux.run(['load-buffer', '-b', buffer, '-'], line);
    const before = loaded.exitCode === 0 ? await session.look(pane) : null;
    if (!before?.reading.mayType || !stillWanted(before)) return 'untouched';
    if (!(await sendIfUnchanged(session, pane, `paste-buffer -p -d -b ${buffer} -t ${pane.id}`))) return 'untouched';

    for (const deadline = Date.now() + PASTE_SHOWS_WITHIN_MS; Date.now() < deadline; await sleep(LOOK_AGAIN_MS)) {
      const after = await session.look(pane);
      if (!after || !session.agent.holdsOnly(after.capture, line)) continue;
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
