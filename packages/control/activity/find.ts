/** Which entries a page of Activity holds. Each filter has an index that runs newest first, so history does not slow it. */
import { Prisma } from '@steward/db';
import type { ActivityView } from '@steward/protocol';
import { readCursor } from '../paging.ts';
import { containing, iso, type Store } from '../store.ts';

const { sql } = Prisma;
const NEWEST_FIRST = sql`ORDER BY at DESC, id DESC`;
/** Common words fill a page from this many entries sooner than an index can list all that have them. */
export const RECENT_ENTRIES = 1500;

export type Filters = {
  taskId?: string;
  type?: ActivityView['type'];
  event?: string;
  search?: string;
  before?: string;
};
type Query = Filters & { projectIds: string[]; count: number };

function fitting({ projectIds, taskId, type, event, before }: Query): Prisma.Sql {
  const last = before ? readCursor(before) : undefined;
  const conditions = [
    // The index by project gives its order only to an equality.
    projectIds.length === 1 ? sql`"projectId" = ${projectIds[0]}` : sql`"projectId" = ANY(${projectIds}::text[])`,
    taskId === undefined ? undefined : sql`"cardId" = ${taskId}`,
    type && sql`type = ${type}::"ActivityType"`,
    event === undefined ? undefined : sql`event = ${event}`,
    last && sql`(at, id) < (${iso(last.at)}::timestamptz, ${last.id})`,
  ].filter((condition) => condition !== undefined);
  return Prisma.join(conditions, ' AND ');
}

async function newestOf(store: Store, entries: Prisma.Sql, count: number): Promise<bigint[]> {
  const rows = await store.$queryRaw<{ id: bigint }[]>`
    SELECT id FROM (${entries}) AS entry ${NEWEST_FIRST} LIMIT ${count}`;
  return rows.map(({ id }) => id);
}

/**
 * The planner takes words to be spread evenly over time, and would walk back through everything for those of an old
 * card. So it is given no choice: the recent entries, and then whatever the indexes of words and of cards list.
 */
async function searchFor(store: Store, words: string, query: Query): Promise<bigint[]> {
  const { projectIds, count } = query;
  const [fits, pattern] = [fitting(query), `%${containing(words).contains}%`];
  const mentions = sql`(text ILIKE ${pattern} OR by ILIKE ${pattern} OR "sessionName" ILIKE ${pattern})`;
  const titled = sql`SELECT id FROM "Card" WHERE "projectId" = ANY(${projectIds}::text[]) AND title ILIKE ${pattern}`;
  const recent = sql`
    SELECT id, at FROM (SELECT * FROM "Activity" WHERE ${fits} ${NEWEST_FIRST} LIMIT ${RECENT_ENTRIES}) AS recent
    WHERE ${mentions} OR "cardId" IN (${titled})`;
  const found = await newestOf(store, recent, count);
  if (found.length === count) return found;
  const all = sql`
    SELECT id, at FROM "Activity" WHERE ${fits} AND ${mentions}
    UNION SELECT own.* FROM (${titled}) AS card,
      LATERAL (SELECT id, at FROM "Activity" WHERE "cardId" = card.id AND ${fits} ${NEWEST_FIRST} LIMIT ${count}) AS own`;
  return newestOf(store, all, count);
}

/** The ids of the newest `count` entries that fit. */
export function findActivity(store: Store, query: Query): Promise<bigint[]> {
  if (query.search) return searchFor(store, query.search, query);
  return newestOf(store, sql`SELECT id, at FROM "Activity" WHERE ${fitting(query)}`, query.count);
}
