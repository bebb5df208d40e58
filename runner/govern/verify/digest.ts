import { createHash } from 'node:crypto';
import { closeSync, readlinkSync, readSync } from 'node:fs';
import { openToRead } from '../../host/files.ts';
import { orNull, statsOf } from './paths.ts';

const chunk = Buffer.allocUnsafe(256 * 1024);

export const sha256Of = (text: string): string => createHash('sha256').update(text).digest('hex');

export function sha256OfFile(path: string | Buffer): string {
  const hash = createHash('sha256');
  const descriptor = openToRead(path);
  try {
    for (let bytes = readSync(descriptor, chunk); bytes > 0; bytes = readSync(descriptor, chunk)) {
      hash.update(chunk.subarray(0, bytes));
    }
  } finally {
    closeSync(descriptor);
  }
  return hash.digest('hex');
}

/** Enough to tell one file's content, or one link's target, from another's. Null for anything else. */
export function contentOf(path: string | Buffer, stats = statsOf(path)): string | null {
  if (stats?.isSymbolicLink()) return orNull(() => `link ${readlinkSync(path)}`);
  return stats?.isFile() ? orNull(() => sha256OfFile(path).slice(0, 24)) : null;
}
