/** A read-only procedure's verdict on one exact commit. It is asked for once for each commit and instructions. */
import {
  close,
  describeChange,
  findingsOf,
  type Instant,
  lastRound,
  type ReviewState,
  stateOfReview,
  type Task,
} from '@steward/core';
import { RunnerProblem } from '../host/problem.ts';
import type { Parts } from '../parts.ts';
import { countSession } from '../proving/use.ts';
import { whyNotProcedure } from './config.ts';
import { acceptedProcedure } from './instructions.ts';
import { fileRun, type RunRequest } from './run.ts';

type Question = Pick<RunRequest, 'projectId' | 'origin' | 'by' | 'context'> & {
  procedure: string;
  commit: string;
  /** The commit to compare it with. */
  since?: string | null;
  /** The card whose contract asks. */
  cardId?: string;
  /** A review that ended with no verdict before this moment is replaced by another. Left out, none is. */
  askedAt?: Instant;
};

/** With `no_verdict`, `findings` says what became of it. */
export type Review = { state: ReviewState; taskId: string; findings: string | null };

const endOf = (task: Task): Instant => task.closed?.at ?? lastRound(task)?.ending?.at ?? task.change.at;

function whatBecameOf(task: Task): string {
  const kind = task.closed?.as ?? (lastRound(task)?.ending?.failure ? 'failed' : 'stopped');
  return `Its card ${task.id} ended with no verdict. ${describeChange({ ...task, change: { ...task.change, kind } })}`;
}

export function reviewIn(task: Task): Review {
  const state = stateOfReview(task);
  return { state, taskId: task.id, findings: state === 'no_verdict' ? whatBecameOf(task) : findingsOf(task) };
}

export async function withdrawReview(parts: Parts, taskId: string, note: string): Promise<void> {
  await countSession(parts, taskId);
  await parts.tasks.update(taskId, (task) =>
    task.closed ? null : close(task, 'cancelled', { at: Date.now(), by: null }, note),
  );
}

export async function reviewOf(parts: Parts, question: Question): Promise<Review> {
  const { procedure: name, projectId, commit, since, cardId = null, askedAt = 0 } = question;
  const unfit = whyNotProcedure(parts.config.procedures, name, 'read-only');
  if (unfit) throw new RunnerProblem(`The review ${unfit}.`);
  const accepted = acceptedProcedure(parts, name);
  const idOf = (attempt: number): string =>
    parts.duties.idFor('review', projectId, name, accepted.hash, commit, attempt);
  let attempts = 0;
  while (parts.tasks.get(idOf(attempts + 1))) attempts += 1;

  const known = parts.tasks.get(idOf(attempts));
  if (known && (stateOfReview(known) !== 'no_verdict' || endOf(known) >= askedAt)) return reviewIn(known);
  if (known) await withdrawReview(parts, known.id, 'Replaced by a newer review');
  const title = `Review ${commit.slice(0, 7)} with ${name}`;
  const request = { ...question, id: idOf(attempts + 1), title, inputs: { commit, since } };
  return reviewIn(await fileRun(parts, accepted, request, { cardId, verdict: null }));
}
