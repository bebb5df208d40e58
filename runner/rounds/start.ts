/** Takes a round from `starting` to `working`. Each step looks first, so a restart picks up where it was. */
import { join } from 'node:path';
import { changeRound, changeTask, type Failure, hearNotes, type Round, type Task } from '@steward/core';
import type { Pane } from '../host/pane.ts';
import { messageOf, RunnerProblem } from '../host/problem.ts';
import type { Parts } from '../parts.ts';
import { failRound } from './failure.ts';
import { launch } from './launch.ts';
import { runSetup } from './setup.ts';
import { addWorktree, copyIgnoredFiles, worktreeExists } from './worktree.ts';

async function prepareWorktree(parts: Parts, task: Task, round: Round, signal: AbortSignal): Promise<Failure | null> {
  if (task.worktree.state === 'adopted') {
    if (!worktreeExists(task))
      throw new RunnerProblem(`${task.worktree.path} is gone, and was not Steward’s to make again.`);
    return null;
  }
  if (task.worktree.state === 'ready' && worktreeExists(task)) return null;
  const note = (fields: Partial<Task>): Promise<unknown> =>
    parts.tasks.update(task.id, (latest) => changeTask(latest, 'noted', { at: Date.now(), by: null }, fields));

  const { checkout, repository } = parts.checkouts.open(task.projectId);
  const base = task.base ?? { branch: checkout.baseBranch, commit: await repository.fetchTip(checkout.baseBranch) };
  await note({ base, worktree: { ...task.worktree, state: 'none' } });
  await addWorktree(repository, task, base.commit);
  await copyIgnoredFiles(checkout, repository.git.in(task.worktree.path));

  const logFile = join(parts.home.round(task.id, round.number), 'setup.log');
  const failure = await runSetup(checkout.setup, { cwd: task.worktree.path, env: parts.env, logFile, signal });
  if (!failure) await note({ worktree: { ...task.worktree, state: 'ready' } });
  return failure;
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
    const failure = await prepareWorktree(parts, task, round, signal);
    if (failure) return await failRound(parts, task, round.number, failure);
    cause = 'launch_failed';
    signal.throwIfAborted();
    if (!pane) {
      await launch(parts, task, round, 'opening', null);
      await parts.tasks.update(task.id, (latest) => hearNotes(latest, task.notes.length, Date.now()));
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
