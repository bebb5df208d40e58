import { dirname } from 'node:path';
import { isLockFile } from '@steward/core';
import type { Git } from '../../../host/git.ts';
import type { Change } from '../changes.ts';
import { isFixture } from './layout.ts';

const FOLDER = /^(.*?\/)??node_modules(?=\/|$)/is;

/** These would reach the clean checkout. A repository that commits its packages may change them with its lockfile. */
export async function committedModules(git: Git, base: string, changes: Change[]): Promise<string[]> {
  const locked = changes.filter(({ path }) => isLockFile(path) && !FOLDER.test(path)).map(({ path }) => dirname(path));
  const inside = changes.filter(({ path, how }) => how !== 'deleted' && FOLDER.test(path) && !isFixture(path));
  const folderOf = (path: string): string => path.match(FOLDER)?.[0] ?? '';
  const vendored = new Set<string>();
  for (const folder of new Set(inside.map(({ path }) => folderOf(path)))) {
    if (!locked.includes(dirname(folder))) continue;
    if ((await git.ask(['cat-file', '-t', `${base}:${folder}`])) === 'tree') vendored.add(folder);
  }
  return inside.map(({ path }) => path).filter((path) => !vendored.has(folderOf(path)));
}
