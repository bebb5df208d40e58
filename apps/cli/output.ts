/** Everything that is printed passes through here, so that no text from a person or an agent can steer the terminal. */
import stringWidth from 'string-width';

export type Format = { json?: boolean };
type Cell = string | number | null | undefined;

/** Control characters other than tab and newline, and the marks that reorder or break a line. */
const STEERING = /[^\P{Cc}\t\n]|[\u2028-\u202e\u2066-\u2069]/gu;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

export const harmless = (text: string): string => text.replaceAll('\r\n', '\n').replace(STEERING, escaped);

export const oneLine = (text: string): string =>
  harmless(text)
    .split(/[\t\n]/)
    .map((part) => part.trim())
    .filter(Boolean)
    .join(' ');

export const indent = (text: string): string => text.trimEnd().replace(/^(?=.)/gm, '  ');

/** JSON leaves some steering characters bare. Escaped, they parse to the same text. */
export const toJson = (value: unknown, spaces?: number): string =>
  JSON.stringify(value, null, spaces).replace(STEERING, escaped);

export function print<T>({ json }: Format, value: T, describe: (value: T) => string): void {
  process.stdout.write(`${json ? toJson(value, 2) : harmless(describe(value))}\n`);
}

/** Progress and advice go to stderr, which leaves stdout to scripts. */
export function remark(text: string): void {
  process.stderr.write(`${harmless(text)}\n`);
}

/** A longer cell pushes the rest of its own row along, and no other. */
const WIDEST_COLUMN = 60;

export function align(rows: Cell[][]): string {
  const cells = rows.map((row) => row.map((cell) => oneLine(String(cell ?? ''))));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [column, cell] of row.entries())
      widths[column] = Math.max(widths[column] ?? 0, Math.min(stringWidth(cell), WIDEST_COLUMN));
  }
  const pad = (cell: string, column: number): string =>
    cell + ' '.repeat(Math.max((widths[column] ?? 0) - stringWidth(cell), 0));
  return cells.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}

export function table<T>(items: T[], columns: Record<string, (item: T) => Cell>, whenEmpty: string): string {
  if (items.length === 0) return whenEmpty;
  const headings = Object.keys(columns).map((heading) => heading.toUpperCase());
  return align([headings, ...items.map((item) => Object.values(columns).map((read) => read(item)))]);
}

/** Labelled values, leaving out those that there are none of. */
export const fields = (values: Record<string, Cell>): string =>
  align(Object.entries(values).filter(([, value]) => value !== null && value !== undefined && value !== ''));

export const paragraphs = (...parts: (string | false | null | undefined)[]): string =>
  parts.filter(Boolean).join('\n\n');

/** In this machine's zone. Swedish is the locale that writes dates as ISO does. */
export const localTime = (iso: string): string =>
  new Date(iso).toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' });
