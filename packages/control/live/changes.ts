/** A change is announced by NOTIFY inside its transaction, so every server hears of it, and only once it is true. */
import { seconds } from '@steward/core';
import type { Database } from '@steward/db';
import type { LiveEvent } from '@steward/protocol';
import pg from 'pg';
import { describeFault, type Log } from '../faults.ts';
import type { Store } from '../store.ts';

const CHANNEL = 'steward_changes';
const RECONNECT_MS = seconds(1);

/** With `userId`, it is for that person alone. */
export type Change = LiveEvent & { userId?: string };

export type Watch = {
  /** The distinct changes since the last call, as soon as there is one; none after `waitMs` or an abort. */
  next(waitMs: number): Promise<Change[]>;
  end(): void;
};

export type Changes = {
  watch(wanted: (change: Change) => boolean, signal?: AbortSignal): Watch;
  close(): Promise<void>;
};

type Listener = (payload: string, change: Change) => void;

export async function announceAll(store: Store, changes: Change[]): Promise<void> {
  const payloads = [...new Set(changes.map((change) => JSON.stringify(change)))];
  if (payloads.length === 0) return;
  await store.$executeRaw`SELECT pg_notify(${CHANNEL}, payload) FROM unnest(${payloads}::text[]) AS payload`;
}

export const announce = (store: Store, change: Change): Promise<void> => announceAll(store, [change]);

function openWatch(listeners: Set<Listener>, wanted: (change: Change) => boolean, signal?: AbortSignal): Watch {
  const heard = new Map<string, Change>();
  let wake = (): void => {};
  const onAbort = (): void => wake();
  const listener: Listener = (payload, change) => {
    if (!wanted(change)) return;
    heard.set(payload, change);
    wake();
  };
  listeners.add(listener);
  signal?.addEventListener('abort', onAbort);
  return {
    async next(waitMs): Promise<Change[]> {
      if (heard.size === 0 && !signal?.aborted) {
        await new Promise<void>((resolve) => {
          const timer = setTimeout(resolve, Math.max(waitMs, 0));
          wake = () => {
            clearTimeout(timer);
            resolve();
          };
        });
      }
      const changes = [...heard.values()];
      heard.clear();
      return changes;
    },
    end(): void {
      listeners.delete(listener);
      signal?.removeEventListener('abort', onAbort);
    },
  };
}

export async function listenForChanges({ pool }: Database, log: Log): Promise<Changes> {
  const listeners = new Set<Listener>();
  let client: pg.Client | undefined;
  let retry: NodeJS.Timeout | undefined;
  let closed = false;

  function hear(payload: string): void {
    const change: Change = JSON.parse(payload);
    for (const listener of listeners) listener(payload, change);
  }

  async function listen(): Promise<void> {
    const fresh = new pg.Client(pool.options);
    client = fresh;
    fresh.on('notification', ({ payload }) => payload && hear(payload));
    fresh.on('error', (error) => log.debug(describeFault(error), 'The connection that hears of changes broke'));
    try {
      await fresh.connect();
      await fresh.query(`LISTEN ${CHANNEL}`);
    } catch (error) {
      void fresh.end();
      throw error;
    }
    fresh.once('end', listenAgain);
  }

  /** Changes were missed meanwhile, and `hello` tells every browser to fetch everything again. */
  function listenAgain(): void {
    if (closed) return;
    const hello = JSON.stringify({ topic: 'hello', projectId: null } satisfies Change);
    retry = setTimeout(() => listen().then(() => hear(hello), listenAgain), RECONNECT_MS);
  }

  await listen();
  return {
    watch: (wanted, signal) => openWatch(listeners, wanted, signal),
    async close(): Promise<void> {
      closed = true;
      clearTimeout(retry);
      await client?.end();
    },
  };
}
