/**
 * Whether a task has landed. Only the remote can say, so a push's exit code and a missing record count for nothing.
 *
 * - The base holds its outcome commit: it has landed, however far the base has moved on and whatever was cancelled since.
 * - The base holds another commit with its trailer, as after a rebase or a push by its last runner: it has been merged.
 */
import { changeTask, close, isPushInDoubt, LANDING_TRAILER, land, mayStillArrive, type Task } from '@steward/core';
import type { Git } from '../host/git.ts';
import type { Parts } from '../parts.ts';

async function carriesTrailer(git: Git, { id, base }: Task, tip: string): Promise<boolean> {
  const since = base ? [`^${base.commit}`] : [];
  const mentions = ['--fixed-strings', `--grep=${LANDING_TRAILER}: ${id}`];
  const format = `--format=%(trailers:key=${LANDING_TRAILER},valueonly)`;
  const named = await git.list([
    'log',
    '--no-show-signature',
    '--ignore-missing',
    ...mentions,
    format,
    tip,
    ...since,
    '--',
  ]);
  return named.includes(id);
}

/** Closes the task if `tip`, freshly fetched, holds its work, and says whether it does. */
export async function noticeLanding({ tasks }: Parts, git: Git, task: Task, tip: string): Promise<boolean> {
  const { landing } = task;
  const stamp = { at: Date.now(), by: null };
  if (landing && isPushInDoubt(task) && (await git.isAncestor(landing.commit, tip))) {
    await tasks.update(task.id, (latest) => land({ ...latest, landing }, stamp.at));
    return true;
  }
  if (await carriesTrailer(git, task, tip)) {
    await tasks.update(task.id, (latest) =>
      latest.closed && !isPushInDoubt(latest) ? null : close(latest, 'merged', stamp),
    );
    return true;
  }
  if (landing && isPushInDoubt(task) && !mayStillArrive(landing, tip, stamp.at)) {
    await tasks.update(task.id, (latest) =>
      latest.landing === landing
        ? changeTask(latest, 'noted', stamp, { landing: { ...landing, pushedAt: null } })
        : null,
    );
  }
  return false;
}
