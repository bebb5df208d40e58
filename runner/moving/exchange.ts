/** One exchange with a task remote: the runner learns which tasks it has lost, and pushes the others and their work. */
import { leave } from '@steward/core';
import { RunnerProblem } from '../host/problem.ts';
import type { Parts } from '../parts.ts';
import { type Revision, TASK_REFS } from '../tasks/task-ref.ts';
import { type Swap, TaskRemote } from './remote.ts';
import { WORK_REFS } from './work.ts';

type Standing = 'ours' | 'lost' | 'forked';

async function settle(parts: Parts, remote: TaskRemote, { task, commit }: Revision, there = ''): Promise<Standing> {
  const git = parts.tasks.gitOf(task.projectId);
  if (there === '' || there === commit || (await git.isAncestor(there, commit))) return 'ours';
  const { moves } = (await remote.fetchTask(`${TASK_REFS}${task.id}`)).task;
  if (moves.length <= task.moves.length) return 'forked';
  // It may have come back in the meantime.
  await parts.tasks.update(task.id, (latest) =>
    latest.moves.length < moves.length ? leave(latest, moves, Date.now()) : null,
  );
  return 'lost';
}

/** A task that is over needs no work kept for another runner. */
async function workSwaps(
  parts: Parts,
  projectId: string,
  own: Revision[],
  listed: Map<string, string>,
): Promise<Swap[]> {
  const git = parts.tasks.gitOf(projectId);
  const lines = await git.list(['for-each-ref', '--format=%(refname) %(objectname)', WORK_REFS]);
  const saved = new Map(lines.map((line) => line.split(' ') as [string, string]));
  return own.flatMap(({ task }) => {
    const ref = `${WORK_REFS}${task.id}`;
    const from = listed.get(ref) ?? '';
    const to = task.closed ? '' : (saved.get(ref) ?? from);
    return from === to ? [] : { ref, from, to };
  });
}

/** When it returns, each of these revisions is on the remote, or its task has left. */
export async function exchange(
  parts: Parts,
  projectId: string,
  revisions: Revision[],
  withWork: boolean,
): Promise<void> {
  const remote = await TaskRemote.open(parts, projectId);
  const listed = await remote.list();
  const found: Record<Standing, Revision[]> = { ours: [], lost: [], forked: [] };
  for (const revision of revisions) {
    found[await settle(parts, remote, revision, listed.get(`${TASK_REFS}${revision.task.id}`))].push(revision);
  }

  const swaps = found.ours.flatMap(({ task, commit: to }) => {
    const ref = `${TASK_REFS}${task.id}`;
    const from = listed.get(ref) ?? '';
    return from === to ? [] : { ref, from, to };
  });
  await remote.swap(swaps);
  if (withWork) await remote.swap(await workSwaps(parts, projectId, found.ours, listed));

  const [forked] = found.forked;
  if (forked) {
    throw new RunnerProblem(
      `It has changes to card #${forked.task.number} that this runner never made, as after a restore from a backup. Delete ${TASK_REFS}${forked.task.id} there to go on with this runner’s.`,
    );
  }
}
