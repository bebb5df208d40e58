/**
 * Pushes exactly one commit to a task's branch, from the runner's own bare repository.
 *
 * - It looks at the remote first, so repeating a push that landed does nothing.
 * - It replaces what is there only if the worktree once had that commit, as after a rewrite. Anything else is somebody's work.
 */
import type { Task } from '@steward/core';
import type { Repository } from '../checkouts/repository.ts';
import { Git, withGitConfig } from '../host/git.ts';
import { RunnerProblem } from '../host/problem.ts';
import type { Parts } from '../parts.ts';

/** Trying again cannot help with this one. */
export class BranchDiverged extends RunnerProblem {}

const TRANSPORT_SETTINGS = '^(credential\\.|http\\.|ssh\\.|protocol\\.|safe\\.|core\\.(sshcommand|gitproxy|askpass)$)';

/** The bare repository reaches the remote as the checkout would, and takes none of its other settings or hooks. */
async function bareGit(parts: Parts, task: Task, repository: Repository): Promise<Git> {
  const found = (await repository.git.ask(['config', '-z', '--get-regexp', TRANSPORT_SETTINGS])) ?? '';
  const settings = found
    .split('\0')
    .filter(Boolean)
    .map((setting): [string, string] => {
      const [key = '', ...value] = setting.split('\n');
      return [key, value.length > 0 ? value.join('\n') : 'true'];
    });
  const isolated = { ...parts.env, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1', GIT_CONFIG_COUNT: '0' };
  const folder = parts.home.repository(task.projectId);
  return new Git(folder, withGitConfig({ ...isolated, GIT_DIR: folder }, settings));
}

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
  const bare = await bareGit(parts, task, repository);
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
