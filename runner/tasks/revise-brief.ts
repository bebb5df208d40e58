/** The agent's `revise_brief` tool. It reaches the body of `task.md` and nothing else. */
import { excerpt, type Instant, LIMITS, liveRound, reviseBrief, revisionsIn } from '@steward/core';
import { RunnerProblem } from '../host/problem.ts';
import type { Parts } from '../parts.ts';
import type { Caller } from '../rounds/tool-access.ts';

/** The newest edit of a person's that each task's agent has been shown. After a restart it is shown once more. */
const shownEdits = new Map<string, Instant>();

export async function reviseBriefFor({ tasks }: Parts, { taskId, round }: Caller, brief: string): Promise<string> {
  const revised = await tasks.update(taskId, (task) => {
    const live = liveRound(task);
    if (live?.number !== round) return null;
    if (task.procedure) throw new RunnerProblem('This brief is a procedure’s instructions, and stays as it is.');
    const editedAt = task.briefEditedAt ?? 0;
    if (editedAt > Math.max(live.startedAt, shownEdits.get(taskId) ?? 0)) {
      shownEdits.set(taskId, editedAt);
      throw new RunnerProblem(
        `Nothing was changed: a person has edited the brief since you were given it. Work from theirs, and revise it again if you still need to. It now reads:\n\n${task.brief}`,
      );
    }
    if (revisionsIn(task, round) >= LIMITS.briefRevisionsPerRound) {
      throw new RunnerProblem(
        `You have revised the brief ${LIMITS.briefRevisionsPerRound} times, which is a round’s limit.`,
      );
    }
    return reviseBrief(task, round, excerpt(brief, LIMITS.briefChars), Date.now());
  });
  if (!revised) throw new RunnerProblem('This round is over. End your turn.');
  return 'The brief is revised. Your work is still judged by what the person asked for. Carry on.';
}
