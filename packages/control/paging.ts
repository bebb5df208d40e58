/** Pages run from the newest row to the oldest. A cursor names the last row seen, so new rows do not shift them. */
import { Refusal } from './refusal.ts';

export type PageRequest = { before?: string; limit: number };
type Dated = { at: Date; id: bigint };
type Older = { OR?: [{ at: { lt: Date } }, { at: Date; id: { lt: bigint } }] };

export const NEWEST_FIRST = [{ at: 'desc' as const }, { id: 'desc' as const }];

export function readCursor(cursor: string): Dated {
  const [, ms, id] = /^(\d{1,14})-(\d{1,18})$/.exec(cursor) ?? [];
  if (!ms || !id) throw new Refusal('BAD_REQUEST', 'before is not a cursor. Pass the `next` of the previous page.');
  return { at: new Date(Number(ms)), id: BigInt(id) };
}

export function olderThan(cursor: string | undefined): Older {
  if (!cursor) return {};
  const { at, id } = readCursor(cursor);
  return { OR: [{ at: { lt: at } }, { at, id: { lt: id } }] };
}

/** Takes one row more than `limit`, which tells whether another page follows. */
export function pageOf<Row extends Dated>(fetched: Row[], limit: number): { rows: Row[]; next: string | null } {
  const rows = fetched.slice(0, limit);
  const last = fetched.length > limit ? rows.at(-1) : undefined;
  return { rows, next: last ? `${last.at.getTime()}-${last.id}` : null };
}
