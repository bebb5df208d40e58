import {
  closeSync,
  cpSync,
  fsyncSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { asOwnerOf, userOf } from './agent-user.ts';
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
  asOwnerOf(path, () => {
    makeFolder(dirname(path));
    const draft = `${path}.new`;
    withFile(draft, 'w', mode, (descriptor) => writeFileSync(descriptor, content));
    renameSync(draft, path);
    syncFolder(dirname(path));
  });
}

export const makeFolder = (path: string): void =>
  void asOwnerOf(path, () => mkdirSync(path, { recursive: true, mode: 0o700 }));

export const makeTemporary = (parent: string, prefix: string): string =>
  asOwnerOf(parent, () => mkdtempSync(join(parent, prefix)));

export const removePath = (path: string): void => asOwnerOf(path, () => rmSync(path, { recursive: true, force: true }));

/** Copies a file or a folder of the runner's, following its links. Only the reading has the runner's authority. */
export function copyPath(from: string, to: string): void {
  const stats = statSync(from);
  if (!userOf(to)) cpSync(from, to, { recursive: true, dereference: true });
  else if (stats.isDirectory()) for (const name of readdirSync(from)) copyPath(join(from, name), join(to, name));
  else {
    const content = readFileSync(from);
    makeFolder(dirname(to));
    asOwnerOf(to, () => writeFileSync(to, content, { mode: stats.mode }));
  }
}

export function readIfPresent(path: string): Buffer | null {
  try {
    return asOwnerOf(path, () => readFileSync(path));
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return null;
    throw error;
  }
}
