import { closeSync, fsyncSync, mkdirSync, openSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { hasCode } from './problem.ts';

function withFile(path: string, flags: string, mode: number, use: (descriptor: number) => void): void {
  const descriptor = openSync(path, flags, mode);
  try {
    use(descriptor);
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export const syncFile = (path: string): void => withFile(path, 'r', 0, () => {});

/** Makes a rename in the folder last. */
export const syncFolder = (folder: string): void => syncFile(folder);

/** After a crash at any moment, the file is whole: as it was, or as it is now. */
export function replaceFile(path: string, content: string, mode = 0o600): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.new`;
  withFile(draft, 'w', mode, (descriptor) => writeFileSync(descriptor, content));
  renameSync(draft, path);
  syncFolder(dirname(path));
}

export function readIfPresent(path: string): Buffer | null {
  try {
    return readFileSync(path);
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return null;
    throw error;
  }
}
