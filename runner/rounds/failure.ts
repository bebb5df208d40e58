import { changeRound, ended, excerpt, type Failure, LIMITS, type Task } from '@steward/core';
import type { Parts } from '../parts.ts';

/** Ends a round and blocks its card. A program's output is kept only where the project ships session content. */
export async function failRound(parts: Parts, task: Task, round: number, failure: Failure): Promise<void> {
  const ships = parts.settings.of(task.projectId).shipContent;
  const bounded: Failure = {
    cause: failure.cause,
    detail: excerpt(failure.detail, LIMITS.detailChars),
    output: ships && failure.output ? excerpt(failure.output, LIMITS.excerptChars) : null,
  };
  const stamp = { at: Date.now(), by: null };
  await parts.tasks.update(task.id, (latest) =>
    changeRound(latest, round, 'failed', stamp, () => ended('failed', stamp, bounded)),
  );
}
