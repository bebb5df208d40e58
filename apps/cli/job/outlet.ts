/** Carries one of a job's output streams to ours, byte for byte and no faster than it is taken. */
import { spawn, spawnSync } from 'node:child_process';
import { constants, fstatSync, mkdtempSync, openSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { remark } from '../output.ts';
import { codeOf } from '../problem.ts';

const DRAIN_MS = 150;

type Destination = NodeJS.WriteStream & { fd: number };

/** Node's own pipes are sockets, and on Linux `echo > /dev/stderr` cannot open one. Null where they will have to do. */
export function openPipe(): { source: Readable; jobEnd: number } | null {
  if (process.platform !== 'linux') return null;
  let folder: string | undefined;
  try {
    folder = mkdtempSync(join(tmpdir(), 'steward-run-'));
    const path = join(folder, 'pipe');
    spawnSync('mkfifo', [path]);
    const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const jobEnd = openSync(path, constants.O_WRONLY);
    return { jobEnd, source: new Socket({ fd, writable: false }) };
  } catch {
    return null;
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}

/** After `2>&1`, and on a terminal, only one pipe for both streams keeps their lines in order. */
export function outputsAreOne(): boolean {
  const [out, err] = [fstatSync(process.stdout.fd), fstatSync(process.stderr.fd)];
  return out.dev === err.dev && out.ino === err.ino;
}

/** Returns what to call once the job has ended, which waits until all that it wrote has gone on. */
export function carry(source: Readable, destination: Destination, hear: (chunk: Buffer) => void): () => Promise<void> {
  const closed = new Promise((done) => source.once('close', done));
  source.on('data', hear).on('error', () => {});
  source.pipe(destination, { end: false });
  // The job learns that its reader has left as it would have without us.
  destination.removeAllListeners('error').on('error', (error) => {
    if (!source.destroyed && codeOf(error) !== 'EPIPE' && destination === process.stdout)
      remark(`steward: Cannot write the job’s output (${codeOf(error)}). Check where it goes, and the space there.`);
    source.destroy();
  });

  return async function drain(): Promise<void> {
    for (let calmLooks = 0; calmLooks < 2 && !source.destroyed; ) {
      await Promise.race([closed, sleep(DRAIN_MS)]);
      calmLooks = source.isPaused() || destination.writableLength > 0 ? 0 : calmLooks + 1;
    }
    if (source.destroyed) return;
    // Something that the job left running holds the pipe. It keeps its way out, and the exit code does not wait for it.
    spawn('cat', { stdio: [source, destination.fd, 'ignore'] }).on('error', () => {});
  };
}
