/** The parts of a Codex screen. The CLI starts each thing that it draws in column 0, and indents all that it quotes. */
import type { Capture } from '@steward/core';
import { type Row, rowsOf } from '../screen.ts';

export type Block = { kind: 'prompt' | 'banner' | 'status' | 'reply' | 'question' | 'other'; rows: string[] };

export type Composer = {
  /** Empty when it shows only its placeholder. */
  draft: string[];
  placeholder: string;
  shellMode: boolean;
  /** True too when the capture does not say where the cursor is. */
  hasCursor: boolean;
  footer: string[];
};

export type Layout = {
  title: string;
  blocks: Block[];
  /** The blocks since the last prompt. */
  turn: Block[];
  composer: Composer | null;
  /** With no composer, the rows at the bottom that stand in its place, without blank ones. */
  panel: string[];
};

export const OPTION = /^ {0,4}(?:[›>] )?\d{1,2}\. (.*)/;
export const TURN_SUMMARY = /^[▸▾─ ]{0,4}Worked for /;

const FRAME = /^─{8,}$/;
const MARK = /^[›!](?: |$)/;
const HEAD = /^[^\s\p{L}\p{N}\p{Ps}'"/](?: |$)/u;
const TIMER = /\((?:\d{1,3}[hms] ){1,3}•/;
const UNFRAMED_FOOTER = /\? for shortcuts|\d% (?:context )?left/;
const KINDS: Record<string, Block['kind']> = { '›': 'prompt', '■': 'banner', '•': 'reply', '?': 'question' };
const TEXT_COLUMN = 2;
const FOOTER_ROWS = 6;

const shownIn = (rows: Row[]): string[] => rows.map(({ text }) => text).filter(Boolean);

/** The rows of the composer, and where what is above it ends. Older versions draw it with no frame. */
function findComposer(rows: Row[]): { top: number; start: number; end: number; footer: string[] } | null {
  const close = rows.findLastIndex(({ text }) => FRAME.test(text));
  const open = rows.findLastIndex(({ text }, index) => index < close && FRAME.test(text));
  if (open >= 0 && MARK.test(rows[open + 1]?.text ?? '')) {
    return { top: open, start: open + 1, end: close, footer: shownIn(rows.slice(close + 1)) };
  }
  const start = rows.findLastIndex(({ text }) => /^\S/.test(text));
  const end = rows.findLastIndex(({ text }) => text !== '');
  const [first = '', last = ''] = [rows[start]?.solid, rows[end]?.text];
  const isComposer = MARK.test(first) && !OPTION.test(first) && end > start && UNFRAMED_FOOTER.test(last);
  return isComposer ? { top: start, start, end, footer: [last] } : null;
}

function composerIn(rows: Row[], { pane }: Capture): { top: number; composer: Composer } | null {
  const found = findComposer(rows);
  if (!found) return null;
  const { top, start, end, footer } = found;
  if (footer.length > FOOTER_ROWS || footer.some((row) => /^\S/.test(row) || OPTION.test(row))) return null;
  const inside = rows.slice(start, end);
  const typed = inside.map(({ solid }) => solid.slice(TEXT_COLUMN));
  // In a frame, a second row is a typed newline even when it is blank.
  const isEmpty = !typed.some(Boolean) && (top === start || inside.length === 1);
  const { cursorX = TEXT_COLUMN, cursorY = start } = pane ?? {};
  const composer = {
    draft: isEmpty ? [] : typed,
    placeholder: isEmpty ? (inside[0]?.text.slice(TEXT_COLUMN) ?? '') : '',
    shellMode: inside[0]?.text.startsWith('!') ?? false,
    hasCursor: cursorY >= start && cursorY < end && (!isEmpty || cursorX === TEXT_COLUMN),
    footer,
  };
  return { top, composer };
}

/** The status line's timer is dim, and that of a reply which quotes it is not. */
function kindOf({ text, solid }: Row, hasStyles: boolean): Block['kind'] {
  const ticks = /^[•◦]/.test(text) && TIMER.test(text) && !(hasStyles && TIMER.test(solid));
  return ticks ? 'status' : (KINDS[text.charAt(0)] ?? 'other');
}

function blocksIn(rows: Row[], hasStyles: boolean): Block[] {
  const blocks: Block[] = [{ kind: 'other', rows: [] }];
  for (const row of rows) {
    if (HEAD.test(row.text)) blocks.push({ kind: kindOf(row, hasStyles), rows: [] });
    blocks.at(-1)?.rows.push(row.text);
  }
  return blocks;
}

export function layoutOf(capture: Capture): Layout {
  const rows = rowsOf(capture.screen);
  const found = composerIn(rows, capture);
  const top = found?.top ?? rows.findLastIndex(({ text }) => /^[^\s↑↓]/.test(text) && !OPTION.test(text)) + 1;
  const blocks = blocksIn(rows.slice(0, top), capture.screen.includes('\u001b['));
  return {
    title: capture.pane?.title ?? '',
    blocks,
    turn: blocks.slice(blocks.findLastIndex(({ kind }) => kind === 'prompt') + 1),
    composer: found?.composer ?? null,
    panel: found ? [] : shownIn(rows.slice(top)),
  };
}
