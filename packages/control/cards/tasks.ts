/**
 * Decoding tasks is half of what a board costs, and a board is fetched again after every change to one of them. So a task
 * whose stored text is the same as last time is not decoded again. The text is always read, so nothing here can be stale.
 */
import type { Task } from '@steward/core';
import { decodeJson, taskRecord } from '@steward/protocol';
import type { Store } from '../store.ts';

/** Some thousands of tasks. Past it, all are forgotten. */
const MOST_CHARS = 8_000_000;

const decoded = new Map<string, { json: string; task: Task }>();
let chars = 0;

function decode(id: string, json: string): Task {
  const known = decoded.get(id);
  if (known?.json === json) return known.task;
  const task = decodeJson(taskRecord, json);
  chars += json.length - (known?.json.length ?? 0);
  if (chars > MOST_CHARS) {
    decoded.clear();
    chars = json.length;
  }
  decoded.set(id, { json, task });
  return task;
}

/** A draft has none. Callers share what is returned, and must not change it. */
export async function loadTasks(store: Store, cardIds: string[]): Promise<Map<string, Task>> {
  if (cardIds.length === 0) return new Map();
  const rows = await store.$queryRaw<{ id: string; json: string }[]>`
    SELECT id, task::text AS json FROM "Card" WHERE id = ANY(${cardIds}::text[]) AND jsonb_typeof(task) = 'object'`;
  return new Map(rows.map(({ id, json }) => [id, decode(id, json)]));
}
