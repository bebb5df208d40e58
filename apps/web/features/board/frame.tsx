import { COLUMNS } from '@steward/core';
import { clsx } from 'clsx';
import { useSearchParams } from 'next/navigation';
import { type ComponentProps, type ReactNode, useEffectEvent, useLayoutEffect, useRef, useState } from 'react';
import { changeQuery } from '../../ui/address.tsx';
import { COLUMN_WORDS } from '../card/words.ts';
import { COLUMNS_FRAME } from './column.tsx';

/** A phone opens on the first of these that has a card. */
const BY_URGENCY = (['needs_you', 'review', 'working', 'backlog', 'done'] as const).map((name) =>
  COLUMNS.indexOf(name),
);

const strideOf = ({ scrollWidth, clientWidth }: HTMLElement): number =>
  (scrollWidth - clientWidth) / (COLUMNS.length - 1);

type FrameProps = ComponentProps<'div'> & { counts: number[]; dragging: boolean };

/** The columns, side by side. On a phone they are swiped through, under a strip that counts them and jumps to each. */
export function Frame({ counts, dragging, ...rest }: FrameProps): ReactNode {
  const wanted = useSearchParams().get('column');
  const [shown, setShown] = useState(() => {
    const named = (COLUMNS as readonly (string | null)[]).indexOf(wanted);
    return named === -1 ? (BY_URGENCY.find((index) => counts[index]) ?? 0) : named;
  });
  const frame = useRef<HTMLDivElement>(null);
  const strip = useRef<HTMLElement>(null);
  const isSwiped = (): boolean => strip.current?.offsetParent !== null;

  function show(index: number): void {
    if (frame.current && isSwiped()) frame.current.scrollLeft = index * strideOf(frame.current);
  }
  const showFirst = useEffectEvent(() => show(shown));
  useLayoutEffect(() => showFirst(), []);

  function follow(): void {
    if (!frame.current || !isSwiped()) return;
    const index = Math.round(frame.current.scrollLeft / strideOf(frame.current));
    if (index === shown || !COLUMNS[index]) return;
    setShown(index);
    changeQuery({ column: COLUMNS[index] }, 'replaceState');
  }

  return (
    <>
      <nav ref={strip} aria-label="Columns" className="grid shrink-0 grid-cols-5 px-2 pt-2 md:hidden">
        {COLUMNS.map((column, index) => (
          <button
            key={column}
            type="button"
            aria-current={index === shown || undefined}
            className="flex h-11 flex-col items-center justify-center rounded-md text-soft text-xs aria-[current]:bg-hover aria-[current]:text-ink"
            onClick={() => show(index)}
          >
            <span
              className={clsx('font-semibold text-sm', column === 'needs_you' && counts[index] !== 0 && 'text-need')}
            >
              {counts[index]?.toLocaleString('en')}
            </span>{' '}
            {COLUMN_WORDS[column]}
          </button>
        ))}
      </nav>
      {/* Snapping would fight the scrolling that a drag does at the edge. */}
      <div
        ref={frame}
        className={clsx(COLUMNS_FRAME, !dragging && 'max-md:snap-x max-md:snap-mandatory')}
        onScroll={follow}
        {...rest}
      />
    </>
  );
}
