/**
 * Reading and decoding tasks is half of what a board costs, and a board is fetched again after every change to one of them.
 * So a task is read only if its row has been written since last time. That is always asked, so nothing here can be stale.
 */
import type { Task } from '@steward/core';
import { decodeJson, taskRecord } from '@steward/protocol';
import type { Store } from '../store.ts';

/** Some thousands of tasks. Past it, all are forgotten. */
const MOST_CHARS = 8_000_000;

type Row = { id: string; version: string | null; json: string | null };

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
  const versions = cardIds.map((id) => {
    const known = decoded.get(id);
    if (known) tasks.set(id, known.task);
    return { id, version: known?.version };
  });
  // `xmin` is the transaction that wrote the row, and `ctid` tells two writes of one transaction apart.
  const changed = await store.$queryRaw<Row[]>`
    SELECT id, stored.version, task::text AS json
    FROM json_to_recordset(${JSON.stringify(versions)}::json) AS known (id text, version text) JOIN "Card" USING (id),
      LATERAL (SELECT CASE WHEN task IS NOT NULL THEN concat("Card".xmin, "Card".ctid, "updatedAt") END AS version) AS stored
    WHERE stored.version IS DISTINCT FROM known.version`;
  for (const { id, version, json } of changed) {
    if (version === null || json === null) tasks.delete(id);
    else tasks.set(id, decode(id, version, json));
  }
  return tasks;
}
