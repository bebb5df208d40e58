/**
 * A permission prompt is a rule, a title, the request between dashed rules, a question, a menu and a row of hints. Only
 * the CLI draws in the first column, so the request cannot fake the rule that it starts at.
 */
import type { Capture } from '@steward/core';
import { keysOf, menuStart, type Request, textOf, unrecognised } from '../request.ts';
import { exactRowsOf } from '../screen.ts';
import { eventsOf, newest } from './events.ts';
import { sessionStatus } from './formats.ts';

const TOP_RULE = /^─{8,}$/;
const DASHED_RULE = /^╌{8,}$/;
const SHORT_RULE = ` ${'╌'.repeat(24)}`;
const TITLE = /^ (?:Bash command|(?:Edit|Create|Overwrite|Read) file|Fetch|Tool use)(?: \([\w ]+\))?(?: · .*)?$/;
const QUESTION = /^ Do you want to /;
const HINTS = /(?:^ |· )esc to cancel(?: ·|$)/i;
const SCROLLED = /^ [↑↓] \d+ more|One-time Yes only/;
/** How the CLI says that it has left something out. */
const LEFT_OUT = /cannot be shown|n['’]t show all|not shown|… ?[[(]?\+?\d+ (?:more )?(?:char|line)|\btruncated[\])]/;
/** A row's place in a string says nothing of its column once it holds one of these. */
const UNEVEN = /[\p{M}\u{10000}-\u{10FFFF}]/u;

/** In a wide pane the CLI opens a panel of changed files at the right, and its rules then end at the divider. */
function withoutSidePanel(rows: string[]): { rows: string[]; isUnsure(index: number): boolean } {
  const column = rows.findLast((row) => /^[─╌]{8}/.test(row))?.search(/(?<=^[─╌]+)│/) ?? -1;
  if (column < 0) return { rows, isUnsure: () => false };
  const ends = rows.map((row) => (UNEVEN.test(row.slice(0, column)) ? -1 : row.lastIndexOf('│', column)));
  return {
    rows: rows.map((row, index) => row.slice(0, ends[index] === -1 ? column : ends[index]).replace(/ +$/, '')),
    isUnsure: (index) => ends[index] === -1,
  };
}

/** Other agents of the session go on working while a prompt waits, so their records are the last resort. */
function occasionOf(capture: Capture): string {
  const status = sessionStatus.safeParse(capture.status).data;
  if (status?.statusUpdatedAt) return `${status.status} ${status.statusUpdatedAt}`;
  const events = eventsOf(capture);
  return String((newest(events, 'requested') ?? newest(events, 'prompted', 'moved', 'subagent_moved'))?.at);
}

export function request(capture: Capture): Request {
  const occasion = occasionOf(capture);
  const { rows, isUnsure } = withoutSidePanel(exactRowsOf(capture.screen));
  const top = rows.findLastIndex((row) => /^\S/.test(row) && !DASHED_RULE.test(row));
  const start = menuStart(rows);
  const shown = rows.slice(top + 1, start).map((row) => (DASHED_RULE.test(row) ? SHORT_RULE : row));
  const menu = rows.slice(start).filter(Boolean);
  const question = shown.findLastIndex((row) => QUESTION.test(row));

  const keys = keysOf(menu, /^Yes$/, /^No(?:,|$)/);
  const hasTitle = TOP_RULE.test(rows[top] ?? '') && TITLE.test(shown[0] ?? '');
  const hints = menu.slice(menu.findLastIndex((row) => /^ (?!❯)\S/.test(row) && !HINTS.test(row)) + 1);
  // With its top off the screen, it is known by its dashed rule.
  const isKnown = hasTitle || (top < 0 && shown.includes(SHORT_RULE));
  if (!keys || start <= top || question < 0 || !isKnown || !HINTS.test(hints.at(-1) ?? '')) {
    return unrecognised(rows.slice(rows.findLastIndex((row) => /^[^\s─╌▔]/.test(row)) + 1), occasion);
  }
  const isCut =
    !hasTitle ||
    menu.some((row) => SCROLLED.test(row)) ||
    shown.some((row, index) => LEFT_OUT.test(row) || isUnsure(top + 1 + index));
  return { text: textOf(shown), doubts: isCut ? ['cut'] : [], keys, occasion };
}
