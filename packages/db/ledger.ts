/** Prisma's migration files and its own ledger of them, read and kept without its engine. */
import { createHash, randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type pg from 'pg';
import { DatabaseProblem } from './problem.ts';

export type Applied = { name: string; checksum: string };
export type Migration = Applied & { sql: string };

export const LEDGER = '_prisma_migrations';

/** The key that `prisma migrate` locks, so that it, a restore and any number of servers take turns. */
const PRISMA_LOCK_KEY = 72707369;

export const BEGIN_IN_TURN = `BEGIN; SELECT pg_advisory_xact_lock(${PRISMA_LOCK_KEY})`;

export const CREATE_LEDGER = `
  CREATE TABLE IF NOT EXISTS ${LEDGER} (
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

export async function readLedger(client: pg.ClientBase): Promise<Applied[]> {
  const sql = `SELECT migration_name AS name, checksum FROM ${LEDGER} WHERE finished_at IS NOT NULL ORDER BY 1`;
  return (await client.query<Applied>(sql)).rows;
}

/** Refuses what this Steward's migrations did not make. */
export function dueAfter(applied: Applied[], known: Migration[], what: 'data' | 'backup'): Migration[] {
  for (const { name, checksum } of applied) {
    const migration = known.find((candidate) => candidate.name === name);
    if (!migration) {
      throw new DatabaseProblem(
        `This ${what} was written by a newer Steward (migration ${name}) and has been left as it is. Upgrade Steward.`,
      );
    }
    if (migration.checksum !== checksum) {
      throw new DatabaseProblem(`Migration ${name} was changed after it was applied. Restore its migration.sql.`);
    }
  }
  return known.filter(({ name }) => !applied.some((row) => row.name === name));
}

export async function applyMigrations(client: pg.ClientBase, migrations: Migration[]): Promise<void> {
  for (const { name, sql, checksum } of migrations) {
    await client.query(sql);
    await client.query(
      `INSERT INTO ${LEDGER} (id, migration_name, checksum, finished_at, applied_steps_count) VALUES ($1, $2, $3, now(), 1)`,
      [randomUUID(), name, checksum],
    );
  }
}
