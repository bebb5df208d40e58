/** Which two things a card's diff compares. Only refs and commits are read here, and nothing is fetched. */
import { type Diff, lastRound, type Task } from '@steward/core';
import { Repository } from '../checkouts/repository.ts';
import { Git, withGitConfig } from '../host/git.ts';
import { RunnerProblem } from '../host/problem.ts';
import type { Parts } from '../parts.ts';
import { worktreeExists } from '../rounds/worktree.ts';

const TIPS_SEARCHED = 1000;

export type Sides = Pick<Diff, 'source' | 'base' | 'commit'> & { git: Git };

async function findHead(git: Git, task: Task, inFolder: boolean): Promise<Pick<Sides, 'source' | 'commit'>> {
  const pinned = lastRound(task)?.candidate?.commit;
  const earlier = task.rounds.findLast(({ candidate }) => candidate)?.candidate?.commit;
  const places: [Sides['source'], string | false | undefined][] = pinned
    ? [['candidate', pinned]]
    : [
        ['worktree', inFolder && 'HEAD'],
        ['branch', `refs/heads/${task.branch}`],
        ['candidate', earlier],
      ];
  for (const [source, revision] of places) {
    const commit = revision && (await git.commitOf(revision));
    if (commit) return { source, commit };
  }
  throw new RunnerProblem(`This card’s commits are no longer in ${git.folder}, so there is no diff to show.`);
}

/** Once work has landed, its base holds it. The ref's log tells where the base stood before that. */
async function tipBeforeLanding(git: Git, ref: string, commit: string): Promise<string | null> {
  const holding = new Set([commit, ...(await git.list(['rev-list', '--ancestry-path', `${commit}..${ref}`, '--']))]);
  const tips = await git.ask(['rev-list', '--walk-reflogs', `--max-count=${TIPS_SEARCHED}`, ref, '--']);
  return tips?.split('\n').find((tip) => tip && !holding.has(tip)) ?? null;
}

/** The newest commit of the base that the work holds, so that a base that was merged in is not shown as the work. */
async function findMergeBase(git: Git, task: Task, ref: string, heads: [string, ...string[]]): Promise<string | null> {
  const [commit] = heads;
  const handedIn = task.rounds.some(
    ({ candidate }) => candidate?.commit === commit && candidate.publication && candidate.publication !== 'unchanged',
  );
  const landed = handedIn && (await git.isAncestor(commit, ref));
  const tip = landed ? await tipBeforeLanding(git, ref, commit) : ref;
  const [present, first] = await Promise.all([
    tip && git.ask(['merge-base', tip, ...heads]),
    task.base && git.ask(['merge-base', task.base.commit, ...heads]),
  ]);
  if (!present || !first || present === first) return present ?? first;
  return (await git.isAncestor(present, first)) ? first : present;
}

export async function findSides(parts: Pick<Parts, 'checkouts' | 'env'>, task: Task): Promise<Sides> {
  const adopted = task.worktree.state === 'adopted';
  if (!task.base && !adopted) throw new RunnerProblem('This card has no worktree yet. Look again once it has started.');
  const { checkout, repository } = parts.checkouts.open(task.projectId);
  const inFolder = worktreeExists(task);
  // A partial clone would fetch a missing commit, with whatever program its settings name.
  const env = withGitConfig({ ...parts.env, GIT_ALLOW_PROTOCOL: 'none' }, [['core.fsmonitor', 'false']]);
  let git = new Git(inFolder ? task.worktree.path : repository.work.folder, env);
  if (adopted) git = git.in(await git.run(['rev-parse', '--show-toplevel']));

  const [head, remote] = await Promise.all([
    findHead(git, task, inFolder),
    new Repository(git, checkout.remote).remote(),
  ]);
  const branch = task.base?.branch ?? checkout.baseBranch;
  const ref = remote ? `refs/remotes/${remote}/${branch}` : `refs/heads/${branch}`;
  const merging = head.source === 'worktree' && (await git.commitOf('MERGE_HEAD'));
  const commit = await findMergeBase(git, task, ref, merging ? [head.commit, merging] : [head.commit]);
  if (!commit) throw new RunnerProblem(`This work shares no history with ${branch}. Read it in ${git.folder}.`);
  return { ...head, git, base: { branch, commit } };
}
