/**
 * A run of a procedure is an ordinary task that knows its exact inputs.
 *
 * - A read-only run never has a candidate to publish: its `finish` closes it, and its summary is its findings.
 * - A writing run is a card like any other, except that it closes by itself when it has changed nothing.
 * - Only a verdict of `pass` is a pass.
 */
import { type Candidate, lastRound, statusOf, type Task } from '../task.ts';
import { changeRound, ended } from '../task-changes.ts';
import type { Instant } from '../time.ts';

export const ACCESSES = ['read-only', 'write'] as const;
export type Access = (typeof ACCESSES)[number];

export const REVIEW_VERDICTS = ['pass', 'fail'] as const;
export type ReviewVerdict = (typeof REVIEW_VERDICTS)[number];

/** A commit, and the one since which things are new. Null is no range: all of it is to be looked at. */
export type Range = { commit: string; since: string | null };

export type ProcedureRun = Range & {
  name: string;
  access: Access;
  /** SHA-256 in hex. The instructions themselves are the start of the brief. */
  instructionsHash: string;
  world: Range | null;
  /** Null unless it is a review. `cardId` is the card whose contract waits for it. */
  review: { cardId: string | null; verdict: ReviewVerdict | null } | null;
};

export const isReadOnly = ({ procedure }: Task): boolean => procedure?.access === 'read-only';

/** It runs in the place of the card that waits for it, and is a part of that card's publication. */
export const isCardsReview = ({ procedure }: Task): boolean => Boolean(procedure?.review?.cardId);

type Findings = { candidate: Candidate; verdict: ReviewVerdict | null };

export function closeAsReported(task: Task, round: number, { candidate, verdict }: Findings, at: Instant): Task | null {
  const stamp = { at, by: null };
  const { procedure: run } = task;
  const procedure = run?.review ? { ...run, review: { ...run.review, verdict } } : run;
  const closed = { as: 'reported', ...stamp, note: null } as const;
  return changeRound({ ...task, procedure, closed }, round, 'reported', stamp, () => ({
    ...ended('finished', stamp),
    candidate: { ...candidate, publication: 'unchanged' },
    owed: null,
  }));
}

export const findingsOf = (task: Task): string | null =>
  task.closed?.as === 'reported' ? (lastRound(task)?.candidate?.summary ?? null) : null;

/** Findings are Markdown, and a line has no use for its headings, bullets and stars. */
export const proseOf = (findings: string): string =>
  findings
    .split('\n')
    .map((line) =>
      line
        .trim()
        .replace(/^#{1,6} (.*)/, '· $1 ·')
        .replace(/^[-*] /, '· '),
    )
    .filter(Boolean)
    .join(' ')
    .replace(/\*\*(\w[^*]*)\*\*/g, '$1')
    .replaceAll('· ·', '·')
    .replace(/^· | ·$/g, '');

export type ReviewState = 'pending' | 'passed' | 'failed' | 'no_verdict';

export function stateOfReview(task: Task): ReviewState {
  const verdict = task.procedure?.review?.verdict;
  if (verdict) return verdict === 'pass' ? 'passed' : 'failed';
  return task.closed || statusOf(task) === 'blocked' ? 'no_verdict' : 'pending';
}

/** What a run that closed by itself came to, in a word or two. */
export function describeReport({ procedure }: Task): string {
  const verdict = procedure?.review?.verdict;
  if (verdict) return verdict === 'pass' ? 'Review passed' : 'Review failed';
  return procedure?.access === 'write' ? 'No changes' : 'Findings';
}
