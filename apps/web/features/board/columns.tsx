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
import { COLUMNS } from '@steward/core';
import type { CardView } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { client } from '../../api/client.ts';
import { BoardColumn, COLUMNS_FRAME } from './column.tsx';
import { afterMove, cardsIn, dropInto, dropOnto, type Move } from './drop.ts';
import { ANNOUNCEMENTS, columnAt, createSteering, INSTRUCTIONS, walkFocus } from './steering.ts';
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
  function make(move: Move): void {
    setMoves((all) => [...all, move]);
    mutate(move);
  }
  return [moves.reduce(afterMove, saved), make];
}

const MOUSE = { activationConstraint: { distance: 5 } };
/** A short hold picks a card up, which leaves a swipe to scroll. */
const TOUCH = { activationConstraint: { delay: 250, tolerance: 8 } };
const KEYS = { start: ['Space'], cancel: ['Escape', 'Tab'], end: ['Space', 'Enter'] };

export function Columns({ saved, movable }: { saved: CardView[]; movable: boolean }): ReactNode {
  const [cards, move] = useMoves(saved);
  const [liftedId, setLiftedId] = useState<UniqueIdentifier | null>(null);
  const lifted = cards.find(({ id }) => id === liftedId);
  const [steering] = useState(createSteering);
  const sensors = useSensors(
    useSensor(MouseSensor, MOUSE),
    useSensor(TouchSensor, TOUCH),
    useSensor(KeyboardSensor, { coordinateGetter: steering.steer, keyboardCodes: KEYS, scrollBehavior: 'auto' }),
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

  return (
    <DndContext
      sensors={sensors}
      collisionDetection={steering.detect}
      accessibility={{ announcements: ANNOUNCEMENTS, screenReaderInstructions: { draggable: INSTRUCTIONS } }}
      onDragStart={({ active }) => setLiftedId(active.id)}
      onDragEnd={drop}
      onDragCancel={putDown}
    >
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of the links inside it. */}
      <div className={COLUMNS_FRAME} onKeyDown={lifted ? undefined : walkFocus}>
        {COLUMNS.map((column) => (
          <BoardColumn
            key={column}
            column={column}
            cards={cardsIn(cards, column)}
            movable={movable}
            lifted={lifted}
            onMove={move}
          />
        ))}
      </div>
      <DragOverlay dropAnimation={null}>{lifted && <LiftedTile card={lifted} />}</DragOverlay>
    </DndContext>
  );
}
