/**
 * Writes blobs and trees into one of Steward's own repositories, as `git hash-object -w` and `git mktree` would.
 * A task changes dozens of times, and starting git for each object costs far more than writing it.
 */
import { createHash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { constants, deflateSync } from 'node:zlib';
import { syncFile } from '../host/files.ts';
import { messageOf, RunnerProblem } from '../host/problem.ts';

/** A tree's entries, by name. */
export type Tree = Map<string, { mode: string; id: string }>;

const FOLDER_MODE = '040000';

/** An object gets its name only once it is whole on the disk. */
function writeObject(repository: string, type: 'blob' | 'tree', content: Buffer): string {
  const object = Buffer.concat([Buffer.from(`${type} ${content.length}\0`), content]);
  const id = createHash('sha1').update(object).digest('hex');
  const folder = join(repository, 'objects', id.slice(0, 2));
  // Git clears away what a crash leaves under such a name.
  const draft = join(folder, `tmp_obj_${randomUUID()}`);
  try {
    if (!existsSync(folder)) mkdirSync(folder);
    writeFileSync(draft, deflateSync(object, { level: constants.Z_BEST_SPEED }), { mode: 0o444 });
    syncFile(draft);
    renameSync(draft, join(folder, id.slice(2)));
  } catch (error) {
    rmSync(draft, { force: true });
    throw new RunnerProblem(`A task could not be written to ${repository}: ${messageOf(error)}`);
  }
  return id;
}

export const writeBlob = (repository: string, text: string): string =>
  writeObject(repository, 'blob', Buffer.from(text));

export function writeTree(repository: string, tree: Tree): string {
  const entries = [...tree].map(([name, { mode, id }]) => ({
    order: Buffer.from(mode === FOLDER_MODE ? `${name}/` : name),
    bytes: Buffer.concat([Buffer.from(`${Number(mode)} ${name}\0`), Buffer.from(id, 'hex')]),
  }));
  entries.sort((one, other) => one.order.compare(other.order));
  return writeObject(repository, 'tree', Buffer.concat(entries.map(({ bytes }) => bytes)));
}
