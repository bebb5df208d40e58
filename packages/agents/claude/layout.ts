/**
 * Claude Code's screen is a conversation, then an input box between two rules, then an indented footer. A menu or a
 * permission prompt replaces the box with a panel. Only the CLI draws in the first column: what the model, a tool or a
 * person wrote is indented, so quoted text cannot pass for structure.
 */
import type { Capture } from '@steward/core';
import { type Row, rowsOf, unwrap } from '../screen.ts';

/** One entry of the conversation. `text` is its first paragraph, unwrapped and without its glyph. */
export type Block = {
  kind: 'prompt' | 'shell' | 'reply' | 'notice' | 'status' | 'result' | 'other';
  text: string;
  rows: string[];
};

export type InputBox = {
  shellMode: boolean;
  /** The rows of the draft, or none. */
  draft: string[];
  placeholder: string;
  /** False when the terminal's cursor is known to be somewhere else. */
  hasCursor: boolean;
};

export type Layout = {
  blocks: Block[];
  box: InputBox | null;
  footer: string[];
  /** With no box, the rows under the last rule, without blank ones. */
  panel: string[];
};

const RULE = /^[─━▔]{3}.*[─━▔]$/;
const INPUT_ROW = /^[❯>!](?: |$)/;
const TEXT_COLUMN = 2;
const GLYPHS: [RegExp, Block['kind']][] = [
  [/^[❯>](?: |$)/, 'prompt'],
  [/^! /, 'shell'],
  [/^[●⏺] /, 'reply'],
  [/^∷ /, 'notice'],
  [/^[·*✢✳✶✻✽] /, 'status'],
  [/^ {1,2}⎿ /, 'result'],
  [/^(?=\S)/, 'other'],
];

const isIndented = (text: string): boolean => !/^\S/.test(text);

/** Older versions draw a rounded frame where newer ones draw rules. */
function unframe(row: Row): Row {
  if (/^[╭╰]─/.test(row.text)) return { ...row, text: row.text.replace(/[╭╮╰╯]/g, '─') };
  if (!row.text.startsWith('│')) return row;
  const margin = INPUT_ROW.test(row.text.slice(2)) ? 2 : 1;
  const inside = (text: string): string => text.slice(margin).replace(/│$/, '').trimEnd();
  return { text: inside(row.text), solid: inside(row.solid), plain: inside(row.plain) };
}

function blocksOf(rows: string[]): Block[] {
  const groups: Omit<Block, 'text'>[] = [{ kind: 'other', rows: [] }];
  for (const row of rows) {
    const [glyph, kind] = GLYPHS.find(([pattern]) => pattern.test(row)) ?? [];
    if (glyph && kind) groups.push({ kind, rows: [row.replace(glyph, '')] });
    else groups.at(-1)?.rows.push(row);
  }
  return groups.map((group) => {
    const end = group.rows.indexOf('');
    return { ...group, text: unwrap(end < 0 ? group.rows : group.rows.slice(0, end)) };
  });
}

function boxOf(rows: Row[], cursor: { column: number; row: number } | null): InputBox {
  const [texts, solids, plains] = (['text', 'solid', 'plain'] as const).map((view) =>
    rows.map((row) => row[view].slice(TEXT_COLUMN)),
  ) as [string[], string[], string[]];
  // The drawn cursor covers a placeholder's first letter, which is therefore not dim.
  const isPlaceholder = unwrap(plains) === '' && unwrap(texts) !== unwrap(solids);
  const isBlank = rows.length === 1 && texts[0] === '' && (cursor?.row !== 0 || cursor.column <= TEXT_COLUMN);
  return {
    shellMode: rows[0]?.text.startsWith('!') ?? false,
    draft: isPlaceholder || isBlank ? [] : solids,
    placeholder: isPlaceholder ? unwrap(texts) : '',
    hasCursor: !cursor || (cursor.row >= 0 && cursor.row < rows.length && cursor.column >= TEXT_COLUMN),
  };
}

export function layoutOf({ screen, pane }: Pick<Capture, 'screen' | 'pane'>): Layout {
  const rows = rowsOf(screen).map(unframe);
  const texts = rows.map((row) => row.text);
  const bottom = texts.findLastIndex((text) => RULE.test(text));
  const first = texts.findLastIndex((text, index) => index < bottom && !isIndented(text));
  const below = texts.slice(bottom + 1).filter(Boolean);
  const hasBox = INPUT_ROW.test(texts[first] ?? '') && RULE.test(texts[first - 1] ?? '') && below.every(isIndented);
  if (!hasBox) {
    const isFramed = bottom > 0 && below.length === 0;
    const top = isFramed ? texts.findLastIndex((text, index) => index < bottom && RULE.test(text)) : bottom;
    const panel = texts.slice(top + 1).filter((text) => text && !RULE.test(text));
    return { blocks: blocksOf(texts.slice(0, Math.max(top, 0))), box: null, footer: [], panel };
  }
  const { cursorX: column, cursorY } = pane ?? {};
  const cursor = column === undefined || cursorY === undefined ? null : { column, row: cursorY - first };
  // The CLI keeps the row above the box for its passing hints.
  const end = isIndented(texts[first - 2] ?? '') && !texts[first - 2]?.includes('⎿') ? first - 2 : first - 1;
  const blocks = blocksOf(texts.slice(0, Math.max(end, 0)));
  return { blocks, box: boxOf(rows.slice(first, bottom), cursor), footer: below, panel: [] };
}
