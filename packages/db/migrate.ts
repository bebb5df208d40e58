/** All the migrations that are due go in one transaction, so an upgrade that fails leaves the data as the older version needs it. */
import { type Shelf, shelveBackup, tidyShelf } from './backup/shelf.ts';
import { applyMigrations, BEGIN_IN_TURN, CREATE_LEDGER, dueAfter, readLedger, readMigrations } from './ledger.ts';
import { onOneConnection } from './pool.ts';

export type Migrated = { applied: string[]; backup: string | null };

/** Of several servers that start at once, the first backs up and migrates, and the others wait and find nothing due. */
export async function migrate(url: string, migrationsFolder: string, shelf?: Shelf): Promise<Migrated> {
  const known = readMigrations(migrationsFolder);
  const failure = 'The database could not be migrated and has been left as it is';
  const migrated = await onOneConnection(url, failure, async (client) => {
    await client.query(`${BEGIN_IN_TURN}; ${CREATE_LEDGER}`);
    const before = await readLedger(client);
    const due = dueAfter(before, known, 'data');
    const [first] = due;
    // Named for what was due, so that an upgrade which fails at every start does not fill the disk.
    const backup = first && before.length > 0 ? await shelveBackup(client, shelf, 'upgrade', first.name) : null;
    await applyMigrations(client, due);
    await client.query('COMMIT');
    return { applied: due.map(({ name }) => name), backup };
  });
  if (shelf && migrated.backup) await tidyShelf(shelf, 'upgrade');
  return migrated;
}
