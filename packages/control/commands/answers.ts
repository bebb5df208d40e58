import type { Task } from '@steward/core';
import { order, verbOf } from '@steward/protocol';
import { recordActivity } from '../activity/record.ts';
import { nameOfSession } from '../sessions/report.ts';
import type { Store } from '../store.ts';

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

/** Returns the project whose card changed, or null for a command that is unknown or was answered before. */
export async function applyAnswer(
  tx: Store,
  runnerId: string,
  { commandId: id, refusal }: { commandId: string; refusal: string | null },
): Promise<string | null> {
  const command = await tx.command.findFirst({
    where: { id, runnerId, handledAt: null },
    include: { card: { select: { id: true, projectId: true, status: true } } },
  });
  if (!command?.card) return null;
  await tx.command.updateMany({ where: { id }, data: { handledAt: new Date(), refusal } });

  const { card, seq, by } = command;
  const { id: cardId, projectId } = card;
  const asked = order.parse(command.order);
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
