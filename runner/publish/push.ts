/**
 * The one door through which the runner pushes work: one cleared commit, from its own bare repository, with a lease on
 * exactly what it saw there. Just before, it asks whether the task is still this runner's, and whether `direct` is still
 * on. Cancellation comes last of all.
 *
 * - A task's branch is looked at first, so repeating a push that arrived does nothing. What is there is replaced only if
 *   the worktree once had that commit, as after a rewrite. Anything else is somebody's work.
 * - A base only ever moves forward by one commit. A lease alone would allow a rewrite, so the parent is checked too.
 * - A push that has started is never cut short, since that would not say whether it arrived.
 */
import type { Task } from '@steward/core';
import type { Cleared } from '../govern/verify/index.ts';
import { complaintOf, type Git } from '../host/git.ts';
import { RunnerProblem } from '../host/problem.ts';
import type { Outcome } from '../host/spawn.ts';
import { mayPublish } from '../moving/may-publish.ts';
import { bareGit } from './bare.ts';
import { type Delivery, isDirectOn, isWanted, Undeliverable } from './delivery.ts';

/** The remote's own reason, unless it is only that another push held the ref at that moment. */
const REFUSAL =
  /^!\t.*\t\[remote rejected\] \((?!failed to (?:update ref|lock)|cannot lock ref|incorrect old value)(.*)\)$/m;

type Target = { remote: string; bare: Git; address: string; branch: string };

async function targetOf({ parts, task, repository }: Delivery, remote: string, branch: string): Promise<Target> {
  return { remote, branch, bare: await bareGit(parts, task.projectId), address: await repository.pushAddress(remote) };
}

/** Null when it was not started. */
async function push(delivery: Delivery, target: Target, { commit }: Cleared, lease: string): Promise<Outcome | null> {
  const { parts, task, base, signal } = delivery;
  const { bare, address, branch } = target;
  const ref = `refs/heads/${branch}`;
  if (!(await mayPublish(parts, task, signal))) return null;
  if ((branch === base.branch && !isDirectOn(delivery)) || !isWanted(delivery)) return null;
  return bare.attempt(['push', '--porcelain', `--force-with-lease=${ref}:${lease}`, '--', address, `${commit}:${ref}`]);
}

function problemOf(pushed: Outcome, { remote, branch }: Target, advice: string): RunnerProblem {
  const reason = REFUSAL.exec(pushed.stdout)?.[1];
  if (!reason) return new RunnerProblem(`git push failed: ${complaintOf(pushed)}`);
  const said = pushed.stderr.match(/(?<=^remote: ).*\S/gm)?.join('\n');
  const words = said ? ` It said: ${complaintOf({ ...pushed, stderr: said }).replace(/\.?$/, '.')}` : '';
  return new Undeliverable(`${remote} refused the push to ${branch} (${reason}).${words} ${advice}`);
}

async function hasSeen(worktree: Git, task: Task, commit: string, candidate: string): Promise<boolean> {
  if (await worktree.isAncestor(commit, candidate)) return true;
  if (task.rounds.some((round) => round.candidate?.commit === commit)) return true;
  return (await worktree.list(['log', '--walk-reflogs', '--format=%H', 'HEAD', '--'])).includes(commit);
}

/** Returns whether the remote holds the commit. */
export async function pushToBranch(delivery: Delivery, remote: string, cleared: Cleared): Promise<boolean> {
  const { task, repository } = delivery;
  const target = await targetOf(delivery, remote, task.branch);
  const ref = `refs/heads/${task.branch}`;
  const listed = await target.bare.list(['ls-remote', '--', target.address, ref]);
  const there = listed.find((line) => line.endsWith(`\t${ref}`))?.split('\t')[0] ?? '';
  if (there !== cleared.commit) {
    if (there && !(await hasSeen(repository.git.in(task.worktree.path), task, there, cleared.commit))) {
      // An agent that is another user cannot fetch them.
      if (repository.clone) await repository.fetchTip(task.branch);
      throw new Undeliverable(
        `${task.branch} on ${remote} has commits that the worktree lacks. The next round must bring them in.`,
      );
    }
    const pushed = await push(delivery, target, cleared, there);
    if (!pushed) return false;
    if (pushed.exitCode !== 0) throw problemOf(pushed, target, 'Put that right, then retry.');
  }
  // As after a push of their own, so that a person who merges `origin/…` without fetching gets this commit.
  await repository.git.ask(['update-ref', `refs/remotes/${remote}/${task.branch}`, cleared.commit]);
  await repository.clone?.git.ask(['update-ref', `refs/remotes/${remote}/${task.branch}`, cleared.commit]);
  return true;
}

/** Returns what is wrong should the remote not be seen to hold the commit afterwards, or null if no push was started. */
export async function pushToBase(
  delivery: Delivery,
  remote: string,
  cleared: Cleared,
  tip: string,
): Promise<RunnerProblem | null> {
  const { branch } = delivery.base;
  const target = await targetOf(delivery, remote, branch);
  const parents = await target.bare.run(['rev-parse', `${cleared.commit}^@`]);
  if (!cleared.proven || parents !== tip) {
    throw new Undeliverable(`${cleared.commit.slice(0, 10)} is not one proven commit on top of ${branch}. Retry.`);
  }
  const pushed = await push(delivery, target, cleared, tip);
  if (!pushed) return null;
  if (pushed.exitCode === 0) return new RunnerProblem(`${remote} took the push, but its ${branch} does not show it.`);
  return problemOf(pushed, target, `If ${branch} is protected, set publish to pull_request, then retry.`);
}
