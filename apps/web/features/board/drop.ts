/** What dropping a card means. Columns follow from facts, so a drop only orders a column or starts a round. */
import type { Column } from '@steward/core';
import type { CardView } from '@steward/protocol';

export type Start = { kind: 'start'; cardId: string; verb: 'run' | 'retry' };
export type Reorder = { kind: 'reorder'; cardId: string; beforeId: string | null };
export type Move = Start | Reorder;
export type Refusal = { kind: 'refusal'; reason: string };

const REFUSALS: Record<Column, string> = {
  backlog: 'A card that has run cannot go back to the backlog.',
  working: 'Only a backlog card or a blocked card can be dropped here. Open this one to see what it needs.',
  needs_you: 'A card comes here by itself, when it needs a person.',
  review: 'A card comes here by itself, when its agent finishes.',
  done: 'A card is done once it has landed or its branch is merged, or when you open it and mark it done.',
};

const refuse = (reason: string): Refusal => ({ kind: 'refusal', reason });

/** A drop into a column other than the card's own. */
export function dropInto(card: CardView, column: Column): Start | Refusal {
  if (card.column === 'done') return refuse('This card is over. Make a new one for more work.');
  if (column !== 'working') return refuse(REFUSALS[column]);
  if (card.pending) return refuse('This card is still waiting for the runner.');
  if (card.verbs.includes('run')) return { kind: 'start', cardId: card.id, verb: 'run' };
  if (card.verbs.includes('grant')) return refuse('A breaker stopped this card. Open it to grant it more.');
  // A stuck card can be retried too, but that ends a live round, which a slip of the hand should not do.
  if (card.status === 'blocked' && card.verbs.includes('retry'))
    return { kind: 'start', cardId: card.id, verb: 'retry' };
  return refuse(REFUSALS.working);
}

/** A drop onto a card of the same column takes that card's place. */
export function dropOnto(cards: CardView[], card: CardView, overId: string): Reorder | Refusal | null {
  const ids = cardsIn(cards, card.column).map(({ id }) => id);
  const place = ids.indexOf(overId);
  if (place === -1 || overId === card.id) return null;
  if (card.column === 'done') return refuse('Done keeps its newest cards first.');
  return { kind: 'reorder', cardId: card.id, beforeId: ids.filter((id) => id !== card.id)[place] ?? null };
}

/** The board as it will be if the server accepts the move. */
export function afterMove(cards: CardView[], move: Move): CardView[] {
  const card = cards.find(({ id }) => id === move.cardId);
  if (!card) return cards;
  if (move.kind === 'start') {
    if (!card.verbs.includes(move.verb)) return cards;
    const started: CardView = { ...card, column: 'working', pending: move.verb, chip: null, need: null, refusal: null };
    return cards.with(cards.indexOf(card), started);
  }
  const others = cards.filter((other) => other !== card);
  const place = others.findIndex(({ id }) => id === move.beforeId);
  return others.toSpliced(place === -1 ? others.length : place, 0, card);
}

export function cardsIn(cards: CardView[], column: Column): CardView[] {
  const own = cards.filter((card) => card.column === column);
  return column === 'done' ? own.toSorted((a, b) => Date.parse(b.updatedAt) - Date.parse(a.updatedAt)) : own;
}
