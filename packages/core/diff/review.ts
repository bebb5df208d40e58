/** Line comments, as the one message that the agent gets. */
import { LIMITS } from '../limits.ts';
import { DIFF_LIMITS, spellInvisible, startOf } from './diff.ts';
import { inTreeOrder } from './files.ts';

export type LineComment = {
  path: string;
  /** A removed line is counted in the old file, and any other in the new one. */
  side: 'old' | 'new';
  line: number;
  code: string;
  /** The commit that the person was reading, and whether uncommitted work lay on top of it. */
  commit: string;
  uncommitted: boolean;
  text: string;
};

export type Review = { remark: string; comments: LineComment[] };

/** More backticks than the text holds in a row, so that it cannot end its own quotation. */
const fenceFor = (text: string, atLeast: number): string =>
  '`'.repeat(Math.max(atLeast, ...(text.match(/`+/g) ?? []).map(({ length }) => length + 1)));

function describeComment({ path, side, line, code, text }: LineComment): string {
  const place = `${spellInvisible(path)}:${line}`;
  const start = startOf(code.replace(/\r$/, ''), DIFF_LIMITS.quoteChars);
  const quote = spellInvisible(start) + (code.trimEnd().length > start.length ? '…' : '');
  const [tick, fence] = [fenceFor(place, 1), fenceFor(quote, 3)];
  const gap = tick.length > 1 ? ' ' : '';
  const removed = side === 'old' ? ' (a removed line, numbered as in the base)' : '';
  return `${tick}${gap}${place}${gap}${tick}${removed}\n${fence}\n${quote}\n${fence}\n${text.trim()}`;
}

const describeReading = ({ commit, uncommitted }: LineComment): string =>
  `Comments on ${uncommitted ? 'the uncommitted work after ' : ''}commit ${commit.slice(0, 10)}:`;

export function describeReview({ remark, comments }: Review): string {
  const inOrder = comments.toSorted((a, b) => inTreeOrder(a, b) || a.line - b.line);
  const parts = [...new Set(comments.map(describeReading))].flatMap((reading) => [
    reading,
    ...inOrder.filter((comment) => describeReading(comment) === reading).map(describeComment),
  ]);
  return [remark.trim(), ...parts].filter(Boolean).join('\n\n');
}

/** Why a review's message cannot be sent, if it cannot. */
export function describeReviewFault(message: string): string | null {
  if (message === '') return 'There is nothing to send. Comment on a line, or write a remark.';
  const [limit, over] = [LIMITS.messageChars, message.length - LIMITS.messageChars];
  if (over <= 0) return null;
  return `With its quotations, this review is ${over.toLocaleString('en')} over the limit of ${limit.toLocaleString('en')} characters. Shorten or delete some comments.`;
}
