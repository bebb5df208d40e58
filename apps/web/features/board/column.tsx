import { useDroppable } from '@dnd-kit/core';
import type { Column } from '@steward/core';
import type { CardView } from '@steward/protocol';
import { clsx } from 'clsx';
import { Ban, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { QueryLink } from '../../ui/address.tsx';
import { ColumnIcon } from '../card/marks.tsx';
import { COLUMN_WORDS } from '../card/words.ts';
import { dropInto, type Move, type Refusal, type Start } from './drop.ts';
import { Tiles } from './tiles.tsx';

const EMPTY_WORDS: Record<Column, string> = {
  backlog: 'No drafts.',
  working: 'Nothing is running.',
  needs_you: 'Nothing needs you.',
  review: 'Nothing to review.',
  done: 'Nothing is done yet.',
};

/** Chips run longest where Steward is at work. */
const EMPHASIS: Partial<Record<Column, string>> = { working: 'md:grow-[1.2]', needs_you: 'md:grow-[1.2]' };

/** On a phone one column fills the screen, and the edges of its neighbours show that there are more. */
export const COLUMNS_FRAME = 'flex min-h-64 flex-1 basis-0 gap-2 overflow-x-auto p-2 max-md:px-5';
export const COLUMN_FRAME =
  'relative flex snap-center flex-col rounded-lg bg-sunken max-md:w-full max-md:shrink-0 md:min-w-44 md:flex-1 md:basis-0';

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
  /** The card that has the focus, or had it last. */
  focusedId: string | null;
  /** It has cards, whether or not a search or a filter lets them show. */
  occupied: boolean;
  onMove: (move: Move) => void;
};

export function BoardColumn({
  column,
  cards,
  movable,
  lifted,
  focusedId,
  occupied,
  onMove,
}: BoardColumnProps): ReactNode {
  const { setNodeRef, isOver } = useDroppable({ id: column });
  return (
    <section ref={setNodeRef} aria-label={COLUMN_WORDS[column]} className={clsx(COLUMN_FRAME, EMPHASIS[column])}>
      <div className="relative z-30 flex h-9 shrink-0 items-center gap-2 px-3">
        <ColumnIcon column={column} calm={cards.length === 0} />
        <h2 className="font-medium">{COLUMN_WORDS[column]}</h2>
        <span className="text-faint">{cards.length.toLocaleString('en')}</span>
      </div>
      {cards.length > 0 && <Tiles {...{ cards, movable, focusedId, onMove }} liftedId={lifted?.id} />}
      {cards.length === 0 && occupied && <p className="px-3 pt-0.5 text-faint">No card here matches.</p>}
      {cards.length === 0 && !occupied && (
        <p className="px-3 pt-0.5 text-faint">
          {EMPTY_WORDS[column]}{' '}
          {movable && column === 'backlog' && (
            <QueryLink change={{ new: '1' }} className="font-medium text-accent-ink">
              Write a card
            </QueryLink>
          )}
          {movable && column === 'working' && 'Drop a card here to run it.'}
        </p>
      )}
      {lifted && lifted.column !== column && <Verdict drop={dropInto(lifted, column)} over={isOver} />}
    </section>
  );
}
