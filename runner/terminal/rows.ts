/** Turns a capture into rows that stand alone and hold nothing but text and colours. */
import { COLOUR_CODE, TERMINAL_LIMITS } from '@steward/protocol';

// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour, a link, any other control character, or text.
const PIECE = /\x1b\[([\d;:]*)m|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|((?!\t)\p{Cc})|([\t\P{Cc}]+)/gu;
const SHIFT_OUT = '\x0e';
const SHIFT_IN = '\x0f';
/** What the letters from ` to ~ stand for between those two. */
const LINE_DRAWING = '◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·';

const drawLines = (text: string): string =>
  text.replace(/[`-~]/g, (letter) => LINE_DRAWING.charAt(letter.charCodeAt(0) - '`'.charCodeAt(0)));

/** tmux writes each of a cell's colours, and its attributes, as a code of its own. */
function partOf(codes: string): string {
  const first = Number.parseInt(codes, 10);
  if ((first >= 30 && first <= 39) || (first >= 90 && first <= 97)) return 'text';
  if ((first >= 40 && first <= 49) || (first >= 100 && first <= 107)) return 'background';
  return first === 58 || first === 59 ? 'underline' : codes;
}

const fitted = (row: string): string =>
  row.length <= TERMINAL_LIMITS.rowChars ? row : row.replace(COLOUR_CODE, '').slice(0, TERMINAL_LIMITS.rowChars);

/** tmux lets a colour run on from one line into the next, so each row starts with what is in force. */
export function standaloneRows(lines: string[]): string[] {
  const inForce = new Map<string, string>();
  let isDrawing = false;
  return lines.map((line) => {
    let row = [...inForce.values()].join('');
    for (const [piece, codes, control, text] of line.matchAll(PIECE)) {
      if (control === SHIFT_OUT || control === SHIFT_IN) isDrawing = control === SHIFT_OUT;
      if (text) row += isDrawing ? drawLines(text) : text;
      if (codes === undefined) continue;
      if (/^0?(;|$)/.test(codes)) inForce.clear();
      inForce.set(partOf(codes), piece);
      row += piece;
    }
    return fitted(row);
  });
}

/** The rows that differ, as many as fit in one message. Starting at `first` lets each have its turn in a flood. */
export function changedRows(shown: string[], rows: string[], first: number): [number, string][] {
  const changed: [number, string][] = [];
  let chars = 0;
  for (let step = 0; step < rows.length; step += 1) {
    const at = (first + step) % rows.length;
    const row = rows[at] ?? '';
    if (row === shown[at]) continue;
    chars += row.length;
    if (chars > TERMINAL_LIMITS.screenChars) break;
    changed.push([at, row]);
  }
  return changed;
}
