/** Reads a whole database into a backup, a run of rows at a time. */
import type pg from 'pg';
import { LEDGER, readLedger, readMigrations } from '../ledger.ts';
import { onOneConnection } from '../pool.ts';
import { DatabaseProblem } from '../problem.ts';
import { hasLedger, readSequences, readTables, type Table } from './catalog.ts';
import { type Part, RUN_CHARS, writeBackupFile } from './file.ts';

export type Tally = { madeAt: string; tables: number; rows: number };
/** Gives the secret to put in, and throws if it has none with that fingerprint. */
type SecretFor = (fingerprint: string | null) => string;

const HEARTBEAT_MS = 3000;
const ROWS_PER_FETCH = { first: 20, most: 2000 };
/** So that a value's text does not depend on how a server is set up, and no limit of its own ends a long backup. */
export const PLAIN_SETTINGS = `
  SET LOCAL datestyle = 'ISO, YMD'; SET LOCAL intervalstyle = postgres; SET LOCAL extra_float_digits = 3;
  SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0`;

async function* rowsOf(client: pg.ClientBase, { sql, columns }: Table): AsyncGenerator<string[]> {
  const values = columns.map((column) => `${column.sql}::text`).join(', ');
  await client.query(`DECLARE backup NO SCROLL CURSOR FOR SELECT array_to_json(ARRAY[${values}])::text FROM ${sql}`);
  for (let count = ROWS_PER_FETCH.first; ; ) {
    const rows = (await client.query<[string]>({ text: `FETCH ${count} FROM backup`, rowMode: 'array' })).rows.flat();
    if (rows.length > 0) yield rows;
    if (rows.length < count) break;
    const chars = rows.reduce((sum, row) => sum + row.length, 0);
    count = Math.min(Math.ceil((count * RUN_CHARS) / chars), 4 * count, ROWS_PER_FETCH.most);
  }
  await client.query('CLOSE backup');
}

async function readFingerprint(client: pg.ClientBase, tables: Table[]): Promise<string | null> {
  if (!tables.some(({ name }) => name === 'ApiToken')) return null;
  return (await client.query<{ hash: string }>('SELECT hash FROM "ApiToken" WHERE "isHost"')).rows[0]?.hash ?? null;
}

/** The caller's transaction must see the same data from start to end. */
export async function dump(client: pg.ClientBase, path: string, secretFor?: SecretFor): Promise<Tally> {
  await client.query(PLAIN_SETTINGS);
  const tables = await readTables(client);
  const tally = { madeAt: new Date().toISOString(), tables: tables.length, rows: 0 };
  let heartbeat: NodeJS.Timeout | undefined;
  async function* parts(): AsyncGenerator<Part> {
    for (const table of tables) {
      yield { table: table.name, columns: table.columns.map(({ name }) => name) };
      for await (const rows of rowsOf(client, table)) {
        tally.rows += rows.length;
        yield { rows };
      }
    }
    // Sequences are in no snapshot, but only ever run ahead of it.
    yield { sequences: await readSequences(client) };
    // The embedded database drops a transaction that sits idle, as this would while a slow disk syncs the file.
    heartbeat = setInterval(() => client.query('SELECT').catch(() => {}), HEARTBEAT_MS);
  }
  const fingerprint = await readFingerprint(client, tables);
  const header = { madeAt: tally.madeAt, migrations: await readLedger(client), fingerprint };
  await writeBackupFile(path, { ...header, secret: secretFor?.(fingerprint) ?? null }, parts()).finally(() =>
    clearInterval(heartbeat),
  );
  return tally;
}

/** Other programs keep Prisma's ledger too, so this looks for Steward's first migration in it. */
export async function isStewards(client: pg.ClientBase, migrationsFolder: string): Promise<boolean> {
  const [first] = readMigrations(migrationsFolder);
  return (await hasLedger(client)) && (await readLedger(client)).some(({ name }) => name === first?.name);
}

type Options = { url: string; migrationsFolder: string; path: string; secretFor?: SecretFor };

/** One moment of a database that may be in use, and of any version. */
export function backUp({ url, migrationsFolder, path, secretFor }: Options): Promise<Tally> {
  return onOneConnection(url, 'The backup failed', async (client) => {
    if (!(await isStewards(client, migrationsFolder))) {
      throw new DatabaseProblem('That database holds nothing of Steward’s. Check DATABASE_URL and STEWARD_HOME.');
    }
    // The snapshot is taken after this lock, which waits for an upgrade or a restore to end, and holds the next one off.
    await client.query(`BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; LOCK TABLE ${LEDGER} IN ACCESS SHARE MODE`);
    return dump(client, path, secretFor);
  });
}
