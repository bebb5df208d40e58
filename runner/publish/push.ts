/**
 * Pushes exactly one commit to a task's branch, from the runner's own bare repository.
 *
 * - It looks at the remote first, so repeating a push that landed does nothing.
 * - It replaces what is there only if the worktree once had that commit, as after a rewrite. Anything else is somebody's work.
 */
import type { Task } from '@steward/core';
import type { Git } from '../host/git.ts';
import { RunnerProblem } from '../host/problem.ts';
import type { Parts } from '../parts.ts';
import { bareGit } from './bare.ts';

/** Trying again cannot help with this one. */
export class BranchDiverged extends RunnerProblem {}

async function hasSeen(worktree: Git, task: Task, commit: string, candidate: string): Promise<boolean> {
  if (await worktree.isAncestor(commit, candidate)) return true;
  if (task.rounds.some((round) => round.candidate?.commit === commit)) return true;
  return (await worktree.list(['log', '--walk-reflogs', '--format=%H', 'HEAD', '--'])).includes(commit);
}

/** `stillWanted` is asked last of all. Returns whether the remote holds the commit. */
export async function pushCandidate(
  parts: Parts,
  task: Task,
  remote: string,
  commit: string,
  stillWanted: () => boolean,
): Promise<boolean> {
  const { repository } = parts.checkouts.open(task.projectId);
  const bare = await bareGit(parts, task.projectId);
  const address = await repository.pushAddress(remote);
  const ref = `refs/heads/${task.branch}`;

  const listed = await bare.list(['ls-remote', '--', address, ref]);
  const there = listed.find((line) => line.endsWith(`\t${ref}`))?.split('\t')[0] ?? '';
  // As after a push of their own, so that a person who merges `origin/…` without fetching gets this commit.
  const track = (): Promise<unknown> =>
    repository.git.ask(['update-ref', `refs/remotes/${remote}/${task.branch}`, commit]);
  if (there === commit) return track().then(() => true);
  if (there && !(await hasSeen(repository.git.in(task.worktree.path), task, there, commit))) {
    throw new BranchDiverged(
      `${task.branch} on ${remote} has commits that the worktree lacks. The next round must bring them in.`,
    );
  }

  const pinned = `+${commit}:refs/steward/candidates/${task.id}`;
  const fetch = ['fetch', '--quiet', '--no-tags', '--update-shallow', '--', task.worktree.path, pinned];
  await repository.exclusively(() => bare.run(fetch));
  if (!stillWanted()) return false;
  await bare.run(['push', '--quiet', `--force-with-lease=${ref}:${there}`, '--', address, `${commit}:${ref}`]);
  await track();
  return true;
}
