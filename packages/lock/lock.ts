/**
 * A lock on a folder that ends with its process, however that ends.
 *
 * Each contender first listens on a socket of its own in the folder and then calls the others. Of any two, the one that
 * calls later finds the other listening, so there are never two owners. If both step back, they try again.
 */
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { shortPath } from './short-path.ts';

export type FolderLock = { release(): void };

const PREFIX = '.lock-';
const MIN_ATTEMPTS = 6;

export async function isListening(path: string): Promise<boolean> {
  const socket = connect(path);
  try {
    await once(socket, 'connect');
    return true;
  } catch (error) {
    // An owner that is too busy to accept gives another code.
    return !['ECONNREFUSED', 'ENOENT'].includes((error as NodeJS.ErrnoException).code ?? '');
  } finally {
    socket.destroy();
  }
}

async function hasRival(folder: string, ownName: string): Promise<boolean> {
  for (const name of readdirSync(folder).filter((each) => each.startsWith(PREFIX) && each !== ownName)) {
    if (await isListening(join(folder, name))) return true;
    rmSync(join(folder, name), { force: true });
  }
  // A rival that called between this socket's creation and its listening has swept it away as dead.
  return !existsSync(join(folder, ownName));
}

/** Null when another process still holds the folder after `waitMs`. */
export async function lockFolder(folder: string, waitMs: number = 0): Promise<FolderLock | null> {
  const deadline = Date.now() + waitMs;
  const short = shortPath(folder);
  try {
    for (let attempt = 0; attempt < MIN_ATTEMPTS || Date.now() < deadline; attempt++) {
      const name = PREFIX + randomBytes(6).toString('hex');
      const server = createServer((socket) => socket.destroy()).unref();
      await once(server.listen(join(short.path, name)), 'listening');
      const release = (): void => {
        server.close();
        rmSync(join(folder, name), { force: true });
      };
      if (!(await hasRival(short.path, name))) return { release };
      release();
      await sleep(Math.random() * 100);
    }
    return null;
  } finally {
    short.dispose();
  }
}
