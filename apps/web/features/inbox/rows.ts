/** The cursor holds an item, never a place in the list, so that a list that changes cannot aim a key at another. */
import type { InboxItem } from '@steward/protocol';

/** A row is `gone` when its item has left the inbox while the cursor was on it. It stays until the cursor leaves. */
export type Row = { item: InboxItem; gone: boolean };

export const isInReview = (item: InboxItem): boolean => item.type === 'card' && item.card.column === 'review';

const comesAfter = (item: InboxItem, other: InboxItem): boolean =>
  isInReview(item) === isInReview(other)
    ? (item.since.localeCompare(other.since) || item.key.localeCompare(other.key)) > 0
    : isInReview(item);

export function rowsOf(items: InboxItem[], cursor: InboxItem | null): Row[] {
  const rows = items.map((item) => ({ item, gone: false }));
  if (!cursor || items.some(({ key }) => key === cursor.key)) return rows;
  const place = items.findIndex((item) => comesAfter(item, cursor));
  return rows.toSpliced(place === -1 ? rows.length : place, 0, { item: cursor, gone: true });
}

/** The item one step from the cursor. At either end, and from nowhere, it is the nearest that still waits. */
export function stepFrom(rows: Row[], cursor: InboxItem | null, step: 1 | -1): InboxItem | null {
  const at = rows.findIndex(({ item }) => item.key === cursor?.key);
  const tries = at === -1 ? [0] : [at + step, at, at - step];
  return tries.map((index) => rows[index]).find((row) => row && !row.gone)?.item ?? null;
}

/** Where the cursor goes once its item is handled: the next that is not, or else the nearest before it. */
export function nextAfter(rows: Row[], cursor: InboxItem, handled: (key: string) => boolean): InboxItem | null {
  const at = rows.findIndex(({ item }) => item.key === cursor.key);
  const nearestFirst = [...rows.slice(at + 1), ...rows.slice(0, at).reverse()];
  const open = nearestFirst.filter(({ item, gone }) => !gone && !handled(item.key)).map(({ item }) => item);
  return open.find((item) => isInReview(item) === isInReview(cursor)) ?? open[0] ?? null;
}
