import type { Instant } from '@steward/core';
import { Prisma } from '@steward/db';
import type { ActivityView } from '@steward/protocol';
import { announce } from '../live/changes.ts';
import { iso, type Store } from '../store.ts';

type Entry = Pick<ActivityView, 'type' | 'event' | 'text'> & {
  projectId: string;
  cardId?: string | null;
  incidentId?: string;
  sessionId?: string | null;
  sessionName?: string | null;
  by?: string | null;
  at?: Instant;
};

const gathered = new WeakMap<Store, Entry[]>();

async function write(tx: Store, entries: Entry[]): Promise<void> {
  if (entries.length === 0) return;
  const now = Date.now();
  const rows = entries.map((entry) => ({ ...entry, at: iso(entry.at ?? now), recordedAt: iso(now) }));
  const columns = Prisma.sql`"projectId", "cardId", "incidentId", "sessionId", "sessionName", type, event, text, by, at, "recordedAt"`;
  await tx.$executeRaw`
    INSERT INTO "Activity" (${columns})
    SELECT ${columns} FROM jsonb_populate_recordset(NULL::"Activity", ${JSON.stringify(rows)}::jsonb)`;
}

export async function recordActivity(tx: Store, entry: Entry): Promise<void> {
  const waiting = gathered.get(tx);
  if (waiting) waiting.push(entry);
  else await write(tx, [entry]);
}

/** What `work` records in this transaction is written when it ends, in order and in one statement. */
export async function gatheringActivity<T>(tx: Store, work: () => Promise<T>): Promise<T> {
  const entries: Entry[] = [];
  gathered.set(tx, entries);
  const result = await work().finally(() => gathered.delete(tx));
  await write(tx, entries);
  return result;
}

export async function recordProjectActivity(
  tx: Store,
  projectId: string,
  event: 'added' | 'settings' | 'members',
  text: string,
  by: string,
): Promise<void> {
  await recordActivity(tx, { projectId, type: 'project', event, text, by });
  await announce(tx, { topic: 'project', projectId });
}
