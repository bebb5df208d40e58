/**
 * The Markdown parser takes time by the square of the marks in one block, and of the lines in one list, and recurses as
 * deep as they nest. Text past these limits is shown as it was written, so that none can freeze a page.
 */
const MAX_LINES = 1500;
const MAX_MARKS = 6000;
const MAX_MARKS_IN_BLOCK = 1500;
const MAX_COLUMNS = 30;

const MARKS = /[*_~`[\]<|&@\\]/g;
const DEEP_NESTING = /^(?:[ \t]*(?:>|[-+*][ \t]|\d{1,9}[.)][ \t]|\[\^[^\]]{0,999}\]:)){12}/;

const count = (text: string, what: RegExp): number => text.match(what)?.length ?? 0;

export function isQuickToParse(text: string): boolean {
  const lines = text.split(/\r\n?|\n/);
  if (lines.length > MAX_LINES || count(text, MARKS) > MAX_MARKS) return false;
  if (lines.some((line) => DEEP_NESTING.test(line) || count(line, /\|/g) > MAX_COLUMNS)) return false;
  const cost = text.split(/\n\r?\n/).reduce((sum, block) => sum + count(block, MARKS) ** 2, 0);
  return cost <= MAX_MARKS_IN_BLOCK ** 2;
}
