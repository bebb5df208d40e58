/**
 * The screen leads, since that is where a key would land and Codex marks its own errors unmistakably. The rollout gives
 * an error's code and a limit's exact reset, and where the two disagree, no key is allowed.
 */
import type { Capture, Instant, Reading } from '@steward/core';
import { type Failure, plain } from '../meaning.ts';
import type { Sighting } from '../reset-time.ts';
import { spell, unwrap } from '../screen.ts';
import { failureOf } from './failures.ts';
import { type Composer, type Layout, layoutOf } from './layout.ts';
import { allowanceIn, type Event, eventsIn, standingOf } from './records.ts';
import { type Ruled, readScreen, SCREEN_RULES, spins } from './screen-rules.ts';

type Weighed = Ruled & { inDoubt?: boolean };

const WHY = new Map([
  ...SCREEN_RULES.map(({ name, why }) => [name, why] as const),
  ['dead_pane', 'tmux says that the pane’s process has ended.'],
  ['turn_open', 'Codex’s rollout shows a turn that has started and not ended.'],
  ['turn_over', 'Codex’s rollout shows that the last turn ended well, so the error on screen is not that turn’s.'],
  ['failure_recorded', 'Codex’s rollout shows that the last turn ended with this error.'],
]);

/** The last footer row's signs that keys go to something other than the composer. While browsing, Enter rewinds. */
const FOCUS_ELSEWHERE = /\b(?:esc|enter) |↵|reverse-i-search|again to /i;

export const why = (rule: string): string => WHY.get(rule) ?? 'No rule knows this screen, so it gets no key.';

/** Of two full windows, the later one decides. */
function recordedReset(events: Event[], failedAt: Instant): Instant | null {
  const { fiveHour, weekly } = allowanceIn(events) ?? {};
  const resets = [fiveHour, weekly].flatMap((window) =>
    window?.resetsAt && window.resetsAt >= failedAt && window.usedPercent >= 100 ? [window.resetsAt] : [],
  );
  return resets.length > 0 ? Math.max(...resets) : null;
}

function recordedFailure({ error, at }: Event, events: Event[], { timeZone }: Sighting): Failure {
  const failure = failureOf(error?.message ?? '', { now: at, timeZone }, error?.codex_error_info);
  return failure.reason === 'usage_limit'
    ? { ...failure, resetsAt: recordedReset(events, at) ?? failure.resetsAt }
    : failure;
}

/** `/new` clears the screen, and writes no rollout until its first prompt. */
const isNewThread = ({ blocks }: Layout): boolean =>
  blocks.every(({ kind }) => kind !== 'prompt' && kind !== 'banner') &&
  blocks.some(({ rows }) => rows.some((row) => row.startsWith('  >_ ')));

function weigh(capture: Capture, layout: Layout): Weighed {
  if (capture.pane?.dead) return { ...plain('session_ended'), rule: 'dead_pane' };
  const sighting = { now: Date.parse(capture.now), timeZone: capture.timeZone };
  const screen = readScreen(layout, sighting);
  const events = eventsIn(capture.records);
  const standing = standingOf(events);
  const isOpen = standing?.kind === 'started' || standing?.kind === 'prompted';
  // An Esc that came a moment late would interrupt the turn, or deny a prompt.
  if (screen.state === 'dialog') return { ...screen, inDoubt: isOpen || spins(layout.title) };

  const showsError = screen.rule === 'error_banner';
  if (!showsError && screen.state !== 'idle' && screen.state !== 'background') return screen;
  if (!standing || isNewThread(layout)) return screen;
  if (isOpen) return showsError ? { ...screen, inDoubt: true } : { ...plain('working'), rule: 'turn_open' };
  if (standing.kind === 'failed') {
    const inDoubt = !layout.turn.some(({ kind }) => kind === 'banner');
    return { ...recordedFailure(standing, events, sighting), rule: 'failure_recorded', inDoubt };
  }
  if (!showsError) return screen;
  return standing.kind === 'answered' ? { ...plain('idle'), rule: 'turn_over' } : { ...screen, inDoubt: true };
}

const takesText = ({ hasCursor, shellMode, placeholder, footer }: Composer): boolean =>
  hasCursor &&
  !shellMode &&
  !/disabled|read-only|viewing/i.test(placeholder) &&
  !FOCUS_ELSEWHERE.test(footer.at(-1) ?? '') &&
  !/Vim: (?!Insert)/.test(unwrap(footer));

/** `line` is what the composer must hold for a key to be safe. */
function readHolding(capture: Capture, line: string | null): Reading {
  const layout = layoutOf(capture);
  const { composer } = layout;
  const { inDoubt, ...meaning } = weigh(capture, layout);
  const isSafe = !inDoubt && !capture.pane?.inMode;
  if (meaning.state === 'dialog') return { ...meaning, dismissKey: isSafe ? meaning.dismissKey : null, mayType: false };
  const isAtRest = ['idle', 'background', 'interrupted', 'api_error', 'quota'].includes(meaning.state);
  const draft = composer?.draft ?? [];
  const holdsIt = line === null ? draft.length === 0 : draft.length > 0 && spell(draft, line);
  return { ...meaning, mayType: isSafe && isAtRest && holdsIt && composer !== null && takesText(composer) };
}

export const read = (capture: Capture): Reading => readHolding(capture, null);

/** After a last word that starts with `@`, Enter completes a file's name instead. */
export const holdsOnly = (capture: Capture, line: string): boolean =>
  !/(?:^|\s)@\S*$/.test(line) && readHolding(capture, line).mayType;
