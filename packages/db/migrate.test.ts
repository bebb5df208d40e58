import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { diffSchemas, readSchema } from '../../scripts/schema-diff.js';
import { migrate } from './migrate.ts';
import { column, scratchFolder } from './scratch.fixture.ts';
import { MIGRATIONS, startTestDatabase } from './testing.fixture.ts';

const EMPTY = 'DROP SCHEMA public CASCADE; CREATE SCHEMA public';
const CATALOG = `
  SELECT concat_ws(' ', table_name, column_name, udt_name, is_nullable, column_default, character_maximum_length, datetime_precision)
    FROM information_schema.columns WHERE table_schema = 'public'
  UNION ALL SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'
  UNION ALL SELECT conname || ' ' || pg_get_constraintdef(oid) FROM pg_constraint
    WHERE connamespace = 'public'::regnamespace AND contype <> 'n'
  UNION ALL SELECT enumtypid::regtype || ' ' || enumlabel FROM pg_enum
  ORDER BY 1`;

let url;
let stop;
beforeAll(async () => {
  ({ url, stop } = await startTestDatabase({ migrated: false }));
});
beforeEach(async () => void (await column(url, EMPTY)));
afterAll(() => stop());

function release(migrations) {
  const folder = scratchFolder();
  for (const [name, sql] of Object.entries(migrations)) {
    mkdirSync(join(folder, name));
    writeFileSync(join(folder, name, 'migration.sql'), sql);
  }
  return folder;
}

const first = { '1_a': 'CREATE TABLE a ();\n' };
const tables = () => column(url, "SELECT tablename FROM pg_tables WHERE tablename ~ '^.$' ORDER BY 1");

test('the migrations build exactly the schema; if not, run `npm run db:migration -- NAME`', async () => {
  const schema = readSchema(join(MIGRATIONS, '..'));
  const wanted = await column(url, `${await diffSchemas(null, schema)}; ${CATALOG}`);
  await column(url, EMPTY);
  await migrate(url, MIGRATIONS);
  expect(wanted.length).toBeGreaterThan(50);
  expect(await column(url, `DROP TABLE _prisma_migrations; ${CATALOG}`)).toEqual(wanted);
  expect(await diffSchemas(readFileSync(join(MIGRATIONS, 'migrated-schema.txt'), 'utf8'), schema)).toBeNull();
});

test('each migration is applied once, even when two servers start together', async () => {
  const folder = release(first);
  expect((await Promise.all([migrate(url, folder), migrate(url, folder)])).flatMap(({ applied }) => applied)).toEqual([
    '1_a',
  ]);
  expect(await migrate(url, release({ '1_a': 'CREATE TABLE a ();\r\n', '2_b': 'CREATE TABLE b ()' }))).toEqual({
    applied: ['2_b'],
    backup: null,
  });
  expect(await tables()).toEqual(['a', 'b']);
});

test.each([
  ['data from a newer version', { '0_b': 'CREATE TABLE b ()' }, 'written by a newer Steward (migration 1_a)'],
  ['a migration edited since', { '1_a': 'SELECT 1', '2_b': 'CREATE TABLE b ()' }, 'changed after it was applied'],
  ['an upgrade that fails halfway', { ...first, '2_b': 'CREATE TABLE b ()', '3_c': 'SELECT 1/0' }, 'division by zero'],
])('%s is refused, and nothing is touched', async (_, migrations, problem) => {
  await migrate(url, release(first));
  await expect(migrate(url, release(migrations))).rejects.toThrow(problem);
  expect(await tables()).toEqual(['a']);
  expect(await column(url, 'SELECT migration_name FROM _prisma_migrations')).toEqual(['1_a']);
});
