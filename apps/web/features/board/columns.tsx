import {
  DndContext,
  type DragEndEvent,
  DragOverlay,
  KeyboardSensor,
  MouseSensor,
  TouchSensor,
  type UniqueIdentifier,
  useSensor,
  useSensors,
} from '@dnd-kit/core';
import { type AgentName, COLUMNS } from '@steward/core';
import type { CardView } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { type FocusEvent, type KeyboardEvent, type ReactNode, useCallback, useMemo, useState } from 'react';
import { flushSync } from 'react-dom';
import { toast } from 'sonner';
import { client } from '../../api/client.ts';
import { BoardColumn } from './column.tsx';
import { afterMove, cardsIn, dropInto, dropOnto, type Move } from './drop.ts';
import { type Filters, matching } from './filters.ts';
import { Frame } from './frame.tsx';
import { ANNOUNCEMENTS, columnAt, createSteering, INSTRUCTIONS, linkIdOf, walk } from './steering.ts';
import { LiftedTile } from './tile.tsx';

const send = (move: Move): Promise<CardView> =>
  move.kind === 'start'
    ? client.tasks[move.verb]({ id: move.cardId })
    : client.tasks.move({ id: move.cardId, beforeId: move.beforeId });

/** Moves in flight are laid over the server's cards, so a live update cannot undo one, and a failure rolls it back. */
function useMoves(saved: CardView[]): [CardView[], (move: Move) => void] {
  const [moves, setMoves] = useState<Move[]>([]);
  const { mutate } = useMutation({
    mutationFn: send,
    scope: { id: 'board' },
    onSettled: (_card, _error, move) => setMoves((all) => all.filter((other) => other !== move)),
  });
  const make = useCallback(
    (move: Move): void => {
      setMoves((all) => [...all, move]);
      mutate(move);
    },
    [mutate],
  );
  return [useMemo(() => moves.reduce(afterMove, saved), [moves, saved]), make];
}

const MOUSE = { activationConstraint: { distance: 5 } };
/** A short hold picks a card up, which leaves a swipe to scroll. */
const TOUCH = { activationConstraint: { delay: 250, tolerance: 8 } };
const KEYS = { start: ['Space'], cancel: ['Escape', 'Tab'], end: ['Space', 'Enter'] };
const KEYBOARD = { keyboardCodes: KEYS, scrollBehavior: 'auto' } as const;
const ACCESSIBILITY = { announcements: ANNOUNCEMENTS, screenReaderInstructions: { draggable: INSTRUCTIONS } };

/** `agent` is the project's, which a card has unless it names its own. */
type ColumnsProps = { saved: CardView[]; filters: Filters; agent: AgentName; movable: boolean };

export function Columns({ saved, filters, agent, movable }: ColumnsProps): ReactNode {
  const [cards, move] = useMoves(saved);
  const grid = useMemo(() => {
    const shown = matching(cards, filters, agent);
    return COLUMNS.map((column) => cardsIn(shown, column));
  }, [cards, filters, agent]);
  const [focusedId, setFocusedId] = useState<string | null>(null);
  const [liftedId, setLiftedId] = useState<UniqueIdentifier | null>(null);
  const lifted = cards.find(({ id }) => id === liftedId);
  const [steering] = useState(createSteering);
  // New options would make new listeners for every tile.
  const keyboard = useMemo(() => ({ ...KEYBOARD, coordinateGetter: steering.steer }), [steering]);
  const sensors = useSensors(
    useSensor(MouseSensor, MOUSE),
    useSensor(TouchSensor, TOUCH),
    useSensor(KeyboardSensor, keyboard),
  );

  function putDown(): void {
    setLiftedId(null);
    steering.reset();
  }

  function drop({ over }: DragEndEvent): void {
    putDown();
    if (!lifted || !over) return;
    const column = columnAt(over.id);
    const outcome = column ? dropInto(lifted, column) : dropOnto(cards, lifted, String(over.id));
    if (outcome?.kind === 'refusal') toast.error(outcome.reason);
    else if (outcome) move(outcome);
  }

  function walkFocus(event: KeyboardEvent): void {
    const next = focusedId && !lifted && !event.altKey && !event.metaKey && walk(grid, focusedId, event.key);
    if (!next) return;
    event.preventDefault();
    // Its tile may not be drawn yet.
    flushSync(() => setFocusedId(next));
    const link = document.getElementById(linkIdOf(next));
    link?.focus({ preventScroll: true });
    link?.closest('article')?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }

  const noteFocus = ({ target }: FocusEvent): void => setFocusedId(target.closest('article')?.dataset.card ?? null);

  return (
    <DndContext
      sensors={sensors}
      collisionDetection={steering.detect}
      accessibility={ACCESSIBILITY}
      onDragStart={({ active }) => setLiftedId(active.id)}
      onDragEnd={drop}
      onDragCancel={putDown}
    >
      <Frame
        counts={grid.map(({ length }) => length)}
        dragging={lifted !== undefined}
        onKeyDown={walkFocus}
        onFocus={noteFocus}
      >
        {COLUMNS.map((column, index) => (
          <BoardColumn
            key={column}
            {...{ column, movable, lifted, focusedId }}
            cards={grid[index] ?? []}
            occupied={cards.some((card) => card.column === column)}
            onMove={move}
          />
        ))}
      </Frame>
      <DragOverlay dropAnimation={null}>{lifted && <LiftedTile card={lifted} />}</DragOverlay>
    </DndContext>
  );
}
