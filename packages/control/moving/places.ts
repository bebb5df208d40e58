/** Where a card could be moved to, and what stands in the way. */
import { whyUnmovable } from '@steward/core';
import { type CardDetail, checkoutRecord, type TaskRemoteRecord, type TaskRemoteView } from '@steward/protocol';
import type { Card } from '../cards/card.ts';
import type { Control } from '../control.ts';
import { viewRunner } from '../link/runners.ts';
import { describeRevoked } from '../runners/find.ts';
import type { Store } from '../store.ts';

export const viewTaskRemote = (remote: TaskRemoteRecord | undefined): TaskRemoteView | null =>
  remote ? { address: remote.address, problem: remote.trouble?.problem ?? null } : null;

export function pendingMove({ pending }: Card): { id: string; runnerId: string; to: string } | undefined {
  return pending.flatMap(({ id, runnerId, order }) => (order.verb === 'move' ? { id, runnerId, to: order.to } : []))[0];
}

const lacksRemote = (name = 'Its runner'): string =>
  `${name} has no taskRemote for this project in its runner.yaml. Both runners need the same one.`;

export async function placesFor(control: Control, store: Store, card: Card): Promise<CardDetail['moving']> {
  const taskRemote = viewTaskRemote(card.taskRemote);
  const rows = whyUnmovable(card.task)
    ? []
    : await store.checkout.findMany({
        where: { projectId: card.project.id, runnerId: { not: card.runner?.id } },
        include: { runner: true },
        orderBy: { runner: { name: 'asc' } },
      });
  const others = rows.map(({ runner, record }) => {
    const view = viewRunner(control, runner);
    const problems = [
      runner.revokedAt && describeRevoked(runner),
      runner.draining && `${runner.name} is drained. Undrain it first.`,
      !taskRemote && lacksRemote(card.runner?.name),
      !checkoutRecord.parse(record).taskRemote && lacksRemote(runner.name),
      !view.connected && `${runner.name} is not connected. Start its runner first.`,
    ];
    return { ...view, problem: problems.find(Boolean) || null };
  });
  return { taskRemote, others, to: pendingMove(card)?.to ?? null };
}
