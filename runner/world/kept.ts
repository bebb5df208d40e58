/** Edits that were kept: each is tried again, given to the procedure that reconciles, or let go of once it is settled. */
import { type Kept, keptBranchOf, statusOf } from '@steward/core';
import { runProcedure } from '../procedures/run.ts';
import { accept, release } from './accept.ts';
import { WORLD_NAME, type WorldHere } from './world.ts';

async function isSettled({ parts, repository }: WorldHere, kept: Kept, tip: string): Promise<boolean> {
  const task = kept.taskId ? parts.tasks.get(kept.taskId) : undefined;
  if (task && statusOf(task) === 'done' && task.closed?.as !== 'marked_done') return true;
  return (
    !(await repository.git.commitOf(`refs/heads/${keptBranchOf(kept)}`)) || repository.git.isAncestor(kept.commit, tip)
  );
}

/** Once for each conflict. */
export async function reconcile(world: WorldHere): Promise<void> {
  const { parts, projectId, checkout } = world;
  const name = checkout.world?.reconcile;
  for (const kept of world.record.kept.filter(({ why, taskId }) => why === 'conflict' && !taskId)) {
    if (!name) return;
    const { id: taskId } = await runProcedure(parts, {
      ...{
        id: parts.duties.idFor('reconcile', kept.turnId),
        name,
        projectId,
        by: 'The world',
        origin: { kind: 'world', name: WORLD_NAME },
      },
      title: `Reconcile the edits on ${keptBranchOf(kept)}`,
      context: `A conversation’s edits conflict with a newer change. They are the commit ${kept.commit}, which you can merge. Keep what both sides meant.`,
    });
    world.change((record) => ({
      kept: record.kept.map((one) => (one.turnId === kept.turnId ? { ...one, taskId } : one)),
    }));
  }
}

export async function tendKept(world: WorldHere, tip: string): Promise<void> {
  for (const kept of world.record.kept) {
    if (await isSettled(world, kept, tip)) await release(world, kept);
    else if (!kept.taskId && ['conflict', 'unpublished'].includes(kept.why)) await accept(world, kept);
  }
  await reconcile(world);
}
