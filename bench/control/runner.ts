/** A runner with no host behind it. Like the real one, it sends a batch and waits for its acknowledgement. */
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import type { Slot, Task } from '@steward/core';
import {
  ENTRIES_PER_BATCH,
  encodeJson,
  type FromRunner,
  fromRunner,
  type JournalEntry,
  LINK_PATH,
  LINK_VERSION,
  type RunnerEvent,
} from '@steward/protocol';
import { WebSocket } from 'ws';
import { checkoutIn, vitalsOf } from './records.ts';
import type { Stage } from './stage.ts';

const VITALS_MS = 30_000;

export type Holdings = { id: string; projectIds: string[]; tasks: Task[]; slots: Slot[] };
export type Reporter = Holdings & { report(event: RunnerEvent, onAck: () => void): void; close(): void };

/** Returns its token. Pairing and adding projects are not what is measured, so their rows are written directly. */
export async function enrol({ sql }: Stage, id: string, projectIds: string[]): Promise<string> {
  const token = `made-up-${id}`;
  const hash = createHash('sha256').update(token).digest('hex');
  await sql.query('INSERT INTO "Runner" (id, name, "tokenHash") VALUES ($1, $1, $2)', [id, hash]);
  for (const projectId of projectIds) {
    await sql.query(
      `WITH project AS (INSERT INTO "Project" (id, name, settings) VALUES ($1, $1, $2) ON CONFLICT DO NOTHING RETURNING id),
        member AS (INSERT INTO "Member" ("projectId", "userId", role)
          SELECT project.id, "User".id, 'administrator' FROM project, "User")
      INSERT INTO "Checkout" ("projectId", "runnerId", record) VALUES ($1, $3, $4)`,
      [projectId, { budgetUsd: 100_000 }, id, checkoutIn(projectId)],
    );
  }
  return token;
}

/** Resolves once its snapshot is acknowledged. */
export async function connectRunner(stage: Stage, holdings: Holdings): Promise<Reporter> {
  const { id, projectIds, tasks, slots } = holdings;
  const token = await enrol(stage, id, projectIds);
  const socket = new WebSocket(stage.url + LINK_PATH, { headers: { authorization: `Bearer ${token}` } });
  const send = (message: FromRunner): void => socket.send(encodeJson(fromRunner, message));
  const waiting: { entry: JournalEntry; onAck: () => void }[] = [];
  let [seq, maySend] = [0, false];

  function sendWaiting(): void {
    if (!maySend || waiting.length === 0) return;
    maySend = false;
    send({ type: 'entries', entries: waiting.slice(0, ENTRIES_PER_BATCH).map(({ entry }) => entry) });
  }

  socket.on('message', (data) => {
    const { type, applied, requestId } = JSON.parse(String(data));
    if (type === 'request') send({ type: 'reply', requestId, reply: { ask: 'refused', reason: 'It is made up.' } });
    if (type !== 'ack') return;
    while (waiting[0] && waiting[0].entry.seq <= applied) waiting.shift()?.onAck();
    maySend = true;
    socket.emit('ack');
    sendWaiting();
  });
  // Once it is under way, a runner that is cut off shows in the events that go unacknowledged.
  socket.on('error', ({ message }) => console.error(`${id}: ${message}`));
  socket.on('close', (_, reason) => socket.emit('error', new Error(`Disconnected. ${reason}`)));
  await once(socket, 'open');
  send({ type: 'hello', version: LINK_VERSION, journalId: id, host: id });
  const rest = { incidents: [], usage: [], runs: [], accounts: [] };
  send({ type: 'snapshot', snapshot: { seq, tasks, slots, checkouts: projectIds.map(checkoutIn), ...rest } });
  await once(socket, 'ack');
  const vitals = setInterval(() => send({ type: 'vitals', vitals: vitalsOf(id, projectIds) }), VITALS_MS).unref();

  return {
    ...holdings,
    report(event, onAck): void {
      seq += 1;
      waiting.push({ entry: { seq, at: Date.now(), event }, onAck });
      sendWaiting();
    },
    close(): void {
      clearInterval(vitals);
      socket.removeAllListeners('close').terminate();
    },
  };
}
