/** The backups that Steward makes by itself, before it changes a database's shape or replaces its data. */
import { mkdir, readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type pg from 'pg';
import { LEDGER } from '../ledger.ts';
import { causeOf, DatabaseProblem } from '../problem.ts';
import { readTables } from './catalog.ts';
import { dump } from './dump.ts';

/** `keep` counts for each occasion, and 0 makes none. */
export type Shelf = { folder: string; keep: number };
type Occasion = 'upgrade' | 'restore';

const prefixOf = (occasion: Occasion): string => `before-${occasion}-`;

/**
 * Holds off other backups and every write until the caller's transaction ends, so the backup has just what that changes.
 * It has no secret, which the change leaves alone. Returns its path.
 */
export async function shelveBackup(
  client: pg.ClientBase,
  shelf: Shelf | undefined,
  occasion: Occasion,
  name: string,
): Promise<string | null> {
  await client.query(`LOCK TABLE ${LEDGER} IN ACCESS EXCLUSIVE MODE`);
  if (!shelf?.keep) return null;
  const path = join(shelf.folder, `${prefixOf(occasion)}${name}.backup`);
  const tables = [LEDGER, ...(await readTables(client)).map(({ sql }) => sql)];
  await client.query(`LOCK TABLE ${tables.join(', ')} IN SHARE MODE`);
  try {
    await mkdir(shelf.folder, { recursive: true, mode: 0o700 });
    // What a killed process was writing. Under the lock, no other is.
    for (const left of await readdir(shelf.folder)) {
      if (left.startsWith(prefixOf(occasion)) && left.endsWith('.partial')) await rm(join(shelf.folder, left));
    }
    await dump(client, path);
    return path;
  } catch (error) {
    throw new DatabaseProblem(
      `The backup before the ${occasion} failed, so nothing was changed: ${causeOf(error).replace(/\.$/, '')}. To go on without one, set STEWARD_KEEP_BACKUPS=0.`,
    );
  }
}

/** Call it once the change has succeeded. A file that will not go is no reason to fail. */
export async function tidyShelf({ folder, keep }: Shelf, occasion: Occasion): Promise<void> {
  const names = (await readdir(folder)).filter(
    (name) => name.startsWith(prefixOf(occasion)) && name.endsWith('.backup'),
  );
  const files = await Promise.all(
    names.map(async (name) => ({ path: join(folder, name), at: (await stat(join(folder, name))).mtimeMs })),
  );
  await Promise.allSettled(
    files
      .sort((a, b) => b.at - a.at)
      .slice(keep)
      .map(({ path }) => rm(path)),
  );
}
