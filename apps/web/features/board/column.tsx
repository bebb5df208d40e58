import { useDroppable } from '@dnd-kit/core';
import { SortableContext, verticalListSortingStrategy } from '@dnd-kit/sortable';
import type { Column } from '@steward/core';
import type { CardView } from '@steward/protocol';
import { clsx } from 'clsx';
import { Ban, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { QueryLink } from '../../ui/address.tsx';
import { Button } from '../../ui/button.tsx';
import { ColumnIcon } from '../card/marks.tsx';
import { COLUMN_WORDS } from '../card/words.ts';
import { dropInto, type Move, type Refusal, type Start } from './drop.ts';
import { Tile } from './tile.tsx';

const DONE_SHOWN = 10;
const DONE_STEP = 50;

const EMPTY_WORDS: Record<Column, string> = {
  backlog: 'No drafts.',
  working: 'Nothing is running.',
  needs_you: 'Nothing needs you.',
  review: 'Nothing to review.',
  done: 'Nothing is done yet.',
};

/** Chips run longest where Steward is at work. On a phone, what needs a person comes first. */
const EMPHASIS: Partial<Record<Column, string>> = {
  working: 'md:grow-[1.2]',
  needs_you: 'max-md:order-first md:grow-[1.2]',
};

export const COLUMNS_FRAME = 'flex flex-1 gap-2 p-2 max-md:flex-col md:min-h-0 md:overflow-x-auto';
export const COLUMN_FRAME = 'relative flex flex-col rounded-lg bg-sunken md:min-w-44 md:flex-1 md:basis-0';

function Verdict({ drop, over }: { drop: Start | Refusal; over: boolean }): ReactNode {
  const refused = drop.kind === 'refusal';
  if (refused && !over) return null;
  return (
    <div
      className={clsx(
        'pointer-events-none absolute inset-0 z-20 animate-appear rounded-lg border border-dashed px-2 pt-9',
        refused ? 'border-need bg-sunken/90 text-need' : 'border-accent-ink text-accent-ink',
        !refused && (over ? 'border-solid bg-sunken/90' : 'bg-sunken/70'),
      )}
    >
      <p className="flex gap-1.5 rounded-md bg-raised p-2 font-medium text-xs shadow-card">
        {refused ? <Ban /> : <Play />}
        {refused ? drop.reason : `Drop to ${drop.verb}`}
      </p>
    </div>
  );
}

type BoardColumnProps = {
  column: Column;
  cards: CardView[];
  movable: boolean;
  /** The card in the hand, if any. */
  lifted: CardView | undefined;
  onMove: (move: Move) => void;
};

export function BoardColumn({ column, cards, movable, lifted, onMove }: BoardColumnProps): ReactNode {
  const { setNodeRef, isOver } = useDroppable({ id: column });
  const [limit, setLimit] = useState(column === 'done' ? DONE_SHOWN : Number.POSITIVE_INFINITY);
  const shown = cards.slice(0, limit);
  const folded = cards.length - shown.length;

  return (
    <section ref={setNodeRef} aria-label={COLUMN_WORDS[column]} className={clsx(COLUMN_FRAME, EMPHASIS[column])}>
      <div className="relative z-30 flex h-9 shrink-0 items-center gap-2 px-3">
        <ColumnIcon column={column} calm={cards.length === 0} />
        <h2 className="font-medium">{COLUMN_WORDS[column]}</h2>
        <span className="text-faint">{cards.length}</span>
      </div>
      <div className="flex min-h-0 flex-col gap-1.5 px-1.5 pt-0.5 pb-1.5 md:overflow-y-auto">
        <SortableContext items={shown} strategy={verticalListSortingStrategy}>
          {shown.map((card) => (
            <Tile
              key={card.id}
              card={card}
              movable={movable}
              onRun={() => onMove({ kind: 'start', cardId: card.id, verb: 'run' })}
            />
          ))}
        </SortableContext>
        {cards.length === 0 && (
          <p className="px-1.5 pb-2 text-faint">
            {EMPTY_WORDS[column]}{' '}
            {movable && column === 'backlog' && (
              <QueryLink change={{ new: '1' }} className="font-medium text-accent-ink">
                Write a card
              </QueryLink>
            )}
            {movable && column === 'working' && 'Drop a card here to run it.'}
          </p>
        )}
        {folded > 0 && (
          <Button look="quiet" onClick={() => setLimit(limit + DONE_STEP)}>
            Show {Math.min(folded, DONE_STEP)} older
          </Button>
        )}
      </div>
      {lifted && lifted.column !== column && <Verdict drop={dropInto(lifted, column)} over={isOver} />}
    </section>
  );
}
