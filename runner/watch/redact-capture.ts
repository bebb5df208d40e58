/** Takes the secrets out of a capture and leaves its rows, styles and records as a reader needs them. */
import { type Capture, redact } from '@steward/core';

const MASK = '[redacted]';
const STRING_CHARS = 2000;
/** A row that ends this near the pane's edge may go on in the next. */
const WRAP_MARGIN = 10;
const ESC = '\u001b';
const CELL = new RegExp(`${ESC}\\[[0-?]*[ -/]*[@-~]|(${ESC}\\][^${ESC}\u0007]*(?:\u0007|${ESC}\\\\)?)|.`, 'gs');
/** The CLI's own glyph or rule. No secret runs on past it, not even a key whose end is missing. */
const STRUCTURE = /^[^\s -~]/;

type Cell = { text: string; isSecret: boolean };

const textOf = (cells: Cell[]): string => cells.map(({ text }) => text).join('');

/** Marks all but what `redact` leaves of these cells. */
function markSecrets(cells: Cell[]): void {
  const text = textOf(cells);
  const [first = '', ...kept] = redact(text).split(MASK);
  let end = first.length;
  kept.forEach((piece, index) => {
    const found = index === kept.length - 1 ? text.length - piece.length : text.indexOf(piece, end + 1);
    const next = found < 0 ? text.length : found;
    for (const cell of cells.slice(end, next)) cell.isSecret = true;
    end = next + piece.length;
  });
}

function passagesOf(rows: Cell[][], wrapsAt: number): Cell[][] {
  const passages: Cell[][][] = [[]];
  let goesOn = false;
  for (const row of rows) {
    const text = textOf(row);
    if (STRUCTURE.test(text)) passages.push([]);
    const start = goesOn ? text.length - text.trimStart().length : 0;
    const end = text.trimEnd().length;
    passages.at(-1)?.push(goesOn ? [] : [{ text: '\n', isSecret: false }], row.slice(start, end));
    goesOn = end >= wrapsAt;
  }
  return passages.map((passage) => passage.flat());
}

function drawRow(cells: Cell[]): string {
  let isMasked = false;
  const draw = ({ text, isSecret }: Cell): string => {
    if (text.startsWith(ESC)) return text;
    const wasMasked = isMasked;
    isMasked = isSecret && (wasMasked || text.trim() !== '');
    if (!isMasked) return text;
    return wasMasked ? '' : MASK;
  };
  return cells.map(draw).join('');
}

/** A secret is found although a colour changes in it or it wraps. A link's hidden address is dropped. */
export function redactScreen({ screen, pane }: Pick<Capture, 'screen' | 'pane'>): string {
  const rows = screen
    .split('\n')
    .map((row) => [...row.matchAll(CELL)].flatMap(([text, link]): Cell[] => (link ? [] : [{ text, isSecret: false }])));
  const visible = rows.map((row) => row.filter(({ text }) => !text.startsWith(ESC)));
  const widths = [Number.POSITIVE_INFINITY, ...(pane?.width ? [pane.width - WRAP_MARGIN] : [])];
  for (const passage of widths.flatMap((wrapsAt) => passagesOf(visible, wrapsAt))) markSecrets(passage);
  return rows.map(drawRow).join('\n');
}

/** Both ends stay, because a message's start tells an error and its end a question. */
function redactValue(key: string, value: unknown): unknown {
  if (typeof value !== 'string') return value;
  if (redact(`${key}=x`) !== `${key}=x` || /^(?:authorization|cookie)$/i.test(key)) return MASK;
  const text = redact(value);
  return text.length > STRING_CHARS ? `${text.slice(0, STRING_CHARS / 2)}…${text.slice(1 - STRING_CHARS / 2)}` : text;
}

export function redactCapture(capture: Capture): Capture {
  const rest: Capture = JSON.parse(JSON.stringify({ ...capture, screen: '' }, redactValue));
  return { ...rest, screen: redactScreen(capture) };
}
