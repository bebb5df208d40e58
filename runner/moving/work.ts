/**
 * The work so far, for a runner that may have to continue it: one commit on top of the worktree's HEAD that holds its
 * uncommitted files, and says what the task has used. It has a ref of its own, which is replaced each time, so the task's history stays a story.
 */
import { existsSync } from 'node:fs';
import type { Task } from '@steward/core';
import { taskLoop } from '@steward/protocol';
import { inScratch } from '../diff/scratch.ts';
import { snapshotFolder } from '../diff/snapshot.ts';
import { Git } from '../host/git.ts';
import type { Parts } from '../parts.ts';
import { countSession, usedByRound } from '../proving/use.ts';
import { addWorktree } from '../rounds/worktree.ts';
import { FETCH, HEAD_REFS } from '../tasks/task-ref.ts';

export const WORK_REFS = 'refs/steward/work/';

const AS_STEWARD = ['-c', 'user.name=Steward', '-c', 'user.email=steward@localhost'];

/** Returns whether there was anything new. It writes nothing in the worktree or its repository. */
export async function saveWork(parts: Parts, task: Task): Promise<boolean> {
  const { tasks, env } = parts;
  if (task.loop) await countSession(parts, task.id);
  const used = JSON.stringify(task.loop ? usedByRound(parts, task) : []);
  const worktree = new Git(task.worktree.path, env);
  const ref = `${WORK_REFS}${task.id}`;
  const head = await worktree.run(['rev-parse', 'HEAD']);
  const saved = await tasks.gitOf(task.projectId).ask(['log', '-1', '--format=%P %T %b', ref, '--']);
  return inScratch(worktree, env, async (scratch) => {
    const { tree } = await snapshotFolder(scratch);
    if (saved?.trim() === `${head} ${tree} ${used}`) return false;
    const commit = await scratch.run([
      ...AS_STEWARD,
      'commit-tree',
      '-p',
      head,
      '-m',
      'Uncommitted work',
      '-m',
      used,
      tree,
    ]);
    await tasks.fetchWork(task, head, `${HEAD_REFS}${task.id}`);
    await tasks.fetchWork(task, commit, ref, scratch.env.GIT_DIR);
    return true;
  });
}

/** A task records a round's use only when that ends, and a move must not refill its budget. */
export async function withSavedUse(git: Git, task: Task, saved: string | null): Promise<Task> {
  if (!task.loop || !saved) return task;
  const used = taskLoop.shape.usedByRound.parse(JSON.parse(await git.run(['log', '-1', '--format=%b', saved, '--'])));
  const recorded = task.loop.usedByRound;
  const merged = used.map((use, index) =>
    recorded[index] && recorded[index].tokens > use.tokens ? recorded[index] : use,
  );
  return { ...task, loop: { ...task.loop, usedByRound: [...merged, ...recorded.slice(used.length)] } };
}

/** Takes back a worktree that was made for a move which did not happen. No agent has been in it. */
export async function discardWorktree(parts: Parts, { projectId, worktree }: Task): Promise<void> {
  if (!existsSync(worktree.path)) return;
  const { repository } = parts.checkouts.open(projectId);
  await repository.exclusively(() => repository.work.run(['worktree', 'remove', '--force', worktree.path]));
}

type Work = { arrival: string; head: string; uncommitted: string | null };

/** Makes an arriving task's worktree, as the last runner left it. Its set-up runs when a round needs it. */
export async function restoreWork(parts: Parts, task: Task, { arrival, head, uncommitted }: Work): Promise<void> {
  const { repository } = parts.checkouts.open(task.projectId);
  const git = repository.work;
  const bare = parts.home.repository(task.projectId);
  await repository.exclusively(() => repository.git.run([...FETCH, '--', bare, arrival, uncommitted ?? head]));
  await repository.clone?.lend(uncommitted ?? head);

  // A task that comes back has an old worktree here, which keeps its files and gives up the branch.
  const earlier = parts.tasks.get(task.id)?.worktree.path;
  if (earlier && existsSync(earlier)) await git.in(earlier).run(['checkout', '--quiet', '--detach']);
  await discardWorktree(parts, task);
  await git.run(['update-ref', '--create-reflog', `refs/heads/${task.branch}`, head]);
  await addWorktree(repository, task, head);
  if (!uncommitted) return;
  await git.in(task.worktree.path).run(['read-tree', '--reset', '-u', uncommitted]);
  await git.in(task.worktree.path).run(['reset', '--quiet']);
}
