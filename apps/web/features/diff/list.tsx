import { defaultRangeExtractor, type Range, useVirtualizer } from '@tanstack/react-virtual';
import { clsx } from 'clsx';
import { type ReactNode, useCallback, useEffect, useEffectEvent, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { useKeyDown } from '../../ui/shortcut.ts';
import { CommentBox } from './comment.tsx';
import type { ReviewDraft } from './draft.ts';
import { FileHead, HunkHead, NoLines } from './file-rows.tsx';
import type { Files } from './files.ts';
import type { highlight } from './highlight.ts';
import { Lines } from './line.tsx';
import type { Line, Row } from './rows.ts';

const HEIGHTS: Record<Row['kind'], number> = { file: 37, note: 44, hunk: 28, lines: 20, comment: 150 };
const STEPS: Record<string, [kind: Row['kind'], step: 1 | -1]> = {
  ArrowDown: ['lines', 1],
  ArrowUp: ['lines', -1],
  j: ['lines', 1],
  k: ['lines', -1],
  n: ['file', 1],
  p: ['file', -1],
};

type ListProps = {
  files: Files;
  draft: ReviewDraft;
  /** Each new one is scrolled to. */
  target: { path: string } | null;
  onComment: ((path: string, line: Line) => void) | undefined;
};

function useColour(): typeof highlight | undefined {
  const [loaded, setLoaded] = useState<{ highlight: typeof highlight }>();
  useEffect(() => {
    // Without it the diff is only plainer.
    import('./highlight.ts').then(setLoaded, () => {});
  }, []);
  return loaded?.highlight;
}

export function List({ files, draft, target, onComment }: ListProps): ReactNode {
  const { rows } = files;
  const scroller = useRef<HTMLElement>(null);
  const colour = useColour();
  const [focusedKey, setFocusedKey] = useState<string | null>(null);
  const focused = rows.findIndex(({ key }) => key === focusedKey);
  const headOf = (index: number): number => rows.findLastIndex((row, at) => at <= index && row.kind === 'file');

  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    estimateSize: (index) => HEIGHTS[rows[index]?.kind ?? 'lines'],
    overscan: 15,
    // The heading that sticks to the top is drawn wherever it is, and so is the row that holds the focus.
    rangeExtractor: (range: Range) =>
      [...new Set([headOf(range.startIndex), focused, ...defaultRangeExtractor(range)])]
        .filter((index) => index >= 0)
        .sort((a, b) => a - b),
  });
  const items = list.getVirtualItems();
  const stuck = headOf(list.range?.startIndex ?? 0);

  const showFile = useEffectEvent((path: string): void => {
    const index = rows.findIndex((row) => row.file.path === path);
    if (index >= 0) list.scrollToIndex(index, { align: 'start' });
  });
  useEffect(() => {
    if (target) showFile(target.path);
  }, [target]);

  function focusRow(index: number, side?: string): void {
    flushSync(() => setFocusedKey(rows[index]?.key ?? null));
    const row = scroller.current?.querySelector(`[data-index="${index}"]`);
    const button = row?.querySelector<HTMLElement>(`[data-side="${side}"]`) ?? row?.querySelector('button');
    (button ?? scroller.current)?.focus({ preventScroll: true });
    if (rows[index]?.kind === 'file') list.scrollToIndex(index, { align: 'start' });
    else button?.scrollIntoView({ block: 'nearest' });
  }

  // The letters work anywhere in the sheet. The arrows belong to whatever has the focus.
  useKeyDown((event) => {
    const from = event.target as HTMLElement;
    const inside = scroller.current?.contains(from);
    const heard = inside || (event.key.length === 1 && from.closest('[role=dialog]')?.contains(scroller.current));
    if (!heard || event.metaKey || event.ctrlKey || event.altKey || from.closest('form')) return;
    const side = { ArrowLeft: 'old', ArrowRight: 'new' }[event.key];
    if (side && from.dataset.side) focusRow(focused, side);
    const [kind, step] = STEPS[event.key] ?? [];
    if (!step || (kind === 'lines' && !onComment)) return;
    event.preventDefault();
    // Not `list.range`, which lags a quick key by a frame.
    const { scrollTop = 0, clientHeight = 0 } = scroller.current ?? {};
    const [startIndex = 0, endIndex = 0] = [scrollTop, scrollTop + clientHeight].map(
      (offset) => list.getVirtualItemForOffset(offset)?.index,
    );
    const inView = inside && from !== scroller.current && focused >= startIndex - 1 && focused <= endIndex + 1;
    const start = inView ? focused : startIndex;
    const beyond = (row: Row, index: number): boolean => row.kind === kind && (index - start) * step > 0;
    const next = step > 0 ? rows.findIndex(beyond) : rows.findLastIndex(beyond);
    if (next >= 0) focusRow(next, from.dataset.side);
  });

  function draw(row: Row, index: number): ReactNode {
    const { file } = row;
    const { path } = file;
    const onFetch = files.isWhole(path) ? null : () => files.fetchWhole(path);
    const whole = { file, busy: files.fetching === path, onFetch };
    switch (row.kind) {
      case 'file': {
        const toggle = (): void => {
          if (index === stuck) list.scrollToIndex(index, { align: 'start' });
          files.setOpen(path, !files.isOpen(path));
        };
        return <FileHead file={file} open={files.isOpen(path)} onToggle={toggle} />;
      }
      case 'note':
        return <NoLines {...whole} />;
      case 'hunk':
        return <HunkHead {...whole} hunk={row.hunk} />;
      case 'lines':
        return <Lines path={path} lines={row.lines} colour={colour} onComment={onComment} />;
      case 'comment': {
        const line = rows.findLastIndex(({ kind }, at) => at < index && kind === 'lines');
        return (
          <div className="border-y bg-sunken p-2 sm:pl-8">
            <CommentBox comment={row.comment} draft={draft} onClose={() => focusRow(line, row.comment.side)} />
          </div>
        );
      }
    }
  }

  return (
    <section
      ref={scroller}
      aria-label="Changes"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: its lines are reached with the arrow keys, not one Tab each.
      tabIndex={0}
      className="diff min-h-0 min-w-0 flex-1 overflow-y-auto overscroll-contain -outline-offset-2 [overflow-anchor:none]"
    >
      <div className="relative" style={{ height: list.getTotalSize() }}>
        {items.map(({ index, key, start }) => {
          const row = rows[index];
          return (
            // biome-ignore lint/a11y/noStaticElementInteractions: it only notes where the focus is.
            <div
              key={key}
              ref={list.measureElement}
              data-index={index}
              // The next heading slides over the stuck one, so no line is shown under another file's name.
              className={clsx(
                'flow-root',
                index === stuck ? 'sticky top-0' : 'absolute inset-x-0',
                row?.kind === 'file' && 'z-1',
              )}
              style={index === stuck ? undefined : { top: start }}
              onFocus={() => setFocusedKey(row?.key ?? null)}
            >
              {row && draw(row, index)}
            </div>
          );
        })}
      </div>
    </section>
  );
}
