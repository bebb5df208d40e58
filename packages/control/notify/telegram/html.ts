/** Lines as Telegram's HTML, in as many messages as they need. Nothing is dropped, and no tag or escape is ever cut. */
import type { Line, Span } from '../message.ts';

/** Telegram counts what is shown. Counting the markup too keeps clear of its unstated limit on a message's links. */
const MESSAGE_CHARS = 4096;
/** Past this many, Telegram drops the formatting. */
const MESSAGE_TAGS = 100;
const PRE_CHARS = MESSAGE_CHARS - '<pre></pre>'.length;
/** Short enough to fit a message with every character escaped. It ends at a space where there is one. */
const PIECE = /.{1,500}(?:\s|$)|.{1,500}/gsu;

const escaped = (text: string): string =>
  text
    .replace(/[\0\p{Surrogate}]/gu, '\uFFFD')
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');

/** Telegram drops a link to a host with no dot, such as localhost. */
const isLinkable = (href: string): boolean => URL.parse(href)?.hostname.includes('.') ?? false;

type Styled = Exclude<Span, string>;

function markUp({ text, href, strong }: Styled): string {
  const words = strong ? `<b>${escaped(text)}</b>` : escaped(text);
  return href ? `<a href="${escaped(href).replaceAll('"', '&quot;')}">${words}</a>` : words;
}

function styled(span: Span): Styled[] {
  if (typeof span === 'string') return [{ text: span }];
  const { href, ...words } = span;
  return !href || isLinkable(href) ? [span] : [words, { text: ` (${href})` }];
}

const fits = (html: string, chars: number): boolean => html.length <= chars && html.split('</').length <= MESSAGE_TAGS;

/** Joins neighbours for as long as they fit. */
function pack(parts: string[], joint: string, chars: number): string[] {
  const packed: string[] = [];
  for (const part of parts) {
    const joined = `${packed.at(-1)}${joint}${part}`;
    if (packed.length > 0 && fits(joined, chars)) packed[packed.length - 1] = joined;
    else packed.push(part);
  }
  return packed;
}

/** A span may hold line ends of its own, which are places to cut too. */
function rowsOf(line: Line): Styled[][] {
  const rows: Styled[][] = [[]];
  for (const span of line.flatMap(styled)) {
    for (const [index, text] of span.text.split('\n').entries()) {
      if (index > 0) rows.push([]);
      if (text !== '') rows.at(-1)?.push({ ...span, text });
    }
  }
  return rows;
}

function writeRow(row: Styled[], chars: number): string[] {
  const whole = row.map(markUp).join('');
  if (fits(whole, chars)) return [whole];
  const pieces = row.flatMap((span) => (span.text.match(PIECE) ?? []).map((text) => markUp({ ...span, text })));
  return pack(pieces, '', chars);
}

const writeLines = (lines: Line[], chars: number): string[] =>
  lines.flatMap(rowsOf).flatMap((row) => writeRow(row, chars));

const showsSomething = (html: string): boolean => html.replace(/<[^>]*>/g, '').trim() !== '';

/** At least one, since Telegram takes no empty message. */
export function writeMessages(lines: Line[], excerpt: string | null = null): string[] {
  const blocks = pack(writeLines([[excerpt ?? '']], PRE_CHARS), '\n', PRE_CHARS).map((html) => `<pre>${html}</pre>`);
  const rows = [...writeLines(lines, MESSAGE_CHARS), ...blocks.filter(showsSomething)];
  const messages = pack(rows, '\n', MESSAGE_CHARS).filter(showsSomething);
  return messages.length > 0 ? messages : ['…'];
}
