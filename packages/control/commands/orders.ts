/** Turns what a person asked for into an order that names the round they saw, so that the runner can tell a stale one. */
import { lastRound, openPause } from '@steward/core';
import { type CardDetail, type GrantFields, grantFields, type Order } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { enterCard } from '../access/roles.ts';
import { briefOf, type Card, loadCard } from '../cards/card.ts';
import { standingOf } from '../cards/standing.ts';
import { getCard } from '../cards/views.ts';
import type { Control } from '../control.ts';
import { ownerOf } from '../conversations/owner.ts';
import { Refusal } from '../refusal.ts';
import { chooseRunner, openPlacement } from '../runners/placement.ts';
import { changeProject, type Store } from '../store.ts';
import { issue, requireAcceptance } from './issue.ts';

type Answer = { verb: 'answer'; text: string; round?: number; question?: number };
export type Wish =
  | { verb: 'run'; runner?: string | null }
  | { verb: 'stop' | 'done' | 'continue' | 'confirm' }
  | { verb: 'cancel' | 'retry'; note?: string }
  | { verb: 'approve' | 'reject'; note?: string; tree?: string }
  | ({ verb: 'grant'; note?: string } & GrantFields)
  | { verb: 'feedback' | 'note'; text: string }
  | Answer;

export async function runOrder(tx: Store, card: Card, verb: 'run' | 'propose'): Promise<Order> {
  const { id, number, fields, issue } = card;
  const owner = await ownerOf(tx, card);
  const brief = await briefOf(tx, id);
  return { verb, number, fields: { ...fields, brief }, ...(issue && { issue }), ...(owner && { owner }) };
}

function answerOrder({ task }: Card, round: number, wish: Answer): Order {
  const question = (task && lastRound(task)?.questions.length) ?? 0;
  if ((wish.round ?? round) !== round || (wish.question ?? question) !== question) {
    throw new Refusal('CONFLICT', 'That question is no longer the open one. Read the card again before you answer.');
  }
  return { verb: 'answer', round, question, text: wish.text };
}

function reviewedTree({ task }: Card, seen: string | undefined): string | undefined {
  const waiting = (task && openPause(task)?.tree) ?? undefined;
  if (seen !== undefined && seen !== waiting) {
    throw new Refusal('CONFLICT', 'That is no longer the work that waits for review. Look at the card again.');
  }
  return waiting;
}

async function orderFor(tx: Store, card: Card, wish: Wish): Promise<Order> {
  const round = card.task?.rounds.length ?? 0;
  const note = 'note' in wish && wish.note ? { note: wish.note } : {};
  switch (wish.verb) {
    case 'run':
      return runOrder(tx, card, 'run');
    case 'answer':
      return answerOrder(card, round, wish);
    case 'feedback':
      return { verb: wish.verb, round, text: wish.text };
    case 'note':
      return { verb: wish.verb, text: wish.text };
    case 'retry':
      return { verb: wish.verb, round, ...note };
    case 'done':
    case 'continue':
      return { verb: wish.verb, round };
    case 'cancel':
      return { verb: wish.verb, ...note };
    case 'approve': {
      const tree = reviewedTree(card, wish.tree);
      if (!tree) throw new Refusal('CONFLICT', 'Nothing on this card waits for approval.');
      return { verb: wish.verb, tree };
    }
    case 'reject': {
      const tree = reviewedTree(card, wish.tree);
      return { verb: wish.verb, ...note, ...(tree && { tree }) };
    }
    case 'grant':
      return { verb: wish.verb, round, more: grantFields.parse(wish), ...note };
    case 'stop':
    case 'confirm':
      return { verb: wish.verb };
  }
}

/** A draft is placed afresh each time that it is run: the runner that refused it before has nothing of it. */
async function placeDraft(control: Control, tx: Store, draft: Card, runner?: string | null): Promise<Card> {
  const chosenRunnerId = await chooseRunner(tx, draft.project, runner);
  if (chosenRunnerId !== undefined) await tx.card.update({ where: { id: draft.id }, data: { chosenRunnerId } });
  const place = await openPlacement(control, tx, draft.project.id);
  const placed = place(chosenRunnerId === undefined ? draft : await loadCard(tx, draft.id));
  if (placed instanceof Refusal) throw placed;
  return placed;
}

/** `check` runs in the command's own transaction, and may refuse it. */
export async function commandCard(
  control: Control,
  caller: Caller,
  wish: Wish & { id: string },
  check?: (tx: Store, card: Card) => Promise<void>,
): Promise<CardDetail> {
  const project = await enterCard(control.prisma, caller, wish.id, 'operator');
  const command = await changeProject(control.prisma, project.id, async (tx) => {
    const card = await loadCard(tx, wish.id);
    await check?.(tx, card);
    const isToPlace = wish.verb === 'run' && standingOf(card).status === 'draft';
    const placed = isToPlace ? await placeDraft(control, tx, card, wish.runner) : card;
    return issue(tx, caller, placed, await orderFor(tx, placed, wish));
  });
  await requireAcceptance(control, command);
  return getCard(control, caller, wish);
}
