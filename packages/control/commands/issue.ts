/** A command is a numbered row. It is pending until the runner's journal answers it. */
import { isDeepStrictEqual } from 'node:util';
import { describeRefusal, hours, seconds, type Verb } from '@steward/core';
import { type Order, order as orderSchema } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import type { Card } from '../cards/card.ts';
import { standingOf } from '../cards/standing.ts';
import type { Control } from '../control.ts';
import { newId } from '../ids.ts';
import { announce } from '../live/changes.ts';
import { Refusal } from '../refusal.ts';
import { type Store, toJson } from '../store.ts';

const COMMAND_MS = hours(24);
const NEVER_EXPIRE: Verb[] = ['stop', 'cancel'];
const PENDING_PER_CARD = 20;
const ANSWER_WAIT_MS = seconds(5);

export type Issued = { id: string; runnerId: string; projectId: string };

export function requireVerb(card: Card, verb: Verb): void {
  const { status, verbs } = standingOf(card);
  if (verbs.includes(verb)) return;
  const instead = verb === 'cancel' ? 'delete' : verb === 'delete' ? 'cancel' : null;
  const advice = instead && verbs.includes(instead) ? ` You can ${instead} it instead.` : '';
  throw new Refusal('CONFLICT', describeRefusal(verb, status) + advice);
}

async function runnerFor(tx: Store, { runnerId, project }: Card): Promise<string> {
  return runnerId ?? (await tx.checkout.findFirstOrThrow({ where: { projectId: project.id } })).runnerId;
}

/** Call it with the project locked. The same order again, while it is still pending, is the same command. */
export async function issue(tx: Store, caller: Caller, card: Card, order: Order): Promise<Issued> {
  const target = { runnerId: await runnerFor(tx, card), projectId: card.project.id };
  const newest = card.pending.at(-1);
  if (newest && isDeepStrictEqual(newest.order, order)) return { id: newest.id, ...target };
  requireVerb(card, order.verb);
  const lasting = NEVER_EXPIRE.includes(order.verb);
  if (!lasting && card.pending.length >= PENDING_PER_CARD) {
    throw new Refusal(
      'CONFLICT',
      `${PENDING_PER_CARD} commands on this card wait for its runner. Start the runner first.`,
    );
  }

  const id = newId();
  const { runnerId, projectId } = target;
  const runner = await tx.runner.update({ where: { id: runnerId }, data: { commandCount: { increment: 1 } } });
  await tx.command.createMany({
    data: {
      ...{ id, runnerId, seq: runner.commandCount, cardId: card.id, by: caller.name },
      order: toJson(orderSchema, order),
      expiresAt: lasting ? null : new Date(Date.now() + COMMAND_MS),
    },
  });
  await tx.card.updateMany({ where: { id: card.id }, data: { runnerId, refusal: null } });
  await announce(tx, { topic: 'tasks', projectId });
  return { id, ...target };
}

/** Wakes the runner's queue and waits a moment. Returns the runner's refusal, if one came in that time. */
export async function awaitAnswer(control: Control, { id, runnerId, projectId }: Issued): Promise<string | null> {
  const watch = control.changes.watch((change) => change.projectId === projectId);
  try {
    control.queues.wake(runnerId);
    const deadline = Date.now() + ANSWER_WAIT_MS;
    while (true) {
      const command = await control.prisma.command.findUnique({ where: { id }, omit: { order: true } });
      if (!command || command.handledAt) return command?.refusal ?? null;
      if (Date.now() >= deadline || !control.links.has(runnerId)) return null;
      await watch.next(deadline - Date.now());
    }
  } finally {
    watch.end();
  }
}

export async function requireAcceptance(control: Control, command: Issued): Promise<void> {
  const refusal = await awaitAnswer(control, command);
  if (refusal !== null) throw new Refusal('CONFLICT', refusal);
}
