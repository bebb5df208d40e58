/** A pasted list as cards. Each line at the margin is a card, and what is indented under it is its brief. */
import { LIMITS } from '@steward/core';

export type Listed = { title: string; brief: string };

const MARKER = /^(?:(?:[-*+]|\(?\d{1,3}[.)])(?:\s+|$)|[•◦▪‣–—☐☑☒]\s*)?(?:\[[ xX]?\](?:\s+|$))?/;
const RULE = /^([-*_=])\1{2,}$/;

const depthOf = (line: string): number => /^\s*/.exec(line)?.[0].replaceAll('\t', '    ').length ?? 0;
const bare = (line: string): string => line.trim().replace(MARKER, '');
const isMarked = (line: string): boolean => bare(line) !== line.trim();
const linesOf = (text: string): string[] => text.split(/\r\n|[\r\n\u2028\u2029]/);
const paragraphs = (...parts: string[]): string => parts.filter(Boolean).join('\n\n');

/** Less the indent that they share, so that Markdown does not take them for code. */
function dedented(lines: string[]): string {
  const indents = lines.filter((line) => line.trim()).map((line) => line.length - line.trimStart().length);
  const shared = indents.reduce((least, indent) => Math.min(least, indent), Number.POSITIVE_INFINITY);
  return lines
    .map((line) => line.slice(shared))
    .join('\n')
    .replace(/^\n+/, '')
    .trimEnd();
}

/** A line that is too long for a title is cut, and the brief begins with all of it. */
function cardOf(line: string, brief: string): Listed {
  const title = line.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  if (title.length <= LIMITS.titleChars) return { title, brief };
  const start = title.slice(0, LIMITS.titleChars - 1).replace(/\p{Surrogate}$/u, '');
  return { title: `${start}…`, brief: paragraphs(title, brief) };
}

/** A heading is no card: it ends the brief of each card under it. */
export function readList(text: string): Listed[] {
  const lines = linesOf(text).filter((line) => !RULE.test(line.trimEnd()));
  const entries: { line: string; under: string[] }[] = [];
  for (const line of lines) {
    const last = entries.at(-1);
    // One space is how a numbered list lines up 9 with 10.
    if (last && (line.trim() === '' || depthOf(line) > depthOf(last.line) + 1)) last.under.push(line);
    else if (bare(line) !== '') entries.push({ line, under: [] });
  }
  let heading = '';
  return entries.flatMap(({ line, under }, index) => {
    const next = entries[index + 1];
    const introduces = !isMarked(line) && line.trimEnd().endsWith(':') && next && isMarked(next.line);
    if (next && dedented(under) === '' && (introduces || /^\s*#+ /.test(line))) {
      heading = line.replace(/^\s*#+ |:\s*$/g, '').trim();
      return [];
    }
    return cardOf(bare(line), paragraphs(dedented(under), heading && `Listed under: ${heading}`));
  });
}

/** The same text as one card, added to what was typed already. Without a title, its first line is one. */
export function asOneCard(text: string, typed: Listed): Listed {
  const lines = linesOf(text.trim());
  if (typed.title.trim()) return { title: typed.title, brief: paragraphs(typed.brief, lines.join('\n')) };
  const [first = '', ...rest] = lines;
  const isItem = isMarked(first) && readList(text).length > 1;
  return cardOf(bare(first).replace(/^#+ /, ''), paragraphs(typed.brief, dedented(isItem ? lines : rest)));
}
