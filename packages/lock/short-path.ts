import { existsSync, lutimesSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

export type ShortPath = { path: string; dispose(): void };

/** A socket's path is cut, without an error, at 104 bytes on macOS. This leaves room for the socket's own name. */
const MAX_FOLDER_BYTES = 80;
const REFRESH_MS = 3_600_000;

const fits = (path: string): boolean => Buffer.byteLength(path) <= MAX_FOLDER_BYTES;

/** A name for `folder` that is short enough for sockets: its own, or a link to it in a private temporary folder. */
export function shortPath(folder: string): ShortPath {
  const target = resolve(folder);
  if (fits(target)) return { path: target, dispose(): void {} };
  const base = fits(join(tmpdir(), 'steward-XXXXXX', 'to')) && existsSync(tmpdir()) ? tmpdir() : '/tmp';
  const holder = mkdtempSync(join(base, 'steward-'));
  const path = join(holder, 'to');
  symlinkSync(target, path);
  // Systems sweep away temporary files that have not been touched for days.
  const refresh = setInterval(() => {
    if (existsSync(path)) return lutimesSync(path, new Date(), new Date());
    rmSync(holder, { recursive: true, force: true });
    mkdirSync(holder, { mode: 0o700 });
    symlinkSync(target, path);
  }, REFRESH_MS).unref();
  return {
    path,
    dispose(): void {
      clearInterval(refresh);
      rmSync(holder, { recursive: true, force: true });
    },
  };
}
