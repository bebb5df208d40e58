/**
 * What covers the input box is read from the screen, since that is where a key would land. How a turn ended is read
 * from the CLI's records, since the screen cannot tell an error from a quotation or from replayed history.
 */
import { type Capture, minutes, type Reading } from '@steward/core';
import { plain } from '../meaning.ts';
import { spell, unwrap } from '../screen.ts';
import { type SessionStatus, sessionStatus } from './formats.ts';
import { type InputBox, type Layout, layoutOf } from './layout.ts';
import { PERMISSION_PROMPT, QUESTION, readScreen, type ScreenReading } from './screen-rules.ts';
import { type Turn, turnOf } from './turn.ts';

type Witnesses = { screen: ScreenReading; status: SessionStatus | undefined; turn: Turn };

/** The CLI continues by itself about 100 s after a reset, but that sometimes fails. */
const OWN_CONTINUE_MS = minutes(3);
const AT_REST: Reading['state'][] = ['idle', 'background', 'interrupted', 'api_error', 'quota'];
/** The footer's signs that keys go to something other than the box: a list, a search or a vim mode. */
const FOCUS_ELSEWHERE = /❯|\benter to |\besc to (?!interrupt)|search prompts|-- (?!INSERT)[A-Z ]+ --/i;
/** A limit's wait offers Esc too, and leaves the keys to the box. */
const CANCEL_WAIT = /Continuing automatically[^·]{0,80}· esc to cancel/i;

/** A screen with no input box. A permission prompt can hide behind a panel, and there Esc would deny it. */
function weighPanel({ screen, status, turn }: Witnesses): ScreenReading {
  if (screen.state !== 'dialog' && screen.state !== 'unknown') return screen;
  if (!status && turn.request && screen.state === 'dialog') {
    return { ...(turn.request === 'question' ? QUESTION : PERMISSION_PROMPT), rule: 'request_hook' };
  }
  const isOver = !['open', 'unknown'].includes(turn.outcome) && !turn.request && status?.status !== 'busy';
  return screen.state === 'dialog' && !isOver ? { ...screen, dismissKey: null } : screen;
}

/** A turn that ended well, or that no record speaks of. */
function weighRest({ screen, status, turn }: Witnesses): ScreenReading {
  if (status?.status === 'shell') return { ...plain('background'), rule: 'status_shell' };
  if (turn.wakesLater) return { ...plain('background'), rule: 'wake_up_ahead' };
  if (!status && turn.leftTasks) return { ...plain('background'), rule: 'stop_hook_tasks' };
  const isStale = screen.rule === 'background_wait' && status?.status === 'idle';
  if (screen.state === 'idle' || (screen.state === 'background' && !isStale)) return screen;
  return { ...plain('idle'), rule: 'turn_over' };
}

function weighBox(witnesses: Witnesses, hasHooks: boolean): ScreenReading {
  const { screen, status, turn } = witnesses;
  if (screen.state === 'working') return screen;
  if (status?.status === 'waiting' && screen.state !== 'dialog') return { ...plain('unknown'), rule: 'status_waiting' };

  // A background subagent keeps the status busy after the main conversation's turn has ended.
  if (status ? status.status === 'busy' : hasHooks && turn.outcome === 'open') {
    const waits = screen.state === 'background' || turn.leftTasks;
    if (waits && turn.outcome === 'answered') return { ...plain('background'), rule: 'status_busy_after_turn' };
    if (screen.state !== turn.failure?.state) return { ...plain('working'), rule: 'turn_open' };
  }
  if (screen.state === 'dialog') return screen;
  const noTyping = screen.rule === 'quota_wait';
  if (turn.failure) return { ...turn.failure, rule: 'failure_recorded', noTyping };
  if (turn.outcome === 'interrupted') return { ...plain('interrupted'), rule: 'interrupt_recorded' };
  const isOverruled = turn.outcome === 'answered' || turn.outcome === 'none';
  return isOverruled || screen.state === 'idle' || screen.state === 'background' ? weighRest(witnesses) : screen;
}

function weigh(capture: Capture, layout: Layout, status: SessionStatus | undefined): ScreenReading {
  if (capture.pane?.dead) return { ...plain('session_ended'), rule: 'dead_pane' };
  const now = Date.parse(capture.now);
  const screen = readScreen(layout, { now, timeZone: capture.timeZone });
  const waitsFor = status?.status === 'waiting' && screen.state !== 'session_ended' ? status.waitingFor : undefined;
  if (waitsFor === 'permission prompt') return { ...PERMISSION_PROMPT, rule: 'status_permission' };
  if (waitsFor === 'input needed') return { ...QUESTION, rule: 'status_question' };

  const turn = turnOf(capture, status, now);
  if (layout.box) return weighBox({ screen, status, turn }, Boolean(capture.hooks?.length));
  if (screen.state === 'quota' && turn.failure?.state === 'quota') return { ...turn.failure, rule: screen.rule };
  return weighPanel({ screen, status, turn });
}

function takesText({ box, footer }: Layout, status: SessionStatus | undefined): boolean {
  if (!box?.hasCursor || box.shellMode || box.placeholder.startsWith('Message @')) return false;
  const hints = unwrap(footer).replace(CANCEL_WAIT, '');
  return !FOCUS_ELSEWHERE.test(hints) && (status?.editorMode !== 'vim' || hints.includes('-- INSERT --'));
}

/** Reads a capture, given what the input box must hold for a key to be safe. */
function readExpecting(capture: Capture, isExpected: (box: InputBox) => boolean): Reading {
  const layout = layoutOf(capture);
  const status = sessionStatus.safeParse(capture.status).data;
  const { noTyping, ...reading } = weigh(capture, layout, status);
  const takesKeys = !capture.pane?.inMode;
  const isBoxReady = takesKeys && layout.box !== null && isExpected(layout.box) && takesText(layout, status);
  if (reading.state === 'dialog' && !(layout.box ? isBoxReady : takesKeys)) {
    return { ...reading, dismissKey: null, mayType: false };
  }
  const resetsAt = reading.state === 'quota' ? reading.resetsAt : null;
  const isOverdue = resetsAt !== null && Date.parse(capture.now) >= resetsAt + OWN_CONTINUE_MS;
  return { ...reading, mayType: isBoxReady && (!noTyping || isOverdue) && AT_REST.includes(reading.state) };
}

export const read = (capture: Capture): Reading => readExpecting(capture, ({ draft }) => draft.length === 0);

/** False during a turn too: a permission prompt could open just ahead of the Enter. */
export const holdsOnly = (capture: Capture, line: string): boolean =>
  readExpecting(capture, ({ draft }) => draft.length > 0 && spell(draft, line)).mayType;
