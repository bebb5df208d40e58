/** A person moves a card. The order goes to the runner that is to have it, so the old one need not be there. */
import { setTimeout as sleep } from 'node:timers/promises';
import { isThereAlready, seconds, whyUnmovable } from '@steward/core';
import type { CardDetail } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { enterCard } from '../access/roles.ts';
import { type Card, loadCard } from '../cards/card.ts';
import { getCard } from '../cards/views.ts';
import { enqueue, type Issued, requireAcceptance } from '../commands/issue.ts';
import type { Control } from '../control.ts';
import type { RunnerRef } from '../link/runners.ts';
import { Refusal } from '../refusal.ts';
import { askForSnapshot } from '../runners/change.ts';
import { noCheckoutOn } from '../runners/find.ts';
import { changeProject, type Store } from '../store.ts';
import { pendingMove, placesFor } from './places.ts';

/** The old runner may be connected and yet unable to reach the task remote. */
const SAVE_WAIT_MS = seconds(15);

async function findTarget(control: Control, store: Store, card: Card, wanted: string): Promise<RunnerRef> {
  const unmovable = whyUnmovable(card.task);
  if (unmovable) throw new Refusal('CONFLICT', unmovable);
  const { others } = await placesFor(control, store, card);
  const named = others.filter(({ name }) => name === wanted);
  const target = others.find(({ id }) => id === wanted) ?? (named.length === 1 ? named[0] : undefined);
  if (target?.problem) throw new Refusal('CONFLICT', target.problem);
  if (target) return target;
  if (named.length > 1) {
    throw new Refusal(
      'CONFLICT',
      `Several runners are called ${wanted}. Use an id: ${named.map(({ id }) => id).join(', ')}.`,
    );
  }
  if (wanted === card.runner?.id || wanted === card.runner?.name) {
    throw new Refusal('CONFLICT', `This card is on ${card.runner.name} already.`);
  }
  throw noCheckoutOn(wanted, card.project, others);
}

/** Where it cannot, the task goes on from what the task remote has. */
async function askToSave({ links }: Control, { id, runner }: Card): Promise<void> {
  const saved = links.get(runner?.id ?? '')?.ask({ ask: 'save_task', taskId: id }, async () => {});
  await Promise.race([saved?.catch(() => {}), sleep(SAVE_WAIT_MS, undefined, { ref: false })]);
}

async function orderMove(control: Control, tx: Store, caller: Caller, id: string, to: string): Promise<Issued> {
  const card = await loadCard(tx, id);
  const target = await findTarget(control, tx, card, to);
  const issued = { runnerId: target.id, projectId: card.project.id };
  const earlier = pendingMove(card);
  if (earlier?.runnerId === target.id) return { ...issued, id: earlier.id };
  if (earlier && control.links.has(earlier.runnerId)) {
    throw new Refusal('CONFLICT', `This card is on its way to ${earlier.to}. Wait until it is there.`);
  }
  if (earlier) await tx.command.updateMany({ where: { id: earlier.id }, data: { handledAt: new Date() } });
  await tx.card.updateMany({ where: { id }, data: { refusal: null } });
  const order = { verb: 'move', from: card.runner?.name ?? '', to: target.name } as const;
  return enqueue(tx, { ...issued, cardId: id, by: caller.name }, order);
}

export async function moveToRunner(
  control: Control,
  caller: Caller,
  { id, to }: { id: string; to: string },
): Promise<CardDetail> {
  const { prisma } = control;
  const project = await enterCard(prisma, caller, id, 'operator');
  const card = await loadCard(prisma, id);
  await findTarget(control, prisma, card, to);
  await askToSave(control, card);
  const command = await changeProject(prisma, project.id, (tx) => orderMove(control, tx, caller, id, to));
  await requireAcceptance(control, command).catch(async (error: unknown) => {
    // It went there by an order that this database, restored since, never had. Now there is one, so it is believed.
    if (error instanceof Refusal && isThereAlready(error.message)) await askForSnapshot(control, command.runnerId);
    throw error;
  });
  return getCard(control, caller, { id });
}
