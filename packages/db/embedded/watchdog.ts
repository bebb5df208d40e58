/**
 * A query blocks this process's main thread, which then cannot notice anything. A second thread kills the process when
 * its parent is gone or when one query never ends. It counts its own ticks, so time asleep does not count.
 */
import { Worker } from 'node:worker_threads';

const TICK_MS = 1000;
/** Long enough for an idle main thread to close the database in order first. */
const ORPHAN_TICKS = 5;
const STALL_TICKS = 600;

const WATCH = `
  const { parent, stalledTicks } = require('node:worker_threads').workerData;
  let orphanTicks = 0;
  setInterval(() => {
    const orphaned = process.ppid !== parent && ++orphanTicks >= ${ORPHAN_TICKS};
    const stalled = Atomics.add(stalledTicks, 0, 1) >= ${STALL_TICKS};
    if (orphaned || stalled) process.kill(process.pid, 'SIGKILL');
  }, ${TICK_MS});
`;

export function startWatchdog(parent: number): void {
  const stalledTicks = new Int32Array(new SharedArrayBuffer(4));
  setInterval(() => Atomics.store(stalledTicks, 0, 0), 10 * TICK_MS).unref();
  new Worker(WATCH, { eval: true, workerData: { parent, stalledTicks } }).unref();
}
