import type { InboxItem } from '@steward/protocol';
import { useSearchParams } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { flushSync } from 'react-dom';
import { ROWS, Section } from '../../ui/section.tsx';
import { useShortcut } from '../../ui/shortcut.ts';
import { ACTION_NAMES, applies } from './actions.ts';
import { InboxRow, rowId } from './row.tsx';
import { isInReview, nextAfter, type Row, rowsOf, stepFrom } from './rows.ts';
import { Outcomes, Selection } from './tray.tsx';
import { type Deed, deedOf, useHandling } from './use-handling.ts';

const isActionable = (item: InboxItem): boolean => ACTION_NAMES.some((name) => applies(name, item));

/** The page scrolls after the keyboard, and stays still under a finger. */
function reveal(item: InboxItem | null, always: boolean): void {
  const row = item && document.getElementById(rowId(item));
  row?.focus({ preventScroll: true });
  if (always || row?.matches(':focus-visible')) row?.scrollIntoView({ block: 'nearest' });
}

export function InboxList({ items }: { items: InboxItem[] }): ReactNode {
  const openCard = useSearchParams().get('card');
  const [cursor, setCursor] = useState(items[0] ?? null);
  const [selection, setSelection] = useState<string[]>([]);
  const { busy, outcomes, handle, dismiss } = useHandling();
  const rows = rowsOf(items, cursor);
  const selectable = items.filter((item) => isActionable(item) && !busy[item.key]);
  const selected = selectable.filter(({ key }) => selection.includes(key));

  function moveTo(item: InboxItem | null, byKey = false): void {
    flushSync(() => setCursor(item));
    reveal(item, byKey);
  }

  function act(deed: Deed, targets: InboxItem[]): void {
    const reached = targets.filter(deed.applies).map(({ key }) => key);
    void handle(deed, targets);
    setSelection((keys) => keys.filter((key) => !reached.includes(key)));
    if (cursor && !reached.includes(cursor.key) && targets.length > 1) return;
    const from = targets.find(({ key }) => key === cursor?.key) ?? targets[0];
    if (from) moveTo(nextAfter(rows, from, (key) => reached.includes(key) || key in busy));
  }

  function toggle(item: InboxItem | null): void {
    if (!item || !selectable.some(({ key }) => key === item.key)) return;
    setSelection((keys) => (keys.includes(item.key) ? keys.filter((key) => key !== item.key) : [...keys, item.key]));
  }

  function selectGroup(): void {
    const inReview = cursor !== null && isInReview(cursor);
    setSelection(selectable.filter((item) => isInReview(item) === inReview).map(({ key }) => key));
  }

  useShortcut('j', () => moveTo(stepFrom(rows, cursor, 1), true), { repeats: true });
  useShortcut('k', () => moveTo(stepFrom(rows, cursor, -1), true), { repeats: true });
  useShortcut('x', () => toggle(cursor));
  useShortcut('X', selectGroup);
  useShortcut('Escape', () => (selection.length > 0 ? setSelection([]) : dismiss()));

  const list = (group: Row[]): ReactNode => (
    <ul className={`${ROWS} overflow-hidden`}>
      {group.map(({ item, gone }) => (
        <InboxRow
          key={item.key}
          {...{ item, gone, doing: busy[item.key] }}
          current={item.key === cursor?.key}
          hot={item.key === cursor?.key && selection.length === 0 && openCard === null}
          selected={isActionable(item) ? selection.includes(item.key) : null}
          covered={item.type === 'card' && item.card.id === openCard}
          onEnter={() => setCursor(item)}
          onSelect={() => toggle(item)}
          onDeed={(deed) => act(deed, [item])}
          onAnswer={() => moveTo(nextAfter(rows, item, (key) => key in busy))}
        />
      ))}
    </ul>
  );
  const waiting = rows.filter(({ item }) => !isInReview(item));
  const review = rows.filter(({ item }) => isInReview(item));

  return (
    <>
      {waiting.length > 0 && (
        <section aria-labelledby="waiting" className="-mt-4">
          <h2 id="waiting" className="sr-only">
            Waiting
          </h2>
          {list(waiting)}
        </section>
      )}
      {review.length > 0 && <Section title="Review">{list(review)}</Section>}
      {selection.length > 0 ? (
        <Selection
          items={selected}
          onAct={(name) => {
            act(deedOf(name), selected);
            setSelection([]);
          }}
          onAll={selectGroup}
          onClear={() => setSelection([])}
        />
      ) : (
        outcomes.length > 0 && <Outcomes outcomes={outcomes} onDismiss={dismiss} />
      )}
    </>
  );
}
