/** The work so far, as a tree in the scratch repository: tracked files as they are now, and new ones that are not ignored. */
import { lstatSync } from 'node:fs';
import { DIFF_LIMITS, type DiffFile, flagOf } from '@steward/core';
import type { Git } from '../host/git.ts';
import { readablePath, unquote } from './quoted-path.ts';
import { QUICKLY } from './scratch.ts';

const BYTES_READ = 100 * 1024 * 1024;

/** `unread` files are changed, but are not in the tree. */
export type Snapshot = { tree: string; unread: DiffFile[]; unlisted: number };

function sizeOf(git: Git, printed: string): number {
  const path = Buffer.concat([Buffer.from(`${git.folder}/`), unquote(printed)]);
  return lstatSync(path, { throwIfNoEntry: false })?.size ?? 0;
}

function unreadFile(printed: string, change: DiffFile['change'], omitted: DiffFile['omitted']): DiffFile {
  const path = readablePath(printed).replace(/\/$/, '');
  const nothing = { oldPath: null, oldMode: null, newMode: null, added: 0, removed: 0, hunks: [] };
  return { ...nothing, path, change, omitted, flag: flagOf(path, null) };
}

export async function snapshotFolder(git: Git): Promise<Snapshot> {
  // `git add` would look inside submodules, under their own settings.
  const [touched, untracked] = await Promise.all([
    git.list(['diff-files', '--name-status', '--ignore-submodules=dirty'], QUICKLY),
    git.list(['ls-files', '--others', '--exclude-standard'], QUICKLY),
  ]);
  const pathsOf = (lines: string[]): string[] => [...new Set(lines.map((line) => line.slice(2)))];
  const deleted = pathsOf(touched.filter((line) => line.startsWith('D')));
  const modified = pathsOf(touched.filter((line) => !line.startsWith('D')));

  const isFlagged = (printed: string): boolean => flagOf(readablePath(printed), null) !== null;
  const added = [...untracked.filter(isFlagged), ...untracked.filter((printed) => !isFlagged(printed))];

  const read: string[] = [];
  const unread: DiffFile[] = [];
  let room = BYTES_READ;
  for (const [index, printed] of [...modified, ...added.slice(0, DIFF_LIMITS.files)].entries()) {
    const change = index < modified.length ? 'modified' : 'added';
    const size = sizeOf(git, printed);
    if (/\/"?$/.test(printed)) unread.push(unreadFile(printed, change, 'repository'));
    else if (size > Math.min(room, DIFF_LIMITS.fileBytes)) unread.push(unreadFile(printed, change, 'too_large'));
    else {
      read.push(printed);
      room -= size;
    }
  }

  const update = async (how: string[], paths: string[]): Promise<unknown> =>
    paths.length > 0 && git.run(['update-index', ...how, '--stdin'], { ...QUICKLY, input: `${paths.join('\n')}\n` });
  await update(['--force-remove'], deleted);
  await update(['--add', '--remove', '--replace'], read);
  const tree = await git.run(['write-tree', '--missing-ok'], QUICKLY);
  return { tree, unread, unlisted: Math.max(untracked.length - DIFF_LIMITS.files, 0) };
}
