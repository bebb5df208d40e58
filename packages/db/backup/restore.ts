/**
 * Puts a backup in the place of a database, in one transaction: the tables are made as they were when it was written,
 * filled, and then migrated like any older data.
 */
import type pg from 'pg';
import { applyMigrations, BEGIN_IN_TURN, CREATE_LEDGER, dueAfter, type Migration, readMigrations } from '../ledger.ts';
import { APPLICATION_NAME, onOneConnection } from '../pool.ts';
import { DatabaseProblem } from '../problem.ts';
import { dropEverything, readTables, readTies, type Table } from './catalog.ts';
import { isStewards, PLAIN_SETTINGS, type Tally } from './dump.ts';
import { type Header, readHeader, readParts } from './file.ts';
import { type Shelf, shelveBackup, tidyShelf } from './shelf.ts';

/** A file that has been read to its end and found whole, and that this Steward can use. */
export type Backup = Header & { path: string; migrationsFolder: string; had: Migration[]; due: Migration[] };

export type Restored = Tally & {
  migrated: string[];
  /** Tables that were in the same schema, and are not Steward's. */
  skipped: string[];
  /** The backup of what was replaced. */
  replaced: string | null;
};

type Options = {
  url: string;
  backup: Backup;
  replace?: boolean;
  shelf?: Shelf;
  /** For data that is to be kept under another secret: changes the JSON of some rows on its way in. */
  rekey?(rows: string): string;
  /** If it throws, nothing is restored. */
  beforeCommit?(): unknown;
};

/** Runners may be ahead of the backup, even by whole projects. With no place in its journal to go on from, each sends all that it holds. */
const ASK_FOR_SNAPSHOTS = 'UPDATE "Runner" SET "appliedSeq" = -1';
/** Their cookies were signed with the other secret. */
const SIGN_OUT = 'DELETE FROM "Session"';

export async function openBackup(path: string, migrationsFolder: string): Promise<Backup> {
  const header = await readHeader(path);
  for await (const _part of readParts(path));
  const known = readMigrations(migrationsFolder);
  const due = dueAfter(header.migrations, known, 'backup');
  return { ...header, path, migrationsFolder, had: known.filter((each) => !due.includes(each)), due };
}

/** Version 0.1 gave its connections no name, but each of its processes listens for changes. */
async function refuseIfInUse(client: pg.ClientBase): Promise<void> {
  const { rows } = await client.query<{ host: string }>(
    `SELECT DISTINCT coalesce(host(client_addr), 'the database’s own host') AS host FROM pg_stat_activity
     WHERE datname = current_database() AND pid <> pg_backend_pid()
       AND (application_name = $1 OR query = 'LISTEN steward_changes')`,
    [APPLICATION_NAME],
  );
  if (rows.length === 0) return;
  const hosts = rows.map(({ host }) => host).join(', ');
  throw new DatabaseProblem(`Steward is using this database, from ${hosts}. Stop every server and worker first.`);
}

/** Returns the backup of what was there. */
async function clear(client: pg.ClientBase, { backup, replace, shelf }: Options): Promise<string | null> {
  const tables = await readTables(client);
  if (tables.length > 0 && !(await isStewards(client, backup.migrationsFolder))) {
    throw new DatabaseProblem('That database holds another program’s tables. Give Steward a database of its own.');
  }
  const probes = tables.map(({ sql }) => `EXISTS (SELECT FROM ${sql})`);
  const hasData = (await client.query(`SELECT WHERE ${['false', ...probes].join(' OR ')}`)).rowCount === 1;
  if (hasData && !replace) {
    throw new DatabaseProblem('The database already holds data. To put the backup in its place, add --replace.');
  }
  const now = new Date().toISOString().replace(/\D/g, '');
  const replaced = hasData ? await shelveBackup(client, shelf, 'restore', now) : null;
  await dropEverything(client);
  return replaced;
}

function insertInto({ name, sql, columns }: Table, names: string[]): string {
  const given = names.map((wanted) => {
    const column = columns.find((each) => each.name === wanted);
    if (column) return column;
    throw new Error(`${name} has a column ${wanted}, which no migration of Steward’s makes`);
  });
  return `
    INSERT INTO ${sql} (${given.map((column) => column.sql).join(', ')}) OVERRIDING SYSTEM VALUE
    SELECT ${given.map(({ type }, index) => `(value->>${index})::${type}`).join(', ')} FROM jsonb_array_elements($1)`;
}

async function fill(
  client: pg.ClientBase,
  { backup, rekey = String }: Options,
): Promise<Pick<Restored, 'tables' | 'rows' | 'skipped'>> {
  const tables = await readTables(client);
  const filled = { tables: 0, rows: 0, skipped: [] as string[] };
  const { untie, tie } = await readTies(client);
  // A migration may have written rows, which the backup has too.
  await client.query(`${untie} TRUNCATE ${tables.map(({ sql }) => sql).join(', ')}`);
  let insert: string | undefined;
  for await (const part of readParts(backup.path)) {
    if ('table' in part) {
      const table = tables.find(({ name }) => name === part.table);
      insert = table && insertInto(table, part.columns);
      if (table) filled.tables++;
      else filled.skipped.push(part.table);
    } else if ('sequences' in part) {
      const sql = 'SELECT setval(to_regclass(quote_ident(key)), value::bigint) FROM jsonb_each_text($1)';
      await client.query(sql, [part.sequences]);
    } else if (insert) {
      await client.query(insert, [rekey(`[${part.rows.join(',')}]`)]);
      filled.rows += part.rows.length;
    }
  }
  await client.query(tie);
  return filled;
}

export async function restore(options: Options): Promise<Restored> {
  const { url, backup, shelf } = options;
  const restored = await onOneConnection(url, 'The restore failed, and nothing was changed', async (client) => {
    await client.query(`${BEGIN_IN_TURN}; ${PLAIN_SETTINGS}`);
    await refuseIfInUse(client);
    const replaced = await clear(client, options);
    await client.query(CREATE_LEDGER);
    await applyMigrations(client, backup.had);
    const filled = await fill(client, options);
    await applyMigrations(client, backup.due);
    await client.query(ASK_FOR_SNAPSHOTS);
    if (options.rekey) await client.query(SIGN_OUT);
    await client.query(`ANALYZE ${(await readTables(client)).map(({ sql }) => sql).join(', ')}`);
    options.beforeCommit?.();
    await client.query('COMMIT');
    return { ...filled, madeAt: backup.madeAt, migrated: backup.due.map(({ name }) => name), replaced };
  });
  if (shelf && restored.replaced) await tidyShelf(shelf, 'restore');
  return restored;
}
