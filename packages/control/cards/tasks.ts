/**
 * Reading and decoding tasks is half of what a board costs, and a board is fetched again after every change to one of them.
 * So a task is read only if its row has been written since last time. That is always asked, so nothing here can be stale.
 */
import type { Task } from '@steward/core';
import { decodeJson, taskRecord } from '@steward/protocol';
import type { Store } from '../store.ts';

/** Some thousands of tasks. Past it, all are forgotten. */
const MOST_CHARS = 8_000_000;

/** `json` is null where `version` is the one that was named. */
type Row = { id: string; version: string; json: string | null };

const decoded = new Map<string, { version: string; chars: number; task: Task }>();
let chars = 0;

function decode(id: string, version: string, json: string): Task {
  const task = decodeJson(taskRecord, json);
  chars += json.length - (decoded.get(id)?.chars ?? 0);
  if (chars > MOST_CHARS) {
    decoded.clear();
    chars = json.length;
  }
  decoded.set(id, { version, chars: json.length, task });
  return task;
}

/** A draft has none. Callers share what is returned, and must not change it. */
export async function loadTasks(store: Store, cardIds: string[]): Promise<Map<string, Task>> {
  const tasks = new Map<string, Task>();
  if (cardIds.length === 0) return tasks;
  const known = new Map(cardIds.map((id) => [id, decoded.get(id)]));
  const versions = JSON.stringify([...known].map(([id, entry]) => ({ id, version: entry?.version })));
  // `xmin` is the transaction that wrote the row, and `ctid` tells two writes of one transaction apart.
  const rows = await store.$queryRaw<Row[]>`
    SELECT id, stored.version, CASE WHEN stored.version IS DISTINCT FROM known.version THEN task::text END AS json
    FROM json_to_recordset(${versions}::json) AS known (id text, version text) JOIN "Card" USING (id),
      LATERAL (SELECT concat("Card".xmin, "Card".ctid, "updatedAt") AS version) AS stored
    WHERE task IS NOT NULL`;
  for (const { id, version, json } of rows) {
    const task = json === null ? known.get(id)?.task : decode(id, version, json);
    if (task) tasks.set(id, task);
  }
  return tasks;
}
