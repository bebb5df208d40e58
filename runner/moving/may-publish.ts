import type { Task } from '@steward/core';
import type { Parts } from '../parts.ts';

/** Whether this runner still owns the task. Ask it just before anything is pushed. */
export async function mayPublish(parts: Parts, task: Task, signal: AbortSignal): Promise<boolean> {
  signal.throwIfAborted();
  return parts.tasks.all().some(({ id }) => id === task.id);
}
