/** Activity as a year leaves it: each card's entries lie together in time, and some words and kinds are rare. */
import type { Stage } from './stage.ts';

/** Words that the first 5 entries of every 100,000 have. */
export const RARE_WORDS = 'ENOSPC';
/** Words that only the oldest 200 entries have, however many follow. */
export const OLD_WORDS = 'flaky mirror';

const ENTRIES = `
  WITH cards AS (SELECT id, "projectId", row_number() OVER (ORDER BY number, id) - 1 AS place FROM "Card"),
    kinds (place, type, event, text) AS (VALUES
      (0, 'card', 'created', 'Created'), (1, 'card', 'round_started', 'Round started'),
      (2, 'steward', 'opened', 'Stuck: API error'), (3, 'steward', 'action_taken', 'Stuck: API error · nudged'),
      (4, 'steward', 'resolved', 'Resolved: API error · it moved on'), (5, 'card', 'asked', 'Asked: which of these is meant'),
      (6, 'card', 'answered', 'Answered: the second'), (7, 'card', 'finished', 'Finished: reworked it, and added tests'))
  INSERT INTO "Activity" ("projectId", "cardId", type, event, text, by, at, "recordedAt")
  SELECT "projectId", cards.id, (CASE WHEN n % 20000 = 1 THEN 'project' ELSE type END)::"ActivityType",
    CASE WHEN n % 20000 = 1 THEN 'settings' WHEN n % 20000 = 2 THEN 'needs_you' ELSE event END,
    text || ' ' || n % 997 || CASE WHEN n % 100000 < 5 THEN ' ${RARE_WORDS}' WHEN n < 200 THEN ' ${OLD_WORDS}' ELSE '' END,
    CASE WHEN event IN ('created', 'answered') THEN 'Owner' END, at, at
  FROM generate_series($1::int, $2::int - 1) AS n
    JOIN kinds ON kinds.place = n % 8
    JOIN cards ON cards.place = n / 100 % (SELECT count(*) FROM cards),
    LATERAL (SELECT now() - interval '300 days' + n * interval '25 seconds' AS at) AS time
  ORDER BY n`;

/** Indexes are quicker to make afresh than to fill row by row. They are read back, so they stay the product's own. */
export async function writeHistory({ sql }: Stage, from: number, to: number): Promise<void> {
  const { rows: indexes } = await sql.query(
    `SELECT indexname, indexdef FROM pg_indexes WHERE tablename = 'Activity' AND indexname NOT LIKE '%pkey'`,
  );
  await sql.query(`SET session_replication_role = replica; SET maintenance_work_mem = '512MB'`);
  for (const { indexname } of indexes) await sql.query(`DROP INDEX "${indexname}"`);
  await sql.query(ENTRIES, [from, to]);
  for (const { indexdef } of indexes) await sql.query(indexdef);
  await sql.query('VACUUM ANALYZE');
  await sql.query('CHECKPOINT');
}
