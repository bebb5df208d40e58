/** Takes a round from `starting` to `working`. Each step looks first, so a restart picks up where it was. */

import { join } from 'node:path';
import { changeRound, changeTask, type Failure, hearNotes, type Round, type Task, tripIn } from '@steward/core';
import { noteBaseline } from '../govern/verify/index.ts';
import type { Pane } from '../host/pane.ts';
import { messageOf, RunnerProblem } from '../host/problem.ts';
import type { Parts } from '../parts.ts';
import { removeAgentFiles } from '../procedures/review-tree.ts';
import { loopFolder } from '../proving/job.ts';
import { type Pinned, pinForRound, requireUnhindered } from '../proving/pin.ts';
import { haltRound } from '../proving/stop.ts';
import { usedBy } from '../proving/use.ts';
import { failRound } from './failure.ts';
import { launch } from './launch.ts';
import { runSetup } from './setup.ts';
import { addWorktree, copyIgnoredFiles, worktreeExists } from './worktree.ts';

type Base = NonNullable<Task['base']>;

const BEFORE_ANY_WORK: (Failure['cause'] | undefined)[] = ['contract_refused', 'setup_failed', 'worktree_failed'];

const note = (parts: Parts, task: Task, fields: Partial<Task>): Promise<Task | null> =>
  parts.tasks.update(task.id, (latest) => changeTask(latest, 'noted', { at: Date.now(), by: null }, fields));

/** Until an agent has worked, Retry takes the base afresh, and so finds a contract or a set-up that was mended there. */
async function baseOf(parts: Parts, task: Task): Promise<Base> {
  const { checkout, repository } = parts.checkouts.open(task.projectId);
  const { base, rounds, worktree } = task;
  if (!base) return { branch: checkout.baseBranch, commit: await repository.fetchTip(checkout.baseBranch) };
  const isUntouched = rounds.slice(0, -1).every(({ ending }) => BEFORE_ANY_WORK.includes(ending?.failure?.cause));
  if (task.procedure || rounds.length === 1 || worktree.state !== 'none' || !isUntouched) return base;
  const commit = await repository.fetchTip(base.branch).catch(() => base.commit);
  const forward = ['merge', '--quiet', '--ff-only', commit];
  const follows = !worktreeExists(task) || (await repository.work.in(worktree.path).ask(forward)) !== null;
  return follows ? { ...base, commit } : base;
}

async function prepareWorktree(
  parts: Parts,
  { task, round, contract }: Pinned,
  base: Base,
  signal: AbortSignal,
): Promise<Failure | null> {
  if (task.worktree.state === 'ready' && worktreeExists(task)) return null;
  const { checkout, repository } = parts.checkouts.open(task.projectId);
  const git = repository.work;
  const worktree = task.worktree.path;
  if (task.worktree.state !== 'none') await note(parts, task, { worktree: { ...task.worktree, state: 'none' } });
  await addWorktree(repository, task, base.commit);
  const isReview = Boolean(task.procedure?.review);
  await (isReview ? removeAgentFiles(git.in(worktree)) : copyIgnoredFiles(checkout, git.in(worktree)));

  const logFile = join(parts.home.round(task.id, round.number), 'setup.log');
  const failure = await runSetup(isReview ? [] : (contract?.setup ?? checkout.setup), {
    cwd: worktree,
    env: parts.checkouts.agentsEnv,
    logFile,
    signal,
  });
  if (failure) return failure;
  if (contract) await noteBaseline({ git, worktree, folder: loopFolder(parts, task) });
  await note(parts, task, { worktree: { ...task.worktree, state: 'ready' } });
  return null;
}

/** The round as it is to be launched, or null when it has ended instead. A person's own folder is under no contract. */
async function prepare(parts: Parts, seen: Task, planned: Round, signal: AbortSignal): Promise<Pinned | null> {
  if (seen.worktree.state === 'adopted') {
    if (worktreeExists(seen)) return { task: seen, round: planned, contract: null };
    throw new RunnerProblem(`${seen.worktree.path} is gone, and was not Steward’s to make again.`);
  }
  const base = await baseOf(parts, seen);
  // It may have been admitted before `execution` moved the work root.
  const path = seen.rounds.length > 1 || worktreeExists(seen) ? seen.worktree.path : parts.home.worktree(seen.id);
  const isNoted = base.commit === seen.base?.commit && path === seen.worktree.path;
  const based = isNoted ? seen : await note(parts, seen, { base, worktree: { ...seen.worktree, path } });
  const pinned = based && (await pinForRound(parts, based, planned, base));
  if (!pinned) return null;

  const { task, round } = pinned;
  const reason = task.loop && tripIn(task.loop, usedBy(parts, task));
  if (reason) return haltRound(parts, task.id, round.number, { outcome: 'breaker', reason }).then(() => null);
  const failure = await prepareWorktree(parts, pinned, base, signal);
  return failure ? failRound(parts, task, round.number, failure).then(() => null) : pinned;
}

export async function startSession(
  parts: Parts,
  task: Task,
  round: Round,
  pane: Pane | null,
  signal: AbortSignal,
): Promise<void> {
  let cause: Failure['cause'] = 'worktree_failed';
  try {
    const ready = await prepare(parts, task, round, signal);
    if (!ready) return;
    cause = 'launch_failed';
    signal.throwIfAborted();
    if (!pane) {
      if (ready.round.agent !== round.agent) await requireUnhindered(parts, task, ready.round.agent);
      await launch(parts, ready.task, ready.round, 'opening', null);
      await parts.tasks.update(task.id, (latest) => hearNotes(latest, ready.task.notes.length, Date.now()));
    }
  } catch (error) {
    if (!signal.aborted) await failRound(parts, task, round.number, { cause, detail: messageOf(error), output: null });
    return;
  }
  await parts.tasks.update(task.id, (latest) =>
    changeRound(latest, round.number, 'noted', { at: Date.now(), by: null }, ({ phase }) =>
      phase === 'starting' ? { phase: 'working' } : null,
    ),
  );
}
