/**
 * Deletes what can never be used again, and history that is past its retention. What is still open stays, however old:
 * an unanswered command, a live incident, unsettled news. Cards are never pruned.
 */
import type { Instant } from '@steward/core';
import { Prisma } from '@steward/db';
import { LONGEST_PERIOD_MS } from '@steward/protocol';
import { ATTEMPT_WINDOW_MS } from './access/attempts.ts';
import type { Control } from './control.ts';
import { DAY_MS, type Retention, readRetention } from './retention.ts';
import { iso } from './store.ts';

/** Each is a transaction of its own, so the embedded database is never held for long. */
export const ROWS_PER_BATCH = 1000;

const { sql } = Prisma;
const NOTHING_STUCK = sql`NOT EXISTS (SELECT FROM "Incident" WHERE live AND "sessionId" = old.id)`;
const allSettled = (id: Prisma.Sql): Prisma.Sql =>
  sql`NOT EXISTS (SELECT FROM "Concern" WHERE "notificationId" = ${id} AND NOT settled)`;
/** A message that was sent, and has yet to say how its news ended. */
const OWES_AN_ENDING = sql`(pending AND receipt IS NOT NULL)`;

/** Which rows of each table go, in this order. The row is `old`. */
function rulesAt(now: Instant, kept: Retention): Partial<Record<Prisma.ModelName, Prisma.Sql>> {
  const daysAgo = (days: number): Prisma.Sql =>
    sql`${Number.isFinite(days) ? iso(now - days * DAY_MS) : '-infinity'}::timestamptz`;
  const expired = sql`"expiresAt" <= ${daysAgo(0)}`;
  const offTheTimeline = daysAgo(LONGEST_PERIOD_MS / DAY_MS);
  return {
    SignInLink: expired,
    Invitation: expired,
    Session: expired,
    LinkCode: expired,
    PairingCode: expired,
    RateLimit: sql`"lastRequest" <= ${now - ATTEMPT_WINDOW_MS}`,
    Command: sql`"handledAt" <= ${daysAgo(7)}`,
    // Twice as long as Telegram could offer an update again.
    TelegramUpdate: sql`"receivedAt" <= ${daysAgo(2)}`,
    TelegramAnswer: sql`"createdAt" <= ${daysAgo(1)}`,
    Utterance: sql`at <= ${daysAgo(1)}`,
    ConversationReply: sql`"recordedAt" <= ${daysAgo(kept.notifications)}`,
    Conversation: sql`"activeAt" <= ${daysAgo(kept.activity)}`,
    TelegramSplit: sql`"updatedAt" <= ${daysAgo(30)}`,
    Post: sql`"notBefore" <= ${daysAgo(30)} AND NOT ${OWES_AN_ENDING} AND ${allSettled(sql`old."notificationId"`)}`,
    Notification: sql`"joinedAt" <= ${daysAgo(kept.notifications)} AND ${allSettled(sql`old.id`)}
      AND NOT EXISTS (SELECT FROM "Post" WHERE "notificationId" = old.id AND pending)`,
    // A notification is worded from its incidents.
    Incident: sql`NOT live AND "recordedAt" <= ${daysAgo(kept.incidents)}
      AND NOT EXISTS (SELECT FROM "Concern" WHERE "incidentId" = old.id)`,
    Spell: sql`"to" <= ${offTheTimeline}`,
    Slot: sql`"endedAt" <= ${offTheTimeline} AND ${NOTHING_STUCK}`,
    Run: sql`"endedAt" <= ${daysAgo(kept.runs)} AND ${NOTHING_STUCK}`,
    Activity: sql`at <= ${daysAgo(kept.activity)} AND "recordedAt" <= ${daysAgo(kept.activity)}`,
    Lapse: sql`"to" <= ${daysAgo(kept.activity)}`,
    // A zone's newest says where its next begins.
    Digest: sql`"to" <= ${daysAgo(kept.digests)} AND "sendAt" IS NULL AND (kind = 'away' OR EXISTS (
      SELECT FROM "Digest" WHERE "projectId" = old."projectId" AND zone = old.zone AND kind = 'daily' AND "to" > old."to"))`,
    // Whole days, or the oldest would seem cheaper than its bill.
    Usage: sql`minute < date_trunc('day', ${daysAgo(kept.usage)})`,
    BilledDay: sql`day::timestamptz < date_trunc('day', ${daysAgo(kept.usage)})`,
  };
}

type Options = { retention?: Retention; signal?: AbortSignal };

/** Several workers may do it at once. One that is stopped leaves the rest for the next time. */
export async function prune({ prisma, log }: Control, now: Instant, options: Options = {}): Promise<void> {
  const { retention = readRetention(), signal } = options;
  const pruned: Record<string, number> = {};
  for (const [name, rule] of Object.entries(rulesAt(now, retention))) {
    const table = Prisma.raw(`"${name}"`);
    for (let count = ROWS_PER_BATCH; count === ROWS_PER_BATCH && !signal?.aborted; ) {
      count = await prisma.$executeRaw`
        DELETE FROM ${table} WHERE ctid = ANY(ARRAY(
          SELECT ctid FROM ${table} AS old WHERE ${rule} LIMIT ${ROWS_PER_BATCH} FOR UPDATE SKIP LOCKED))`;
      if (count > 0) pruned[name] = (pruned[name] ?? 0) + count;
    }
  }
  if (Object.keys(pruned).length > 0) log.info({ pruned }, 'Pruned old rows');
}
