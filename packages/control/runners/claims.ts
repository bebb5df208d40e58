/** Runners that share a project are kept apart: each is heard only on its own cards, slots, runs and duties. */
import type { Task } from '@steward/core';
import { Prisma } from '@steward/db';
import type { Store } from '../store.ts';

/** Whether `id` names a slot, a run or a duty of another runner, or a card that is not this one's. */
export const belongsToAnother = (id: Prisma.Sql, runnerId: string | Prisma.Sql): Prisma.Sql => Prisma.sql`(
  EXISTS (SELECT FROM "Card" WHERE id = ${id} AND "runnerId" IS DISTINCT FROM ${runnerId})
  OR EXISTS (SELECT FROM "Slot" WHERE id = ${id} AND "runnerId" <> ${runnerId})
  OR EXISTS (SELECT FROM "Duty" WHERE id = ${id} AND "runnerId" <> ${runnerId})
  OR EXISTS (SELECT FROM "Run" WHERE id = ${id} AND "runnerId" <> ${runnerId}))`;

export async function namesAnothers(tx: Store, runnerId: string, ids: (string | null)[]): Promise<boolean> {
  const named = ids.filter((id) => id !== null);
  if (named.length === 0) return false;
  const found = await tx.$queryRaw<unknown[]>`
    SELECT subject FROM unnest(${named}::text[]) AS subject WHERE ${belongsToAnother(Prisma.sql`subject`, runnerId)}`;
  return found.length > 0;
}

/**
 * A draft that was sent to no runner can be a task only where the database is a restored, older one. It is believed of
 * the runner that the draft was sure to go to.
 */
async function mayTakeDraft(tx: Store, runnerId: string, { id, projectId }: Task): Promise<boolean> {
  if ((await tx.card.count({ where: { id, chosenRunnerId: runnerId } })) > 0) return true;
  return (await tx.checkout.count({ where: { projectId, runnerId: { not: runnerId } } })) === 0;
}

/** A person must have sent it here since it last arrived, unless its row was rebuilt, and so knows of no order at all. */
async function mayTakeMoved(tx: Store, runnerId: string, task: Task, known: Task): Promise<boolean> {
  if (task.moves.length <= known.moves.length) return false;
  const unused = { id: { notIn: known.moves.map(({ commandId }) => commandId) } };
  const ordered = { commands: { some: { runnerId, ...unused, order: { path: ['verb'], equals: 'move' } } } };
  const rebuilt = { createdAt: new Date(known.admittedAt), commands: { none: {} } };
  return (await tx.card.count({ where: { id: task.id, OR: [ordered, rebuilt] } })) > 0;
}

/** Whether a runner may have a card that is not its own. `holder` has it now, and `known` is its task as last reported. */
export async function mayTake(
  tx: Store,
  runnerId: string,
  task: Task,
  { holder, known }: { holder: string | undefined; known: Task | null },
): Promise<boolean> {
  if (known) return mayTakeMoved(tx, runnerId, task, known);
  return holder === undefined && mayTakeDraft(tx, runnerId, task);
}
