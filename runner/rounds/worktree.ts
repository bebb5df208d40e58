/** A task's worktree, in the user's own repository so that it inherits that repository's trust, or in the agents' clone. */
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Candidate, isReadOnly, type Task } from '@steward/core';
import type { Checkout } from '../checkouts/config.ts';
import type { Repository } from '../checkouts/repository.ts';
import { copyPath, makeFolder, removePath } from '../host/files.ts';
import type { Git } from '../host/git.ts';
import type { Parts } from '../parts.ts';
import { isMerged } from '../publish/merged.ts';
import { clearPinnedWorld } from '../world/world.ts';

export const worktreeExists = ({ worktree: { state, path } }: Task): boolean =>
  existsSync(state === 'adopted' ? path : join(path, '.git'));

/** Untracked files count, whatever the user's git settings hide. Ignored files do not. */
export const uncommittedChanges = (git: Git): Promise<string[]> =>
  git.list(['status', '--porcelain', '--untracked-files=normal', '--ignore-submodules=none']);

export async function addWorktree(repository: Repository, task: Task, baseCommit: string): Promise<void> {
  if (worktreeExists(task)) return;
  const git = repository.work;
  const { branch, worktree } = task;
  makeFolder(dirname(worktree.path));
  await repository.clone?.lend(baseCommit);
  await repository.exclusively(async () => {
    // `--force` takes over the record of a worktree whose folder was deleted, without pruning the user's own.
    const what = (await git.commitOf(`refs/heads/${branch}`))
      ? ['--force', worktree.path, branch]
      : ['--no-track', '-b', branch, worktree.path, baseCommit];
    await git.run(['worktree', 'add', '--quiet', ...what]);
  });
}

/** A file that the worktree would not ignore is left out: the agent might commit it. */
export async function copyIgnoredFiles(checkout: Pick<Checkout, 'path' | 'copy'>, worktree: Git): Promise<void> {
  for (const file of checkout.copy) {
    const [from, to] = [join(checkout.path, file), join(worktree.folder, file)];
    if (!existsSync(from) || existsSync(to)) continue;
    if ((await worktree.ask(['check-ignore', '--quiet', '--', file])) === null) continue;
    copyPath(checkout.path, file, to);
  }
}

const publishedAs = ({ rounds }: Task, publication: Candidate['publication']): string[] =>
  rounds.flatMap(({ candidate }) => (candidate?.publication === publication ? [candidate.commit] : []));

/** Whether a commit's work is somewhere besides this worktree's branch. */
async function isElsewhere(git: Git, task: Task, commit: string, baseTip: string): Promise<boolean> {
  const published = [...publishedAs(task, 'pushed'), ...publishedAs(task, 'landed')];
  const copies = ['--ignore-missing', commit, '--not', baseTip, ...published, '--remotes'];
  const onlyHere = await git.run(['rev-list', '--max-count=1', ...copies]);
  return onlyHere === '' || isMerged(git, commit, baseTip);
}

/** Removes the worktree of a task that is over, unless it holds the only copy of any work. */
export async function removeWorktree(parts: Parts, task: Task): Promise<'removed' | 'kept'> {
  const { repository } = parts.checkouts.open(task.projectId);
  const git = repository.work;
  const { branch, base, worktree } = task;
  if (!base) return 'removed';
  // Its agent was told that nothing there is kept.
  if (isReadOnly(task)) {
    removePath(worktree.path);
    await repository.exclusively(() => git.ask(['worktree', 'remove', '--force', '--force', worktree.path]));
    await git.ask(['branch', '--delete', '--force', branch]);
    await clearPinnedWorld(parts, task);
    removePath(parts.home.rounds(task.id));
    return 'removed';
  }
  // Offline, the base as it was when the task began is the safe guess: it can only keep more.
  const baseTip = await repository.fetchTip(base.branch).catch(() => base.commit);

  if (worktreeExists(task)) {
    const inside = git.in(worktree.path);
    if ((await uncommittedChanges(inside)).length > 0) return 'kept';
    const head = await inside.run(['rev-parse', 'HEAD']);
    if (!(await isElsewhere(git, task, head, baseTip))) return 'kept';
  }
  // Without `--force`, git refuses too if anything was written in the meantime, or if it holds submodules.
  await repository.exclusively(() => git.ask(['worktree', 'remove', worktree.path]));
  if (existsSync(worktree.path)) return 'kept';

  const tip = await git.commitOf(`refs/heads/${branch}`);
  const isInBase = tip && (publishedAs(task, 'landed').includes(tip) || (await isMerged(git, tip, baseTip)));
  if (isInBase) await git.ask(['branch', '--delete', '--force', branch]);
  await clearPinnedWorld(parts, task);
  for (const folder of [parts.home.rounds(task.id), parts.home.loop(task.id)]) removePath(folder);
  return 'removed';
}
