/** Backups between the two kinds of database, and data as the first release stored it. */
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { fingerprintOf, rekeyer } from '@steward/control';
import { backUp, migrate, openBackup, restore } from '@steward/db';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { unseal } from '../../../packages/control/access/sealed.ts';
import { readMigrations } from '../../../packages/db/ledger.ts';
import { column, scratchFolder } from '../../../packages/db/scratch.fixture.ts';
import { MIGRATIONS, startTestDatabase } from '../../../packages/db/testing.fixture.ts';
import { startServices } from './backend.fixture.ts';
import { revise, until } from './runner.fixture.ts';
import { SECRET, startSteward } from './steward.fixture.ts';

/** Each line is a table and one row of it, which version 0.1 wrote through its API and its link. */
const RELEASED = readFileSync(new URL('released.fixture.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));
const literal = (value) => pg.escapeLiteral(JSON.stringify(value));
const LATER = readMigrations(MIGRATIONS)
  .slice(1)
  .map(({ name }) => name);

async function database(start = startServices) {
  const { url, stop } = await start();
  onTestFinished(stop);
  return url;
}

async function asReleased() {
  const url = await database();
  const inserts = RELEASED.map(
    ([table, row]) => `INSERT INTO "${table}" SELECT * FROM jsonb_populate_record(NULL::"${table}", ${literal(row)});`,
  );
  const release = scratchFolder();
  cpSync(join(MIGRATIONS, '20261225074448_initial'), join(release, '20261225074448_initial'), { recursive: true });
  await column(url, 'DROP SCHEMA public CASCADE; CREATE SCHEMA public');
  await migrate(url, release);
  await column(
    url,
    `DELETE FROM _prisma_migrations; SET session_replication_role = replica; ${inserts.join('')}
     SELECT setval(oid, 100) FROM pg_class WHERE relkind = 'S'`,
  );
  return url;
}

async function contentsOf(url) {
  const tables = await column(
    url,
    "SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename ~ '^[A-Z]'",
  );
  const rows = tables.map((table) => `SELECT '${table} ' || (to_jsonb(t) - 'appliedSeq')::text FROM "${table}" t`);
  const sequences = "SELECT concat(sequencename, last_value) FROM pg_sequences WHERE schemaname = 'public'";
  const shape = `SELECT indexdef FROM pg_indexes WHERE schemaname = 'public' AND indexdef !~ 'trgm'
    UNION ALL SELECT conname || pg_get_constraintdef(oid) FROM pg_constraint WHERE contype = 'f' AND connamespace = 'public'::regnamespace`;
  return (await column(url, `SET LOCAL timezone = 'UTC'; ${[...rows, sequences, shape].join(' UNION ALL ')}`)).sort();
}

async function missingReleasedRows(url) {
  const kept = RELEASED.filter(([table]) => table !== '_prisma_migrations').map(([table, { appliedSeq, ...row }]) => {
    return `SELECT '${table}' WHERE NOT EXISTS (SELECT FROM "${table}" t WHERE to_jsonb(t) @> ${literal(row)})`;
  });
  return column(url, `SET LOCAL timezone = 'UTC'; ${kept.join(' UNION ALL ')}`);
}

async function backupOf(url) {
  const path = join(scratchFolder(), 'steward.backup');
  await backUp({ url, path, migrationsFolder: MIGRATIONS, secretFor: () => SECRET });
  return path;
}

const restoreInto = async (url, path, options = {}) =>
  restore({ url, backup: await openBackup(path, MIGRATIONS), ...options });

async function serve(url, options) {
  const steward = await startSteward(url, options);
  let stopped;
  const stop = () => (stopped ??= steward.stop());
  onTestFinished(stop);
  return { ...steward, stop };
}

test('released data is backed up once by servers that start together, and is whole after every newer migration', async () => {
  const url = await asReleased();
  const shelf = { folder: scratchFolder(), keep: 2 };
  await expect(migrate(url, MIGRATIONS, { ...shelf, folder: join(import.meta.filename, 'backups') })).rejects.toThrow(
    'The backup before the upgrade failed, so nothing was changed',
  );
  for (const name of [
    'mine.backup',
    'before-upgrade-1.backup',
    'before-upgrade-2.backup',
    'before-upgrade-3.backup.partial',
  ]) {
    writeFileSync(join(shelf.folder, name), '');
  }
  const starts = await Promise.all([1, 2, 3].map(() => migrate(url, MIGRATIONS, shelf)));
  const backup = join(shelf.folder, `before-upgrade-${LATER[0]}.backup`);
  expect(starts.filter((start) => start.backup)).toEqual([{ applied: LATER, backup }]);
  expect(readdirSync(shelf.folder).filter((name) => name !== 'mine.backup')).toHaveLength(2);
  expect(readdirSync(shelf.folder)).toContain('mine.backup');
  expect(await missingReleasedRows(url)).toEqual([]);

  const embedded = await database(() => startTestDatabase({ migrated: false }));
  expect(await restoreInto(embedded, backup)).toMatchObject({ migrated: LATER, rows: RELEASED.length - 1 });
  expect(await contentsOf(embedded)).toEqual(await contentsOf(url));

  const { owner, signIn } = await serve(url);
  const [{ id: project }] = await owner.projects.list();
  const cards = await owner.tasks.list({ project });
  expect(cards.map(({ title }) => title).sort()).toEqual(['Draft “one” 😀', 'Fix login']);
  expect(await owner.incidents.list({ project })).toMatchObject([{ kind: 'api_error', status: 'escalated' }]);
  expect((await owner.notifications.list({})).entries).toHaveLength(1);
  expect((await signIn('operator2@example.com')).status).toBe(200);
});

test('everything goes from PostgreSQL to the embedded database and back, with a table that no code here names', async () => {
  const migrationsFolder = scratchFolder();
  cpSync(MIGRATIONS, migrationsFolder, { recursive: true });
  cpSync(join(MIGRATIONS, LATER[0]), join(migrationsFolder, '99999999999999_later'), { recursive: true });
  writeFileSync(
    join(migrationsFolder, '99999999999999_later/migration.sql'),
    `CREATE TABLE "Later" (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, "parent" bigint REFERENCES "Later", "odd ""name" text,
       size int GENERATED ALWAYS AS (length("odd ""name")) STORED, bytes bytea, list text[], ratio float8, doc jsonb);
     INSERT INTO "Later" DEFAULT VALUES`,
  );
  const [source, target] = [await asReleased(), await database()];
  const embedded = await database(startTestDatabase);
  await migrate(source, migrationsFolder);
  await column(
    source,
    String.raw`INSERT INTO "Later" (parent, "odd ""name", bytes, list, ratio, doc)
      SELECT 3001, repeat(E'a\n\r\t"\\😀\u2028', n % 150), '\x00ff', ARRAY['NULL', NULL, '{,}', ''], n / 3.0::float8,
        CASE WHEN n % 2 = 0 THEN 'null'::jsonb END FROM generate_series(1, 3000) n;
     CREATE TABLE guest AS SELECT 1`,
  );
  const path = join(scratchFolder(), 'steward.backup');
  const move = async (from, url) => {
    await backUp({ url: from, path, migrationsFolder });
    return restore({ url, backup: await openBackup(path, migrationsFolder) });
  };
  expect(await move(source, embedded)).toMatchObject({ skipped: ['guest'], migrated: [], replaced: null });
  await move(embedded, target);
  expect(await contentsOf(target)).toEqual(await contentsOf(source));
  expect(statSync(path).mode & 0o777).toBe(0o600);
  await expect(openBackup(path, MIGRATIONS)).rejects.toThrow('This backup was written by a newer Steward');
});

test('a backup is of one moment while rows are being written', async () => {
  const url = await database();
  await column(url, 'CREATE TABLE "A" AS SELECT 0 AS n; CREATE TABLE "Z" AS SELECT 0 AS n');
  let isWriting = true;
  const client = new pg.Client(url);
  await client.connect();
  const writes = (async () => {
    while (isWriting) await client.query('UPDATE "A" SET n = n + 1; UPDATE "Z" SET n = n + 1');
  })().finally(() => client.end());
  const text = gunzipSync(readFileSync(await backupOf(url).finally(() => (isWriting = false)))).toString();
  await writes;
  const [first, last] = [...text.matchAll(/"table":"[AZ]".*\n\["(\d+)"\]/g)].map(([, n]) => Number(n));
  expect(last).toBe(first);
  expect((await column(url, 'SELECT n FROM "Z"'))[0]).toBeGreaterThan(last);
});

test('a restore that is refused, or fails at the last moment, changes nothing', async () => {
  const url = await asReleased();
  const path = await backupOf(url);
  const before = await contentsOf(url);
  const bytes = readFileSync(path);
  const text = gunzipSync(bytes).toString();
  const files = [
    [bytes.subarray(0, -20), 'is damaged or cut short'],
    [gzipSync(text.replace('Fix login', 'Fix logon')), 'its checksum is wrong'],
    [gzipSync(text.replace(/.*\n$/, '')), 'it ends before its checksum'],
    [gzipSync(text + text), 'it goes on after its checksum'],
    [gzipSync(text.replace('"version":1', '"version":2')), 'was written by a newer Steward'],
    ['SELECT 1', 'is not a Steward backup'],
    ['', 'is not a Steward backup'],
  ];
  for (const [contents, problem] of files) {
    writeFileSync(`${path}.bad`, contents);
    await expect(restoreInto(url, `${path}.bad`, { replace: true })).rejects.toThrow(problem);
  }
  await expect(restoreInto(url, `${path}.absent`)).rejects.toThrow('(ENOENT)');
  await expect(restoreInto(url, path)).rejects.toThrow('add --replace');
  const beforeCommit = () => readFileSync(`${path}.absent`);
  await expect(restoreInto(url, path, { replace: true, beforeCommit })).rejects.toThrow('nothing was changed');
  expect(await contentsOf(url)).toEqual(before);

  await column(url, 'DROP TABLE _prisma_migrations');
  await expect(restoreInto(url, path, { replace: true })).rejects.toThrow('another program’s tables');
  await expect(backupOf(url)).rejects.toThrow('holds nothing of Steward’s');
});

test('a running Steward is not restored under, and a runner that is ahead heals a restore under another secret', async () => {
  const url = await database();
  const first = await serve(url);
  await first.runner.connect();
  const project = await first.addProject();
  await first.owner.channels.addWebhook({ project: project.id, url: `${first.url}/hook` });
  await first.ownerCookie();
  const early = await first.startCard(project, 'Early');
  const path = await backupOf(url);
  const tasks = [
    await first.runner.task(revise(early, 'edited', { title: 'Renamed' })),
    await first.queueCard(project, 'Late'),
  ];
  await first.owner.tasks.create({ project: project.id, title: 'A draft', draft: true });
  await expect(restoreInto(url, path, { replace: true })).rejects.toThrow(
    'Steward is using this database, from 127.0.0.1',
  );
  await first.stop();
  await until(
    async () => (await column(url, 'SELECT 1 FROM pg_stat_activity WHERE datname = current_database()')).length === 1,
  );

  const secret = 'another secret that is made up for the tests';
  const shelf = { folder: scratchFolder(), keep: 1 };
  const { replaced } = await restoreInto(url, path, { replace: true, shelf, rekey: rekeyer(SECRET, secret) });
  expect(gunzipSync(readFileSync(replaced)).toString()).toContain('A draft');
  expect(await column(url, 'SELECT hash FROM "ApiToken"')).toEqual([fingerprintOf(secret)]);
  expect(await column(url, 'SELECT id FROM "Session"')).toEqual([]);
  const [sealed] = await column(url, `SELECT address->>'sealedUrl' FROM "Channel"`);
  expect(unseal(secret, sealed)).toBe(`${first.url}/hook`);

  const { owner, runner } = await serve(url, { secret });
  runner.seq = first.runner.seq;
  expect(await runner.connect()).toMatchObject({ applied: null });
  await runner.snapshot({ tasks });
  await runner.task(revise(tasks[1], 'edited', { title: 'Later still' }));
  expect((await owner.tasks.list({ project: project.id })).map(({ title }) => title).sort()).toEqual([
    'Later still',
    'Renamed',
  ]);
});
