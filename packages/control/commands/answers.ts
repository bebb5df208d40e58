import type { Task } from '@steward/core';
import { order } from '@steward/protocol';
import type { Store } from '../store.ts';

/** Returns the project whose card changed, or null for a command that is unknown or was answered before. */
export async function applyAnswer(
  tx: Store,
  runnerId: string,
  { commandId: id, refusal }: { commandId: string; refusal: string | null },
): Promise<string | null> {
  const command = await tx.command.findFirst({
    where: { id, runnerId, handledAt: null },
    include: { card: { select: { projectId: true, status: true } } },
  });
  if (!command) return null;
  await tx.command.updateMany({ where: { id }, data: { handledAt: new Date(), refusal } });

  const { cardId, card, seq } = command;
  // What followed a refused Run is refused too, and says less about why.
  const shown =
    card.status === 'draft'
      ? order.parse(command.order).verb === 'run'
      : (await tx.command.count({ where: { cardId, seq: { gt: seq } } })) === 0;
  if (shown) await tx.card.updateMany({ where: { id: cardId }, data: { refusal } });
  return card.projectId;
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
      where: { cardId, seq: { lte: seq }, handledAt: null },
      data: { handledAt: new Date() },
    });
  }
}
