/** What a judge's answer comes to. Only its own last word counts: never one that is missing, doubled or taken from the diff. */
import { excerpt, GOVERN_LIMITS, type Verdict } from '@steward/core';
import { z } from 'zod';

const READ_CHARS = 20_000;
const FLAT_OBJECT = /\{\s*"(?:[^"\\]|\\.)*"(?:[^{}"]|"(?:[^"\\]|\\.)*")*\}/g;
const AFTER_THE_END = /^[\s`]*$/;

/** Rubrics that were written for other tools bring their own pair of words. */
const spoken = z.object({
  verdict: z.string().regex(/^(approved?|pass|veto(ed)?|reject(ed)?|fail)$/i),
  reason: z.string().trim().min(1),
});

type Finding = Pick<Verdict, 'status' | 'reason'>;

export const broken = (reason: string): Finding => ({ status: 'broken', reason });

/** Quoting, escaping and a diff's own marks make no difference. */
const lettersOf = (text: string): string => text.replace(/\\[nt]|[^\p{L}\p{N}]/gu, '').toLowerCase();

function findingIn(json: string): Finding | null {
  try {
    const { verdict, reason } = spoken.parse(JSON.parse(json));
    const status = /^(approve|pass)/i.test(verdict) ? 'approved' : 'vetoed';
    return { status, reason: excerpt(reason, GOVERN_LIMITS.verdictChars) };
  } catch {
    return null;
  }
}

export function verdictIn(answer: string, diff: string): Finding {
  const end = answer.slice(-READ_CHARS);
  const inDiff = lettersOf(diff);
  const found = [...end.matchAll(FLAT_OBJECT)].flatMap(({ 0: json, index }) => {
    const finding = findingIn(json);
    const isLast = AFTER_THE_END.test(end.slice(index + json.length));
    return finding ? [{ finding, isLast, isQuoted: inDiff.includes(lettersOf(json)) }] : [];
  });
  const last = found.at(-1);
  if (!last?.isLast) return broken(end.trim() ? 'Its answer did not end with a verdict.' : 'It gave no answer.');
  if (last.isQuoted) return broken('Its verdict was quoted from the diff.');
  const disagrees = found.some(({ finding, isQuoted }) => !isQuoted && finding.status !== last.finding.status);
  return disagrees ? broken('It both approved and vetoed.') : last.finding;
}
