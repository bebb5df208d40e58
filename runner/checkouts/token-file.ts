import { readFileSync, statSync } from 'node:fs';

const TOKEN_FILE_BYTES = 16 * 1024;

/** Null unless the file holds one word. It is read each time, so a new token needs no restart. */
export function readTokenFile(path: string): string | null {
  try {
    const stats = statSync(path);
    const token = stats.isFile() && stats.size <= TOKEN_FILE_BYTES ? readFileSync(path, 'utf8').trim() : '';
    return /^[!-~]+$/.test(token) ? token : null;
  } catch {
    return null;
  }
}
