/** Makes each card say on which targets its work is live. */
import { changeTask, hours, isLive, lastRound, type Target, type Task } from '@steward/core';
import type { Git } from '../host/git.ts';
import type { Parts } from '../parts.ts';
import { isMerged } from '../publish/merged.ts';

/** A target that is new does not write in a project's whole past. */
const RECENT_MS = hours(14 * 24);

async function holds(git: Git, revision: string, task: Task): Promise<boolean> {
  if (task.landing && (await git.isAncestor(task.landing.commit, revision))) return true;
  const commit = task.closed?.as === 'merged' && lastRound(task)?.candidate?.commit;
  return commit ? isMerged(git, commit, revision).catch(() => false) : false;
}

/** `isForward` says that the revision holds all that the one before it did, so that no card can have ceased to be live. */
export async function markCards({ tasks }: Parts, git: Git, target: Target, isForward: boolean): Promise<void> {
  const { name, projectId, seen } = target;
  if (!seen?.revision || !seen.healthy) return;
  for (const task of tasks.all()) {
    const { closed, liveOn = [] } = task;
    if (task.projectId !== projectId || (closed?.as !== 'landed' && closed?.as !== 'merged')) continue;
    const was = liveOn.includes(name);
    const couldChange = was ? !isForward : isLive(target) && Date.now() - closed.at < RECENT_MS;
    if (!couldChange || was === (await holds(git, seen.revision, task))) continue;
    await tasks.update(task.id, (latest) => {
      const others = (latest.liveOn ?? []).filter((other) => other !== name);
      return changeTask(
        latest,
        was ? 'noted' : 'went_live',
        { at: Date.now(), by: null },
        { liveOn: was ? others : [...others, name] },
      );
    });
  }
}
