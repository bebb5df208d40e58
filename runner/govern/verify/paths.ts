import { lstatSync, realpathSync, type Stats } from 'node:fs';
import { resolve } from 'node:path';

export const isWithin = (path: string, folder: string): boolean => `${path}/`.startsWith(folder.replace(/\/?$/, '/'));

/** `a/b/c` gives `a`, `a/b` and `a/b/c`. */
export const withFolders = (path: string): string[] =>
  path.split('/').map((_, index, names) => names.slice(0, index + 1).join('/'));

/** Null for what is gone, may not be looked at, or lies under something that is no longer a folder. */
export function orNull<T>(look: () => T): T | null {
  try {
    return look();
  } catch {
    return null;
  }
}

export const statsOf = (path: string | Buffer): Stats | null => orNull(() => lstatSync(path));

export const realPathOf = (path: string): string => orNull(() => realpathSync(path)) ?? resolve(path);
