/** What is left to do when a card turns up on another runner, since the old one may never speak again. */
import type { Task } from '@steward/core';
import { incidentRecord, type Order, order as orderSchema } from '@steward/protocol';
import { enqueue } from '../commands/issue.ts';
import { applyIncident } from '../incidents/report.ts';
import type { RunnerRef } from '../link/runners.ts';
import type { Store } from '../store.ts';

async function resolveIncidents(tx: Store, cardId: string, old: RunnerRef): Promise<void> {
  const at = Date.now();
  for (const { record } of await tx.incident.findMany({ where: { cardId, runnerId: old.id, live: true } })) {
    const over = { status: 'resolved', resolvedAt: at, resolution: 'round_ended' } as const;
    await applyIncident(tx, old, { ...incidentRecord.parse(record), ...over }, { change: 'resolved', at });
  }
}

/** The round that asked has ended with the move, so an answer goes on as a note. */
const carried = (order: Order): Order => (order.verb === 'answer' ? { verb: 'note', text: order.text } : order);

/** The task names the last command that reached the task remote. The later ones, answered or not, go to its new runner. */
async function carryCommands(tx: Store, task: Task, old: RunnerRef, runner: RunnerRef): Promise<void> {
  const theirs = { cardId: task.id, runnerId: old.id };
  const reached = await tx.command.findFirst({ where: { ...theirs, id: task.commandId } });
  const arrived = await tx.command.findFirst({ where: { ...theirs, id: task.moves.at(-2)?.commandId ?? '' } });
  const last = Math.max(reached?.seq ?? 0, arrived?.seq ?? 0);
  const unexpired = { OR: [{ expiresAt: null }, { expiresAt: { gt: new Date() } }] };
  const lost = await tx.command.findMany({
    where: { ...theirs, ...unexpired, refusal: null, ...(last > 0 ? { seq: { gt: last } } : { handledAt: null }) },
    orderBy: { seq: 'asc' },
  });
  await tx.command.updateMany({ where: { ...theirs, handledAt: null }, data: { handledAt: new Date() } });
  for (const { by, order } of lost) {
    const target = { runnerId: runner.id, projectId: task.projectId, cardId: task.id, by };
    await enqueue(tx, target, carried(orderSchema.parse(order)));
  }
}

export async function settleArrival(tx: Store, task: Task, old: RunnerRef, runner: RunnerRef): Promise<void> {
  await resolveIncidents(tx, task.id, old);
  await carryCommands(tx, task, old, runner);
}
