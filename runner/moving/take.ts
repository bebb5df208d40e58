/**
 * Takes a task from another runner, which need not be alive. The task remote decides: whoever swaps the task's ref there
 * owns it. Everything that can fail is done before that, and a command that is repeated after it only finishes the job.
 */
import { arrive, describeThereAlready, hasLeft, type Move, type Task, whyUnmovable } from '@steward/core';
import type { Command } from '@steward/protocol';
import type { Git } from '../host/git.ts';
import { RunnerProblem } from '../host/problem.ts';
import type { Parts } from '../parts.ts';
import { messageFor } from '../tasks/history.ts';
import { commitTask, type Revision, TASK_REFS } from '../tasks/task-ref.ts';
import { TaskRemote, troubleIn } from './remote.ts';
import { discardWorktree, restoreWork, WORK_REFS, withSavedUse } from './work.ts';

/** The old runner may be pushing changes of its own. */
const SWAPS = 4;

const isResultOf = (task: Task | undefined, move: Move): boolean => task?.moves.at(-1)?.commandId === move.commandId;

/** Where the task had no remote at the time, its ref may still keep a candidate. */
async function newestKept(git: Git, { task, commit }: Revision): Promise<string | null> {
  for (const { candidate } of task.rounds.toReversed()) {
    if (candidate && (await git.isAncestor(candidate.commit, commit))) return candidate.commit;
  }
  return null;
}

async function prepareArrival(
  parts: Parts,
  runnerId: string,
  theirs: Revision,
  uncommitted: string | null,
  move: Move,
): Promise<Revision> {
  const { id, projectId, moves } = theirs.task;
  const git = parts.tasks.gitOf(projectId);
  const worktreePath = parts.home.worktree(`${id}-${moves.length + 1}`);
  const counted = await withSavedUse(git, theirs.task, uncommitted);
  const arrived = parts.tasks.seal(counted, arrive(counted, move, { runnerId, worktreePath }));
  const head = uncommitted ? await git.run(['rev-parse', `${uncommitted}^`]) : await newestKept(git, theirs);
  const extras = { message: messageFor(arrived, theirs.task), work: head ?? undefined };
  const arrival = await commitTask(git, arrived, theirs, extras);
  // Its contract may be pinned at a commit of the base that neither this checkout nor the work has.
  if (arrived.base) await parts.checkouts.open(projectId).repository.fetchTip(arrived.base.branch);
  if (head) await restoreWork(parts, arrived, { arrival: arrival.commit, head, uncommitted });
  if (uncommitted) await git.run(['update-ref', `${WORK_REFS}${id}`, uncommitted]);
  return arrival;
}

async function win(parts: Parts, runnerId: string, { taskId, projectId }: Command, move: Move): Promise<Revision> {
  const remote = await TaskRemote.open(parts, projectId);
  const [ref, workRef] = [`${TASK_REFS}${taskId}`, `${WORK_REFS}${taskId}`];
  let lost: { arrival: Revision; error: unknown } | null = null;
  for (let swaps = 0; ; swaps++) {
    const listed = await remote.list();
    if (!listed.has(ref)) {
      throw new RunnerProblem(
        `It is not on the task remote. Check that ${move.from} and ${move.to} name the same one.`,
      );
    }
    const theirs = await remote.fetchTask(ref);
    if (isResultOf(theirs.task, move)) return theirs;
    if (lost) await discardWorktree(parts, lost.arrival.task);
    if (lost && swaps === SWAPS) throw lost.error;

    const isAnother = theirs.task.id !== taskId || theirs.task.projectId !== projectId;
    const refusal = isAnother ? `${ref} holds another task.` : whyUnmovable(theirs.task);
    if (refusal) throw new RunnerProblem(refusal);
    const uncommitted = listed.has(workRef) ? await remote.fetch(workRef) : null;
    const arrival = await prepareArrival(parts, runnerId, theirs, uncommitted, move);
    try {
      await remote.swap([{ ref, from: theirs.commit, to: arrival.commit }]);
      return arrival;
    } catch (error) {
      lost = { arrival, error };
    }
  }
}

/** Returns why it was refused, or null. */
export async function takeTask(
  parts: Parts,
  runnerId: string,
  command: Command,
  { from, to }: Pick<Move, 'from' | 'to'>,
): Promise<string | null> {
  const move: Move = { from, to, by: command.by, at: Date.now(), commandId: command.id };
  const held = (): Task | undefined => parts.tasks.get(command.taskId);
  const earlier = held();
  if (isResultOf(earlier, move)) return null;
  try {
    // It may be coming back before this runner has noticed that it went.
    if (earlier && !hasLeft(earlier)) await parts.taskRemotes.exchange(earlier);
    if (earlier && !hasLeft(held() ?? earlier)) return describeThereAlready(to);
    await parts.tasks.receive(await win(parts, runnerId, command, move));
    return null;
  } catch (error) {
    return `It was not moved to ${to}: ${troubleIn(error)}`;
  }
}
