import { type Candidate, liveRound, type Round, type Task } from '@steward/core';
import type { Repository } from '../checkouts/repository.ts';
import { RunnerProblem } from '../host/problem.ts';
import type { Parts } from '../parts.ts';

/** One candidate on its way out. `task` is as it was when the step began. */
export type Delivery = {
  parts: Parts;
  task: Task;
  round: Round;
  candidate: Candidate;
  base: NonNullable<Task['base']>;
  repository: Repository;
  signal: AbortSignal;
};

/** Trying again cannot help with this one. */
export class Undeliverable extends RunnerProblem {}

export const isCandidateOf = (task: Task | undefined, candidate: Candidate): boolean =>
  task !== undefined && liveRound(task)?.candidate === candidate;

/** False once a person has stopped or cancelled the round, or it has gone back to its agent. */
export const isWanted = ({ parts, task, candidate }: Pick<Delivery, 'parts' | 'task' | 'candidate'>): boolean =>
  isCandidateOf(parts.tasks.get(task.id), candidate);

/** Either switch may be turned off while the gates run. */
export const isDirectOn = ({ parts, task }: Delivery): boolean =>
  parts.settings.of(task.projectId).publish === 'direct' &&
  parts.config.checkoutOf(task.projectId)?.allowDirect === true;
