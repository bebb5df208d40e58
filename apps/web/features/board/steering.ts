/** Where a dragged card is headed: a card of its own column, or another column as a whole. */
import {
  type Active,
  type Announcements,
  type CollisionDetection,
  closestCenter,
  type KeyboardCoordinateGetter,
  type Over,
  pointerWithin,
  type UniqueIdentifier,
} from '@dnd-kit/core';
import { hasSortableData } from '@dnd-kit/sortable';
import { COLUMNS, type Column } from '@steward/core';
import type { CardView } from '@steward/protocol';
import { COLUMN_WORDS } from '../card/words.ts';
import { dropInto } from './drop.ts';

/** A column's drop target has the column's name as its id, and a tile's carries its card. */
export const columnAt = (id: UniqueIdentifier | undefined): Column | undefined =>
  COLUMNS.find((column) => column === id);
export const cardAt = (entry: Pick<Active, 'data'> | null): CardView | undefined => entry?.data.current?.card;

const STEPS: Record<string, { across: number; down: number }> = {
  ArrowLeft: { across: -1, down: 0 },
  ArrowRight: { across: 1, down: 0 },
  ArrowUp: { across: 0, down: -1 },
  ArrowDown: { across: 0, down: 1 },
};

const byPointer: CollisionDetection = (args) => {
  const columns = args.droppableContainers.filter(({ id }) => columnAt(id));
  const [hit] = pointerWithin({ ...args, droppableContainers: columns });
  if (!hit || hit.id !== cardAt(args.active)?.column) return hit ? [hit] : [];
  const neighbours = args.droppableContainers.filter((container) => cardAt(container)?.column === hit.id);
  return closestCenter({ ...args, droppableContainers: neighbours });
};

function stepFrom(aim: UniqueIdentifier, active: Active, key: string): UniqueIdentifier | undefined {
  const step = STEPS[key];
  const own = cardAt(active)?.column;
  if (!step || !own || !hasSortableData(active)) return undefined;
  if (step.across) {
    const column = COLUMNS[COLUMNS.indexOf(columnAt(aim) ?? own) + step.across];
    return column === own ? active.id : column;
  }
  const { items } = active.data.current.sortable;
  return columnAt(aim) ? undefined : items[items.indexOf(aim) + step.down];
}

/** How far into a column a card hovers, which keeps the column's heading and its verdict in sight. */
const HOVER_INSET = { x: 8, y: 128 };

type Steering = { detect: CollisionDetection; steer: KeyboardCoordinateGetter; reset: () => void };

/** Arrow keys name their target outright, so they work the same whether columns stand side by side or stacked. */
export function createSteering(): Steering {
  let aim: UniqueIdentifier | null = null;
  return {
    detect: (args) => (args.pointerCoordinates ? byPointer(args) : [{ id: aim ?? args.active.id }]),
    steer(event, { context: { active, droppableRects } }) {
      if (!active || !STEPS[event.code]) return undefined;
      event.preventDefault();
      const target = stepFrom(aim ?? active.id, active, event.code);
      const rect = target === undefined ? undefined : droppableRects.get(target);
      if (target === undefined || !rect) return undefined;
      aim = target;
      const inset = columnAt(target) ? HOVER_INSET : { x: 0, y: 0 };
      return { x: rect.left + inset.x, y: rect.top + Math.min(inset.y, rect.height) };
    },
    reset() {
      aim = null;
    },
  };
}

function describeTarget({ active, over }: { active: Active; over: Over | null }): string | undefined {
  const card = cardAt(active);
  const column = columnAt(over?.id);
  if (card && column) {
    const drop = dropInto(card, column);
    return `Over ${COLUMN_WORDS[column]}. ${drop.kind === 'start' ? `Dropping will ${drop.verb} it.` : 'It cannot go here.'}`;
  }
  if (!hasSortableData(over)) return undefined;
  const { index, items } = over.data.current.sortable;
  return `Place ${index + 1} of ${items.length}.`;
}

export const ANNOUNCEMENTS: Announcements = {
  onDragStart: () => 'Picked up.',
  onDragOver: describeTarget,
  onDragEnd: () => 'Dropped.',
  onDragCancel: () => 'Put back.',
};

export const INSTRUCTIONS =
  'Enter opens the card. Space picks it up, the arrow keys move it, Space drops it and Escape puts it back.';

export const linkIdOf = (cardId: string): string => `card-${cardId}`;

/** The card that a key leads to. It goes by the cards and not the page, which holds only those in sight. */
export function walk(columns: { id: string }[][], from: string, key: string): string | undefined {
  const grid = columns.filter((cards) => cards.length > 0);
  const across = grid.findIndex((cards) => cards.some(({ id }) => id === from));
  const own = grid[across];
  if (!own) return undefined;
  if (key === 'Home' || key === 'End') return own.at(key === 'Home' ? 0 : -1)?.id;
  const step = STEPS[key];
  const cards = step && grid[across + step.across];
  if (!step || !cards) return undefined;
  const down = own.findIndex(({ id }) => id === from) + step.down;
  return cards[Math.max(0, Math.min(down, cards.length - 1))]?.id;
}
