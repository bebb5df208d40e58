/** A read-only run's `finish`. It closes the task, so there is never a candidate for publication to find. */
import { closeAsReported, type ReviewVerdict, type Task } from '@steward/core';
import { RunnerProblem } from '../host/problem.ts';
import type { Parts } from '../parts.ts';
import { countSession } from '../proving/use.ts';

/** A pass is about the commit, and not about what the reviewer has made of it. */
async function requireUntouched({ checkouts }: Parts, task: Task, commit: string): Promise<void> {
  const git = checkouts.open(task.projectId).repository.work.in(task.worktree.path);
  if ((await git.ask(['diff', '--quiet', '--no-ext-diff', commit, '--'])) !== null) return;
  throw new RunnerProblem(
    `The worktree is no longer the commit under review. Run \`git reset --hard ${commit}\`, judge that, and call finish again.`,
  );
}

/** Whether the round was still live. */
export async function keepFindings(
  parts: Parts,
  task: Task,
  round: number,
  { summary, verdict = null }: { summary: string; verdict?: ReviewVerdict | null },
): Promise<boolean> {
  const commit = task.procedure?.commit;
  if (!commit) return false;
  if (verdict === 'pass') await requireUntouched(parts, task, commit);
  await countSession(parts, task.id);
  const candidate = { commit, summary, at: Date.now(), publication: null };
  return (
    (await parts.tasks.update(task.id, (latest) =>
      closeAsReported(latest, round, { candidate, verdict }, candidate.at),
    )) !== null
  );
}
