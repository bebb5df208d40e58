/** A command is a numbered row. It is pending until the runner's journal answers it. */
import { isDeepStrictEqual } from 'node:util';
import { describeRefusal, hours, seconds, type Verb } from '@steward/core';
import { type Order, order as orderSchema, verbOf } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import type { Card } from '../cards/card.ts';
import { standingOf } from '../cards/standing.ts';
import type { Control } from '../control.ts';
import { newId } from '../ids.ts';
import type { RunnerRef } from '../link/runners.ts';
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
  if (verb === 'continue' && status === 'running') {
    throw new Refusal(
      'CONFLICT',
      'This card does not need you for an API error, a limit or silence, so it cannot be continued.',
    );
  }
  if (verbs.includes('grant') && (verb === 'retry' || verb === 'feedback')) {
    throw new Refusal('CONFLICT', 'A breaker stopped this card, and would only trip again. Grant it more instead.');
  }
  if ((verb === 'retry' || verb === 'feedback') && verbs.includes('grant')) {
    throw new Refusal('CONFLICT', 'This card is at a limit, which another round would not refill. Grant it more.');
  }
  if (verb === 'grant') throw new Refusal('CONFLICT', 'No limit has stopped this card, so there is nothing to grant.');
  if (verbs.includes('approve')) throw new Refusal('CONFLICT', 'This card waits for approval. Approve or reject it.');
  const instead = verb === 'cancel' ? 'delete' : verb === 'delete' ? 'cancel' : null;
  const advice = instead && verbs.includes(instead) ? ` You can ${instead} it on the board instead.` : '';
  throw new Refusal('CONFLICT', describeRefusal(verb, status) + advice);
}

/** Stop and Cancel wait for a revoked runner, since they must hold if it is paired again or the card is moved. */
function requireRunner({ runner, runnerIs }: Card, order: Order): RunnerRef {
  if (!runner) throw new Refusal('CONFLICT', 'This card is on no runner yet. Run it first.');
  if (verbOf(order) === 'run' && order.verb !== 'adopt') return runner;
  if (runnerIs === 'revoked' && !NEVER_EXPIRE.includes(verbOf(order))) {
    throw new Refusal('CONFLICT', `${runner.name} is revoked. Pair it again, or move this card to another runner.`);
  }
  if (runnerIs === 'drained' && order.verb === 'adopt') {
    throw new Refusal('CONFLICT', `${runner.name} is drained, so it takes no new card. Undrain it first.`);
  }
  return runner;
}

/**
 * Call it with the project locked, and with a draft placed. The same order again, while it is still pending, is the same
 * command.
 */
export async function issue(tx: Store, caller: Caller, card: Card, order: Order): Promise<Issued> {
  const projectId = card.project.id;
  const newest = card.pending.at(-1);
  if (newest && isDeepStrictEqual(newest.order, order)) return { id: newest.id, runnerId: newest.runnerId, projectId };
  requireVerb(card, verbOf(order));
  const target = { runnerId: requireRunner(card, order).id, projectId };
  const lasting = NEVER_EXPIRE.includes(verbOf(order));
  if (!lasting && card.pending.length >= PENDING_PER_CARD) {
    throw new Refusal(
      'CONFLICT',
      `${PENDING_PER_CARD} commands on this card wait for its runner. Start the runner first.`,
    );
  }
  await tx.card.updateMany({ where: { id: card.id }, data: { runnerId: target.runnerId, refusal: null } });
  return enqueue(tx, { ...target, cardId: card.id, by: caller.name }, order);
}

type Addressed = Omit<Issued, 'id'> & { cardId: string; by: string };

/** Puts an order at the end of a runner's line, whether or not the card takes it. */
export async function enqueue(
  tx: Store,
  { runnerId, projectId, cardId, by }: Addressed,
  order: Order,
): Promise<Issued> {
  const id = newId();
  const runner = await tx.runner.update({ where: { id: runnerId }, data: { commandCount: { increment: 1 } } });
  await tx.command.createMany({
    data: {
      ...{ id, runnerId, seq: runner.commandCount, cardId, by },
      order: toJson(orderSchema, order),
      expiresAt: NEVER_EXPIRE.includes(verbOf(order)) ? null : new Date(Date.now() + COMMAND_MS),
    },
  });
  await announce(tx, { topic: 'tasks', projectId });
  return { id, runnerId, projectId };
}

/** Wakes the runners' queues and waits a moment. Returns the refusals that came in that time, by command. */
export async function awaitAnswers(control: Control, commands: Issued[]): Promise<Map<string, string>> {
  const watch = control.changes.watch((change) => commands.some(({ projectId }) => projectId === change.projectId));
  try {
    for (const runnerId of new Set(commands.map((command) => command.runnerId))) control.queues.wake(runnerId);
    const deadline = Date.now() + ANSWER_WAIT_MS;
    const where = { id: { in: commands.map(({ id }) => id) } };
    while (true) {
      const rows = await control.prisma.command.findMany({ where, omit: { order: true } });
      const awaited = rows.some(({ handledAt, runnerId }) => !handledAt && control.links.has(runnerId));
      if (!awaited || Date.now() >= deadline) {
        return new Map(rows.flatMap(({ id, refusal }) => (refusal === null ? [] : [[id, refusal]])));
      }
      await watch.next(deadline - Date.now());
    }
  } finally {
    watch.end();
  }
}

export async function requireAcceptance(control: Control, command: Issued): Promise<void> {
  const refusal = (await awaitAnswers(control, [command])).get(command.id);
  if (refusal !== undefined) throw new Refusal('CONFLICT', refusal);
}
