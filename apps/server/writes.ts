/** A read that is cut off is simply made again, on another server. After a write, nobody would know whether it was done. */
import { once } from 'node:events';
import type { Server } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { seconds } from '@steward/core';

const GRACE_MS = seconds(3);

/** Returns a wait for the writes that are under way. */
export function trackWrites(server: Server): () => Promise<unknown> {
  const writes = new Set<Promise<unknown>>();
  server.on('request', ({ method }, response) => {
    if (method === 'GET' || method === 'HEAD') return;
    const write: Promise<unknown> = once(response, 'close')
      .catch(() => {})
      .finally(() => writes.delete(write));
    writes.add(write);
  });
  return () => Promise.race([Promise.all(writes), sleep(GRACE_MS, null, { ref: false })]);
}
