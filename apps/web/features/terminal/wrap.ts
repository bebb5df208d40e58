/** Lays a pane's rows out again for a smaller frame, since the pane itself is never resized. */
import { COLOUR_CODE, type TerminalScreen } from '@steward/protocol';
import stringWidth from 'string-width';

export type Picture = Pick<TerminalScreen, 'columns' | 'cursor'> & { rows: string[] };

/** `codes` are the colours that change just before it. */
type Cell = { codes: string; text: string; width: number; hasCursor: boolean };

const PIECE = new RegExp(`(${COLOUR_CODE.source})`);
/** What rules, borders and gaps are made of. A run of it means the same when it is shorter. */
const FILLER = /^[ \u2500-\u259f]$/;
const PLAIN = '\x1b[0m';
const SHORTEST_RUN = 2;
const letters = new Intl.Segmenter();

const widthOf = (cells: Cell[]): number => cells.reduce((sum, { width }) => sum + width, 0);
const isGap = ({ text, hasCursor }: Cell): boolean => text === ' ' && !hasCursor;

function cellsOf(row: string, cursorX: number | null): Cell[] {
  const cells: Cell[] = [];
  let codes = '';
  let x = 0;
  function add(text: string, width: number): void {
    cells.push({ codes, text, width, hasCursor: cursorX !== null && cursorX >= x && cursorX < x + width });
    codes = '';
    x += width;
  }
  for (const piece of row.split(PIECE)) {
    if (piece.startsWith('\x1b')) codes += piece;
    else if (/^[ -~\u2500-\u259f]*$/.test(piece)) for (const letter of piece) add(letter, 1);
    else {
      for (const { segment } of letters.segment(piece)) {
        if (segment !== '\t') add(segment, stringWidth(segment));
        else for (let left = 8 - (x % 8); left > 0; left -= 1) add(' ', 1);
      }
    }
  }
  while (cursorX !== null && x <= cursorX) add(' ', 1);
  return cells;
}

/** Shortens the longest runs of filler until the row fits, or they are all short. An indent of under half a line stays. */
function squeezed(cells: Cell[], columns: number): Cell[] {
  const excess = widthOf(cells) - columns;
  if (excess <= 0) return cells;
  const indent = cells.findIndex((cell) => !isGap(cell));
  let depth = 0;
  const spare = cells.flatMap((cell, at) => {
    depth = cell.text === cells[at - 1]?.text && FILLER.test(cell.text) ? depth + 1 : 0;
    const stays = depth < SHORTEST_RUN || cell.hasCursor || (at < indent && indent < columns / 2);
    return stays ? [] : [{ cell, depth }];
  });
  const deepest = spare.toSorted((one, other) => other.depth - one.depth).slice(0, excess);
  const dropped = new Set(deepest.map(({ cell }) => cell));
  let codes = '';
  return cells.flatMap((cell) => {
    codes += cell.codes;
    if (dropped.has(cell)) return [];
    const kept = { ...cell, codes };
    codes = '';
    return [kept];
  });
}

/** How many cells go on a line: up to a gap, unless a word is longer than half of it. */
function countForLine(cells: Cell[], room: number): number {
  let width = 0;
  const fitting = cells.findIndex((cell) => {
    width += cell.width;
    return width > room;
  });
  if (fitting === -1) return cells.length;
  const gap = cells.slice(0, fitting + 1).findLastIndex(isGap);
  return gap >= fitting / 2 ? gap + 1 : Math.max(fitting, 1);
}

/** A row's next lines hang under its first word, past any bullet or border. */
function hangOf(cells: Cell[], columns: number): number {
  const firstWord = cells.findIndex(({ text }) => /[\p{L}\p{N}]/u.test(text));
  const margin = cells.slice(0, Math.max(firstWord, 0)).findLastIndex(({ text }) => /\s/.test(text)) + 1;
  return Math.min(margin, Math.floor(columns / 3));
}

function addRow(picture: Picture, all: Cell[]): void {
  const { columns, rows } = picture;
  const length = all.findLastIndex((cell) => !isGap(cell)) + 1;
  const cells = squeezed(all.slice(0, length), columns);
  // Blank cells at the end may be painted: as a band behind the whole row, or as a cursor of the program's own.
  const tail = all.slice(length);
  const band = tail.length > 1 ? all.map(({ codes }) => codes).join('') : '';
  const blank = (count: number): string => (count > 0 ? `${PLAIN}${band}${' '.repeat(count)}${PLAIN}` : '');
  const hang = hangOf(cells, columns);
  let inForce = '';
  let indent = 0;
  do {
    const own = cells.splice(0, countForLine(cells, columns - indent));
    if (cells.length === 0) own.push(...tail.slice(0, 1));
    let line = blank(indent) + inForce;
    let x = indent;
    for (const { codes, text, width, hasCursor } of own) {
      if (hasCursor) picture.cursor = { x, y: rows.length };
      inForce += codes;
      line += x < columns ? codes + text : codes;
      x += width;
    }
    rows.push(band ? line + blank(columns - x) : line);
    indent = hang;
  } while (cells.length > 0);
}

/** Words move to the next line, and rules and gaps shrink. No other letter is lost. */
export function wrapped({ rows, cursor }: Picture, columns: number): Picture {
  const picture: Picture = { columns, rows: [], cursor: null };
  for (const [y, row] of rows.entries()) addRow(picture, cellsOf(row, cursor?.y === y ? cursor.x : null));
  return picture;
}

export const isBlank = (row: string): boolean => row.replace(COLOUR_CODE, '').trim() === '';

/** An agent keeps its input box at the pane's foot, and the void above would push its words out of a shorter frame. */
export function withoutVoids({ columns, rows, cursor }: Picture): Picture {
  const isEmpty = rows.map((row, y) => isBlank(row) && y !== cursor?.y);
  const kept = [...rows.keys()].filter((y) => !(isEmpty[y] && isEmpty[y - 1] && isEmpty[y - 2]));
  return { columns, rows: kept.map((y) => rows[y] ?? ''), cursor: cursor && { ...cursor, y: kept.indexOf(cursor.y) } };
}
