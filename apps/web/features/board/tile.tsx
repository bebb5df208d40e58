import { useSortable } from '@dnd-kit/sortable';
import { CSS } from '@dnd-kit/utilities';
import type { CardView } from '@steward/protocol';
import { clsx } from 'clsx';
import { ArrowDown, ArrowUp, Play, Server } from 'lucide-react';
import { createContext, memo, type ReactNode, use, useLayoutEffect } from 'react';
import { QueryLink } from '../../ui/address.tsx';
import { Button } from '../../ui/button.tsx';
import { Chip } from '../../ui/chip.tsx';
import { Sentence } from '../../ui/text.tsx';
import { Time } from '../../ui/time.tsx';
import { Pending } from '../card/marks.tsx';
import { PullRequestLine } from '../card/pull-request.tsx';
import type { Move } from './drop.ts';
import { linkIdOf } from './steering.ts';

const TILE = 'relative flex select-none flex-col gap-1.5 rounded-lg border bg-raised px-2.5 pt-2 pb-2.5';
const TITLE = 'wrap-anywhere line-clamp-3 font-medium';

function Priority({ priority }: { priority: number }): ReactNode {
  if (priority === 0) return null;
  const Icon = priority > 0 ? ArrowUp : ArrowDown;
  return (
    <span role="img" aria-label={`Priority ${priority}`} title={`Priority ${priority}`} className="flex items-center">
      <Icon className="size-3" />
      {Math.abs(priority)}
    </span>
  );
}

/** Whether the project has several runners, so that it matters which has a card. */
export const SeveralRunners = createContext(false);

function Where({ card }: { card: CardView }): ReactNode {
  const name = card.runnerName ?? card.chosenRunner?.name;
  if (!use(SeveralRunners) || !name) return null;
  return (
    <span className="flex min-w-0 items-center gap-1">
      <Server className="size-3!" />
      <span className="sr-only">{card.runnerName ? 'On' : 'For'} runner </span>
      <span className="truncate">{name}</span>
    </span>
  );
}

function Face({ card, title, action }: { card: CardView; title: ReactNode; action?: ReactNode }): ReactNode {
  const need = card.column === 'needs_you' && card.need?.text !== card.chip?.text ? card.need : null;
  return (
    <>
      <div className="flex h-5 items-center gap-2 text-faint text-xs">
        #{card.number}
        <Priority priority={card.priority} />
        <Where card={card} />
        <span className="ml-auto flex">
          {action ?? <Time at={card.need?.since ?? card.updatedAt} className="relative" />}
        </span>
      </div>
      <h3 className={clsx('-mt-1', card.column === 'done' && 'text-soft')}>{title}</h3>
      {need && (
        <p className="wrap-anywhere line-clamp-2 text-soft text-xs">
          <Sentence text={need.text} />
        </p>
      )}
      {(card.chip || card.pending) && (
        <div className="flex flex-wrap gap-x-2 gap-y-1">
          {card.chip && <Chip {...card.chip} />}
          {card.pending && <Pending verb={card.pending} />}
        </div>
      )}
      <PullRequestLine card={card} />
      {card.refusal && <p className="wrap-anywhere line-clamp-3 text-need text-xs">Refused: {card.refusal}</p>}
    </>
  );
}

/** The copy of a tile that follows the hand. */
export function LiftedTile({ card }: { card: CardView }): ReactNode {
  return (
    <div aria-hidden className={clsx(TILE, 'cursor-grabbing border-accent-ink shadow-float')}>
      <Face card={card} title={<span className={TITLE}>{card.title}</span>} />
    </div>
  );
}

/** For a board that is only read. */
export function StillTile({ card, onOpen }: { card: CardView; onOpen: () => void }): ReactNode {
  const title = (
    <button type="button" onClick={onOpen} className="block text-left outline-none after:absolute after:inset-0">
      <span className={clsx(TITLE, 'text-base')}>{card.title}</span>
    </button>
  );
  return (
    <article
      aria-label={card.title}
      className={clsx(TILE, 'shadow-card outline-accent-ink active:border-line-strong has-focus-visible:outline-2')}
    >
      <Face card={card} title={title} />
    </article>
  );
}

/** A card that changes column is drawn anew, which would drop the keyboard's place on the board. */
function useFollowingFocus(linkId: string): void {
  useLayoutEffect(
    () => () => {
      if (!document.getElementById(linkId)?.closest('article')?.contains(document.activeElement)) return;
      queueMicrotask(() => document.getElementById(linkId)?.focus({ preventScroll: true }));
    },
    [linkId],
  );
}

type TileProps = { card: CardView; movable: boolean; onMove: (move: Move) => void };

function CardTile({ card, movable, onMove }: TileProps): ReactNode {
  const sortable = useSortable({ id: card.id, data: { card }, disabled: !movable });
  const linkId = linkIdOf(card.id);
  useFollowingFocus(linkId);
  const link = (
    <QueryLink
      ref={sortable.setActivatorNodeRef}
      id={linkId}
      change={{ card: card.id }}
      draggable={false}
      aria-describedby={movable ? sortable.attributes['aria-describedby'] : undefined}
      className="block outline-none after:absolute after:inset-0"
    >
      <span className={TITLE}>{card.title}</span>
    </QueryLink>
  );
  const run = card.verbs.includes('run') && !card.pending;

  return (
    <article
      ref={sortable.setNodeRef}
      aria-label={card.title}
      data-card={card.id}
      style={{ transform: CSS.Translate.toString(sortable.transform), transition: sortable.transition }}
      className={clsx(
        TILE,
        'touch-manipulation shadow-card outline-accent-ink [-webkit-touch-callout:none] hover:border-line-strong has-[a:focus-visible]:outline-2',
        sortable.isDragging && 'opacity-30',
      )}
      {...sortable.listeners}
    >
      <Face
        card={card}
        title={link}
        action={
          run ? (
            <Button
              look="quiet"
              size="small"
              icon={Play}
              className="relative z-10 -mr-1.5 [&>svg]:size-3!"
              onClick={() => onMove({ kind: 'start', cardId: card.id, verb: 'run' })}
            >
              Run
            </Button>
          ) : undefined
        }
      />
    </article>
  );
}

/** Scrolling, or news of one card, leaves the other tiles alone. */
export const Tile = memo(CardTile);
