/**
 * Applies Prisma's migration files and keeps Prisma's own ledger, without its engine.
 * All that are due go in one transaction, so an upgrade that fails leaves the data as the older version needs it.
 */
import { createHash, randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type pg from 'pg';
import { openPool } from './pool.ts';
import { causeOf, DatabaseProblem } from './problem.ts';

type Migration = { name: string; sql: string; checksum: string };

/** The key that `prisma migrate` locks, so that it and any number of servers take turns. */
const PRISMA_LOCK_KEY = 72707369;

const CREATE_LEDGER = `
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id varchar(36) PRIMARY KEY,
    checksum varchar(64) NOT NULL,
    finished_at timestamptz,
    migration_name varchar(255) NOT NULL,
    logs text,
    rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(),
    applied_steps_count integer NOT NULL DEFAULT 0
  )`;

export function readMigrations(folder: string): Migration[] {
  return readdirSync(folder)
    .sort()
    .map((name) => ({ name, file: join(folder, name, 'migration.sql') }))
    .filter(({ file }) => existsSync(file))
    .map(({ name, file }) => {
      // A checkout with other line endings holds the same migration.
      const sql = readFileSync(file, 'utf8').replaceAll('\r\n', '\n');
      return { name, sql, checksum: createHash('sha256').update(sql).digest('hex') };
    });
}

async function dueMigrations(client: pg.PoolClient, known: Migration[]): Promise<Migration[]> {
  const { rows: applied } = await client.query<{ name: string; checksum: string }>(
    'SELECT migration_name AS name, checksum FROM _prisma_migrations WHERE finished_at IS NOT NULL',
  );
  for (const { name, checksum } of applied) {
    const migration = known.find((candidate) => candidate.name === name);
    if (!migration) {
      throw new DatabaseProblem(
        `This data was written by a newer Steward (migration ${name}) and has been left as it is. Upgrade Steward.`,
      );
    }
    if (migration.checksum !== checksum) {
      throw new DatabaseProblem(`Migration ${name} was changed after it was applied. Restore its migration.sql.`);
    }
  }
  return known.filter(({ name }) => !applied.some((row) => row.name === name));
}

/** Returns the names of the migrations that it applied. */
export async function migrate(url: string, migrationsFolder: string): Promise<string[]> {
  const known = readMigrations(migrationsFolder);
  const pool = await openPool(url);
  const client = await pool.connect();
  try {
    await client.query(`BEGIN; SELECT pg_advisory_xact_lock(${PRISMA_LOCK_KEY}); ${CREATE_LEDGER}`);
    const due = await dueMigrations(client, known);
    for (const { name, sql, checksum } of due) {
      await client.query(sql);
      await client.query(
        `INSERT INTO _prisma_migrations (id, migration_name, checksum, finished_at, applied_steps_count)
         VALUES ($1, $2, $3, now(), 1)`,
        [randomUUID(), name, checksum],
      );
    }
    await client.query('COMMIT');
    return due.map(({ name }) => name);
  } catch (error) {
    if (error instanceof DatabaseProblem) throw error;
    throw new DatabaseProblem(`The database could not be migrated and has been left as it is: ${causeOf(error)}`);
  } finally {
    // Closing the connection rolls back whatever is still open.
    client.release();
    await pool.end();
  }
}
