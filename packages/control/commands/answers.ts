import { NEVER_ADMITTED, type Task } from '@steward/core';
import { type Order, order, taskRecord, verbOf } from '@steward/protocol';
import { recordActivity } from '../activity/record.ts';
import { cancelCopy } from '../cards/report.ts';
import { nameOfSession } from '../sessions/report.ts';
import { RUNNER_REF, type Store } from '../store.ts';

type RefusedAdoption = {
  commandId: string;
  cardId: string;
  projectId: string;
  slotId: string;
  by: string;
  refusal: string;
};

/** Nobody wrote its card, so that goes. The command stays for whoever awaits it, and Activity tells whoever does not. */
async function undoAdoption(
  tx: Store,
  { commandId, cardId, projectId, slotId, by, refusal }: RefusedAdoption,
): Promise<void> {
  await tx.command.updateMany({ where: { id: commandId }, data: { cardId: null } });
  await tx.card.deleteMany({ where: { id: cardId } });
  const session = { sessionId: slotId, sessionName: await nameOfSession(tx, projectId, slotId) };
  await recordActivity(tx, {
    ...session,
    projectId,
    by,
    type: 'card',
    event: 'not_adopted',
    text: `Not adopted: ${refusal}`,
  });
}

/** A host that was wiped no longer knows a task that it once reported. Its card can still be cancelled. */
async function refusalForLost(
  tx: Store,
  { cardId, runnerId, by }: { cardId: string; runnerId: string; by: string },
  asked: Order,
): Promise<string | null> {
  const row = await tx.card.findFirst({ where: { id: cardId, runnerId }, select: { task: true, runner: RUNNER_REF } });
  if (!row?.task || !row.runner) return NEVER_ADMITTED;
  if (asked.verb !== 'cancel') return `${row.runner.name} no longer has this task. Move the card, or cancel it.`;
  const task = taskRecord.parse(row.task);
  if (!task.closed) await cancelCopy(tx, row.runner, task, { by, note: asked.note });
  return null;
}

/** Returns the project whose card changed, or null for a command that is unknown or was answered before. */
export async function applyAnswer(
  tx: Store,
  runnerId: string,
  { commandId: id, refusal: said }: { commandId: string; refusal: string | null },
): Promise<string | null> {
  const command = await tx.command.findFirst({
    where: { id, runnerId, handledAt: null },
    include: { card: { select: { id: true, projectId: true, status: true } } },
  });
  if (!command?.card) return null;
  const { card, seq, by } = command;
  const { id: cardId, projectId } = card;
  const asked = order.parse(command.order);
  const refusal = said === NEVER_ADMITTED ? await refusalForLost(tx, { cardId, runnerId, by }, asked) : said;
  await tx.command.updateMany({ where: { id }, data: { handledAt: new Date(), refusal } });

  if (asked.verb === 'adopt' && refusal !== null && card.status === 'draft') {
    await undoAdoption(tx, { commandId: id, cardId, projectId, slotId: asked.slotId, by, refusal });
    return projectId;
  }
  // What followed a refused Run is refused too, and says less about why.
  const shown =
    card.status === 'draft'
      ? verbOf(asked) === 'run'
      : (await tx.command.count({ where: { cardId, runnerId, seq: { gt: seq } } })) === 0;
  if (shown) await tx.card.updateMany({ where: { id: cardId }, data: { refusal } });
  return projectId;
}

/** A snapshot holds no answers, but a task names the last command that it applied, and commands are taken in order. */
export async function inferAnswers(tx: Store, runnerId: string, tasks: Task[]): Promise<void> {
  const applied = await tx.command.findMany({
    where: {
      runnerId,
      id: { in: tasks.map(({ commandId }) => commandId) },
      card: { commands: { some: { handledAt: null } } },
    },
    select: { cardId: true, seq: true },
  });
  for (const { cardId, seq } of applied) {
    await tx.command.updateMany({
      where: { cardId, runnerId, seq: { lte: seq }, handledAt: null },
      data: { handledAt: new Date() },
    });
  }
}
