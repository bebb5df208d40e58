/** The reviews that a contract gives to procedures. Each is a task of its own, for which the card waits. */
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type Contract,
  isByProcedure,
  lastRound,
  type ProcedureReview,
  type Round,
  type Task,
  type Verdict,
  type Verification,
} from '@steward/core';
import { messageOf } from '../host/problem.ts';
import type { Parts } from '../parts.ts';
import { whyNotProcedure } from '../procedures/config.ts';
import { acceptedProcedure } from '../procedures/instructions.ts';
import { reviewIn, reviewOf } from '../procedures/review.ts';
import { goalOf } from './job.ts';

const LOOK_EVERY_MS = 200;

const STATUSES = { passed: 'approved', failed: 'vetoed', no_verdict: 'broken' } as const;

/** One sentence with the cause and the next step, or null when this host has them all. */
export function whyNoReviews(parts: Parts, { reviews }: Contract): string | null {
  for (const { name, procedure } of reviews.filter(isByProcedure)) {
    const unfit = whyNotProcedure(parts.config.procedures, procedure, 'read-only');
    if (unfit) return `The review “${name}” ${unfit}.`;
    try {
      acceptedProcedure(parts, procedure);
    } catch (error) {
      return messageOf(error);
    }
  }
  return null;
}

/** They are asked one by one, once the gates and every other review have passed. */
export function nextReview({ gates, verdicts }: Verification, { reviews }: Contract): ProcedureReview | undefined {
  const isClean =
    gates.every(({ status }) => status === 'passed') && verdicts.every(({ status }) => status === 'approved');
  if (gates.length === 0 || !isClean) return undefined;
  return reviews.filter(isByProcedure).find(({ name }) => !verdicts.some((verdict) => verdict.name === name));
}

export async function awaitVerdict(
  parts: Parts,
  card: Task,
  round: Round,
  { name, procedure }: ProcedureReview,
  { base, candidate }: Verification,
  signal: AbortSignal,
): Promise<Verdict> {
  const asked = await reviewOf(parts, {
    ...{ procedure, projectId: card.projectId, commit: candidate, since: base },
    ...{ cardId: card.id, askedAt: round.candidate?.at, origin: { kind: 'review', name }, by: `Review ${name}` },
    context: `The agent that made this change, in task ${card.id}, had been asked for this:\n\n${goalOf(card)}`,
  }).catch(messageOf);
  if (typeof asked === 'string') return { name, agent: round.agent, status: 'broken', reason: asked };
  for (;;) {
    const task = parts.tasks.get(asked.taskId) as Task;
    const { state, findings } = reviewIn(task);
    if (state !== 'pending' && task.procedure) {
      const run = { name: procedure, instructionsHash: task.procedure.instructionsHash, taskId: task.id };
      const agent = lastRound(task)?.agent ?? round.agent;
      return { name, agent, status: STATUSES[state], reason: findings ?? '', procedure: run };
    }
    await sleep(LOOK_EVERY_MS, undefined, { signal });
  }
}
