/**
 * Films one pane: a tmux client in a pseudo-terminal prints its screen a dozen times a second.
 *
 * The client never attaches. One that did would resize the window, draw the panes beside this one, obey key bindings,
 * count as a person, and set off a person's own hooks and `destroy-unattached`. This one has no session and no keyboard.
 */
import { randomBytes } from 'node:crypto';
import { TERMINAL_LIMITS, type TerminalScreen, type TerminalStatus } from '@steward/protocol';
import { type Pane, SHARES_KEYS } from '../host/pane.ts';
import { RunnerProblem } from '../host/problem.ts';
import type { Tmux } from '../host/tmux.ts';
import { standaloneRows } from './rows.ts';

const FRAME_GAP_SECONDS = '0.08';
/** A reel is short because it is always let run out: tmux never frees the commands of a client that is cut off. */
const FRAMES_PER_REEL = 25;
const FRAME_CHARS = 4_000_000;
/** Ends a frame. No pane can show it, since no pane can know it. */
const DIVIDER = randomBytes(8).toString('hex');
const FRAME_END = new RegExp(`${DIVIDER} ([\\d ]+)\r?\n`);
const SIZES = '#{pid} #{pane_width} #{pane_height} #{cursor_x} #{cursor_y}';
const FLAGS = `#{cursor_flag} #{keypad_cursor_flag} #{pane_dead} #{pane_in_mode} ${SHARES_KEYS}`;

export type Frame = Omit<TerminalScreen, 'say' | 'rows'> & { rows: string[]; pane: TerminalStatus['pane'] };

function readFrame({ serverPid }: Pane, capture: string, facts: string): Frame | null {
  const [pid, width = 0, fullHeight = 0, x = 0, y = 0, ...flags] = facts.split(' ').map(Number);
  const [showsCursor, applicationKeys, dead, inMode, sharesKeys] = flags.map(Boolean);
  // A pane's id means another pane in another server.
  if (pid !== serverPid) return null;
  const columns = Math.min(width, TERMINAL_LIMITS.columns);
  const height = Math.min(fullHeight, TERMINAL_LIMITS.height);
  const hindrance = (dead && 'dead') || (inMode && 'scrolling') || (sharesKeys && 'synchronized');
  return {
    ...{ columns, height, applicationKeys: applicationKeys === true, pane: hindrance || 'live' },
    cursor: showsCursor && x <= columns && y < height ? { x, y } : null,
    rows: standaloneRows(capture.split('\n').slice(0, height)),
  };
}

/** Shoots one reel, of about two seconds, and returns whether it showed the pane at all. */
export async function film(tmux: Tmux, pane: Pane, show: (frame: Frame) => void): Promise<boolean> {
  const shot = ['capturep', '-peNt', pane.id, ';', 'display', '-pt', pane.id, `${DIVIDER} ${SIZES} ${FLAGS}`, ';'];
  const reel = Array.from({ length: FRAMES_PER_REEL }, () => [...shot, 'run', '-d', FRAME_GAP_SECONDS, ';']).flat();
  let unread = '';
  let last = { printed: '', frame: null as Frame | null };
  await tmux.runInTerminal(reel, (output) => {
    unread = (unread + output).slice(-FRAME_CHARS);
    for (let end = FRAME_END.exec(unread); end; end = FRAME_END.exec(unread)) {
      const printed = unread.slice(0, end.index + end[0].length);
      unread = unread.slice(printed.length);
      if (printed === last.printed) continue;
      last = { printed, frame: readFrame(pane, printed.slice(0, end.index), end[1] ?? '') };
      if (last.frame) show(last.frame);
    }
  });
  if (!last.printed && /^.*(unknown (flag|option)|usage: run-shell)/.test(unread))
    throw new RunnerProblem('The terminal needs tmux 3.2 or newer on the host.');
  return last.frame !== null;
}
