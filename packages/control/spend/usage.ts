/** Usage as runners report it, and the one query by which it is read. */
import { type Instant, type Spend, spendOf, type Tokens, type Usage } from '@steward/core';
import { Prisma } from '@steward/db';
import type { Journal } from '../link/batches.ts';
import { belongsToAnother } from '../runners/claims.ts';
import { iso, type Store } from '../store.ts';
import { loadPriceList } from './price-list.ts';

/**
 * A minute that is reported again replaces the one before, unless another runner reported that. A runner's usage counts
 * on its own sessions, and on a card that it had before a move. One statement, since a snapshot can hold thousands.
 * Each runner's row must name its new journal already, so that it can replace what its old one reported.
 */
export async function applyUsage(tx: Store, reports: { journal: Journal; usage: Usage[] }[]): Promise<void> {
  const latest = new Map<string, object>();
  for (const { journal, usage } of reports) {
    for (const { projectId, minute, subjectId, round, model, tokens, subscription = false } of usage) {
      const key = { runnerId: journal.runnerId, projectId, minute: iso(minute), subjectId, round, model };
      latest.set(JSON.stringify(key), { ...key, ...tokens, subscription, journalId: journal.journalId });
    }
  }
  if (latest.size === 0) return;
  const runnerId = Prisma.sql`(report ->> 'runnerId')`;
  await tx.$executeRaw`
    INSERT INTO "Usage"
    SELECT fresh.* FROM jsonb_array_elements(${JSON.stringify([...latest.values()])}::jsonb) AS report,
      jsonb_populate_record(NULL::"Usage", report) AS fresh
    WHERE NOT ${belongsToAnother(Prisma.sql`fresh."subjectId"`, runnerId)}
      OR EXISTS (SELECT FROM "Command" WHERE "cardId" = fresh."subjectId" AND "runnerId" = ${runnerId})
    ON CONFLICT ("projectId", minute, "subjectId", round, model) DO UPDATE
    SET (input, output, "cacheRead", "cacheWrite5m", "cacheWrite1h", subscription, "journalId") =
      (excluded.input, excluded.output, excluded."cacheRead", excluded."cacheWrite5m", excluded."cacheWrite1h",
       excluded.subscription, excluded."journalId")
    WHERE "Usage"."journalId" = excluded."journalId"
      OR NOT EXISTS (SELECT FROM "Runner" WHERE "journalId" = "Usage"."journalId")`;
}

/** What one round, slot or run used of one model in one span of time. Every total is a sum of these, so they agree. */
export type Item = Pick<Usage, 'projectId' | 'subjectId' | 'round' | 'model' | 'tokens'> &
  Spend & { span: number; journalId: string | null };

type Selection = {
  projectIds?: string[];
  subjectIds?: string[];
  /** Where each span begins, and then where the last one ends. Without it, all time is span 0. */
  bounds?: Instant[];
  exceptJournal?: string;
  /** Without it, each item's `journalId` is null. */
  byJournal?: boolean;
  withoutSubscriptions?: boolean;
};

type Row = Omit<Item, 'tokens' | keyof Spend> & Record<keyof Tokens, bigint> & { subscription: boolean };

export async function loadItems(store: Store, selection: Selection): Promise<Item[]> {
  const { projectIds, subjectIds, exceptJournal } = selection;
  const bounds = selection.bounds?.map(iso);
  const conditions = [
    Prisma.sql`input + output + "cacheRead" + "cacheWrite5m" + "cacheWrite1h" > 0`,
    projectIds && Prisma.sql`"projectId" = ANY(${projectIds}::text[])`,
    subjectIds && Prisma.sql`"subjectId" = ANY(${subjectIds}::text[])`,
    bounds && Prisma.sql`minute >= ${bounds[0]}::timestamptz AND minute < ${bounds.at(-1)}::timestamptz`,
    exceptJournal === undefined ? undefined : Prisma.sql`"journalId" <> ${exceptJournal}`,
    selection.withoutSubscriptions ? Prisma.sql`NOT subscription` : undefined,
  ].filter((condition) => condition !== undefined);
  const span =
    bounds && bounds.length > 2 ? Prisma.sql`width_bucket(minute, ${bounds}::timestamptz[]) - 1` : Prisma.sql`0`;
  const journal = selection.byJournal ? Prisma.sql`"journalId"` : Prisma.sql`NULL::text`;
  // Sorted apart, or PostgreSQL sorts every minute's row in order to sum them, which takes several times as long.
  const rows = await store.$queryRaw<Row[]>`
    WITH sums AS MATERIALIZED (SELECT ${span} AS span, "projectId", "subjectId", round, model, ${journal} AS "journalId",
      bool_or(subscription) AS subscription,
      sum(input)::bigint AS input, sum(output)::bigint AS output, sum("cacheRead")::bigint AS "cacheRead",
      sum("cacheWrite5m")::bigint AS "cacheWrite5m", sum("cacheWrite1h")::bigint AS "cacheWrite1h"
    FROM "Usage" WHERE ${Prisma.join(conditions, ' AND ')}
    GROUP BY 1, 2, 3, 4, 5, 6)
    SELECT * FROM sums ORDER BY 1, 2, 3, 4, 5`;
  if (rows.length === 0) return [];
  const prices = await loadPriceList(store);
  return rows.map(({ span, projectId, subjectId, round, model, journalId, subscription, ...sums }) => {
    const tokens = Object.fromEntries(Object.entries(sums).map(([kind, sum]) => [kind, Number(sum)])) as Tokens;
    return {
      span,
      projectId,
      subjectId,
      round,
      model,
      journalId,
      tokens,
      ...spendOf({ model, tokens, subscription }, prices),
    };
  });
}
