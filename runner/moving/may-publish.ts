import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasLeft, type Task } from '@steward/core';
import type { Parts } from '../parts.ts';
import { retryDelay } from './task-remotes.ts';

/** A remote that is back within these has troubled nobody. */
const FAILURES_BEFORE_TELLING = 4;
const BEAT_MS = 250;

/** So that Stop does not wait for a remote that hangs. */
async function aborted(signal: AbortSignal): Promise<void> {
  if (!signal.aborted) await once(signal, 'abort');
  signal.throwIfAborted();
}

/**
 * Whether this runner still owns the task. Ask it just before anything is pushed. Where there is a task remote, only that
 * can say, so this waits until it has taken the task's newest revision. A runner that takes the task later sees that one.
 */
export async function mayPublish({ tasks, taskRemotes }: Parts, task: Task, signal: AbortSignal): Promise<boolean> {
  const hasGone = (): boolean => {
    const latest = tasks.get(task.id) ?? task;
    return hasLeft(latest) || latest.moves.length !== task.moves.length;
  };
  const givenUp = aborted(signal);
  givenUp.catch(() => {});
  try {
    for (let failures = 1; !hasGone(); failures++) {
      try {
        await Promise.race([taskRemotes.exchange(task), givenUp]);
        return !hasGone();
      } catch {
        if (failures >= FAILURES_BEFORE_TELLING) taskRemotes.heldUp.add(task.id);
        const retryAt = Date.now() + retryDelay(failures);
        do await sleep(BEAT_MS, undefined, { signal });
        while (Date.now() < retryAt && taskRemotes.isFailing(task.projectId));
      }
    }
    return false;
  } finally {
    taskRemotes.heldUp.delete(task.id);
  }
}
