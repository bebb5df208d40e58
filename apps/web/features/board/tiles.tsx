import { SortableContext, verticalListSortingStrategy } from '@dnd-kit/sortable';
import type { CardView } from '@steward/protocol';
import { defaultRangeExtractor, type Range, useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useCallback, useMemo, useState } from 'react';
import type { Move } from './drop.ts';
import { Tile } from './tile.tsx';

const USUAL_HEIGHT = 62;
const GAP = 6;
const BEYOND_SIGHT = 6;

type TilesProps = {
  cards: CardView[];
  movable: boolean;
  focusedId: string | null;
  liftedId: string | undefined;
  onMove: (move: Move) => void;
};

/** Only the tiles in sight are drawn, and those that hold the focus or a drag, which would end without them. */
export function Tiles({ cards, movable, focusedId, liftedId, onMove }: TilesProps): ReactNode {
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  const ids = useMemo(() => cards.map(({ id }) => id), [cards]);
  const rangeExtractor = useCallback(
    (range: Range): number[] => {
      const held = [focusedId, liftedId].map((id) => ids.indexOf(id ?? '')).filter((index) => index !== -1);
      return [...new Set([...defaultRangeExtractor(range), ...held])].sort((a, b) => a - b);
    },
    [ids, focusedId, liftedId],
  );
  const virtualizer = useVirtualizer({
    count: ids.length,
    getScrollElement: () => scroller,
    getItemKey: useCallback((index: number) => ids[index] ?? index, [ids]),
    estimateSize: () => USUAL_HEIGHT,
    rangeExtractor,
    gap: GAP,
    overscan: BEYOND_SIGHT,
    paddingStart: 2,
    paddingEnd: GAP,
    // Tiles have their places before the column is measured, so the focus can follow a card into an empty one.
    initialRect: { width: 0, height: 600 },
  });

  return (
    <div ref={setScroller} className="min-h-0 flex-1 scroll-py-2 overflow-y-auto overscroll-y-contain">
      <SortableContext items={ids} strategy={verticalListSortingStrategy}>
        <ul className="relative mx-1.5" style={{ height: virtualizer.getTotalSize() }}>
          {virtualizer.getVirtualItems().map(({ key, index, start }) => {
            const card = cards[index];
            return (
              <li
                key={key}
                ref={virtualizer.measureElement}
                data-index={index}
                aria-posinset={index + 1}
                aria-setsize={cards.length}
                className="absolute inset-x-0"
                style={{ top: start }}
              >
                {card && <Tile card={card} movable={movable} onMove={onMove} />}
              </li>
            );
          })}
        </ul>
      </SortableContext>
    </div>
  );
}
