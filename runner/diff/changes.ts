/** Which files differ between two trees, and by how much. */
import { DIFF_LIMITS, type DiffFile, flagOf } from '@steward/core';
import type { Git } from '../host/git.ts';
import { readablePath } from './quoted-path.ts';
import { QUICKLY } from './scratch.ts';

export const SUBMODULE = '160000';
const CHANGES: Record<string, DiffFile['change']> = { A: 'added', D: 'deleted', R: 'renamed' };

/** An id is null on the side where the file does not exist. `bytes` is the size of both sides together. */
export type Change = { file: DiffFile; oldId: string | null; newId: string | null; bytes: number };

const unlessZeros = (word = '0'): string | null => (/^0+$/.test(word) ? null : word);

function readChange(raw: string, counts: string): Change {
  const [facts = '', ...printed] = raw.slice(1).split('\t');
  const [oldMode, newMode, oldId, newId, status = ''] = facts.split(' ');
  const [path = '', oldPath = null] = printed.map(readablePath).reverse();
  const [added, removed] = counts.split('\t');
  const file: DiffFile = {
    ...{ path, oldPath, oldMode: unlessZeros(oldMode), newMode: unlessZeros(newMode), hunks: [] },
    change: CHANGES[status.charAt(0)] ?? 'modified',
    added: Number(added) || 0,
    removed: Number(removed) || 0,
    flag: flagOf(path, oldPath),
    omitted: added === '-' && oldId !== newId ? 'binary' : null,
  };
  return { file, oldId: unlessZeros(oldId), newId: unlessZeros(newId), bytes: 0 };
}

export async function listChanges(git: Git, from: string, to: string): Promise<Change[]> {
  const how = ['-r', '--find-renames', '--raw', '--numstat', '--no-abbrev', '--ignore-submodules=none'];
  const lines = await git.list(['diff-tree', ...how, from, to, '--'], QUICKLY);
  const count = lines.length / 2;
  return lines.slice(0, count).map((raw, index) => readChange(raw, lines[count + index] ?? ''));
}

/** Git calls a file over its threshold binary, and a person should hear the real reason. */
export async function weigh(git: Git, changes: Change[]): Promise<Change[]> {
  const ids = changes.flatMap(({ oldId, newId }) => [oldId ?? [], newId ?? []].flat());
  const input = ids.map((id) => `${id}\n`).join('');
  const found = await git.list(['cat-file', '--batch-check=%(objectsize)'], { ...QUICKLY, input });
  const sizes = new Map<string | null, number>(ids.map((id, index) => [id, Number(found[index]) || 0]));
  return changes.map(({ file, oldId, newId }) => {
    const [before = 0, after = 0] = [sizes.get(oldId), sizes.get(newId)];
    const large = Math.max(before, after) > DIFF_LIMITS.fileBytes || file.added + file.removed > DIFF_LIMITS.fileLines;
    const omitted = large && oldId !== newId ? 'too_large' : file.omitted;
    return { file: { ...file, omitted }, oldId, newId, bytes: before + after };
  });
}
