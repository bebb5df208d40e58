import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import pg from 'pg';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { column, isAlive, scratchFolder } from '../scratch.fixture.ts';
import { openStorage } from './storage.ts';
import { startEmbeddedDatabase } from './supervisor.ts';

// Inside the checkout, so that the bundles find their libraries.
mkdirSync('.cache', { recursive: true });
const built = resolve(mkdtempSync('.cache/embedded-'));
const template = join(built, 'template');

async function launch(folder) {
  const pids = [];
  const errors = [];
  const log = { info: ({ databasePid }) => pids.push(databasePid), warn() {}, error: (text) => errors.push(text) };
  return { ...(await startEmbeddedDatabase({ folder, log, program: join(built, 'database.js') })), pids, errors };
}

async function start(folder) {
  const database = await launch(folder);
  onTestFinished(database.stop);
  return database;
}

function usedFolder(name = 'db') {
  const folder = join(scratchFolder(), name);
  cpSync(join(template, 'data'), join(folder, 'data'), { recursive: true });
  return folder;
}

beforeAll(async () => {
  const entryPoints = {
    database: join(import.meta.dirname, 'main.ts'),
    supervisor: join(import.meta.dirname, 'supervisor.ts'),
  };
  await build({ entryPoints, outdir: built, bundle: true, platform: 'node', format: 'esm', packages: 'external' });
  // What a first start leaves behind when it is killed.
  mkdirSync(join(template, 'data.new'), { recursive: true });
  writeFileSync(join(template, 'data.new/PG_VERSION'), '1');
  const database = await launch(template);
  await column(database.url, 'CREATE TABLE notes (n int PRIMARY KEY); INSERT INTO notes VALUES (0)');
  await database.stop();
});
afterAll(() => rmSync(built, { recursive: true }));

test('data outlives a stop, in a private folder whose path is too long for a socket', async () => {
  const folder = usedFolder(`100% née ${'long '.repeat(25)}`);
  const database = await start(folder);
  expect(await column(database.url, 'SELECT n FROM notes')).toEqual([0]);
  expect(statSync(folder).mode & 0o777).toBe(0o700);
  await database.stop();
  expect(isAlive(database.pids[0])).toBe(false);
  expect(database.errors).toEqual([]);
});

test('after kill -9 it comes back at the same address, with every write that it acknowledged', async () => {
  const { url, pids, errors } = await start(usedFolder('50% é'));
  const pool = new pg.Pool({ connectionString: url }).on('error', () => {});
  onTestFinished(() => pool.end());
  const acknowledged = [];
  let next = 1;
  async function writeUntilKilled(killAt) {
    for (;;) {
      const n = next++;
      await pool.query('INSERT INTO notes VALUES ($1)', [n]);
      if (acknowledged.push(n) === killAt) process.kill(pids.at(-1), 'SIGKILL');
    }
  }
  for (const kills of [1, 2, 3]) {
    const killAt = acknowledged.length + 40;
    await Promise.allSettled([1, 2, 3].map(() => writeUntilKilled(killAt)));
    await expect.poll(() => pids).toHaveLength(kills + 1);
  }
  expect(acknowledged.length).toBeGreaterThanOrEqual(120);
  expect(await column(url, 'SELECT n FROM notes')).toEqual(expect.arrayContaining(acknowledged));
  expect(errors).toEqual(Array(3).fill("The database's process ended (SIGKILL). Starting it again."));
});

test('a commit is synced to the disk before it is acknowledged', async () => {
  let syncs = 0;
  const db = await openStorage({ dataFolder: join(usedFolder(), 'data'), onFatal() {}, sync: () => syncs++ });
  onTestFinished(() => db.close());
  for (const n of [1, 2, 3]) {
    const before = syncs;
    await db.query('INSERT INTO notes VALUES ($1)', [n]);
    expect(syncs).toBeGreaterThan(before);
  }
});

test('when PostgreSQL aborts, it is started again instead of left spinning', async () => {
  const folder = usedFolder();
  const { url, pids, errors } = await start(folder);
  // A checkpoint that cannot write this file panics, as it does on a full disk.
  const control = join(folder, 'data/global/pg_control');
  const saved = readFileSync(control);
  rmSync(control);
  await expect(column(url, 'INSERT INTO notes VALUES (1); CHECKPOINT')).rejects.toThrow();
  writeFileSync(control, saved);
  await expect.poll(() => pids).toHaveLength(2);
  expect(errors[0]).toMatch(/failed: could not open file ".*pg_control"/);
  expect(await column(url, 'SELECT n FROM notes')).toEqual([0]);
});

test('a second owner of the folder is refused, and the first goes on', async () => {
  const folder = usedFolder();
  const { url } = await start(folder);
  await expect(launch(folder)).rejects.toThrow('is in use by another Steward');
  expect(await column(url, 'SELECT n FROM notes')).toEqual([0]);
});

test.each([
  ['is from another major version', (file) => writeFileSync(file, '12\n'), /incompatible/],
  ['has lost its version file', (file) => rmSync(file), /PG_VERSION file is missing/],
])('a folder that %s is refused with the cause', async (_, damage, cause) => {
  const folder = usedFolder();
  damage(join(folder, 'data/PG_VERSION'));
  await expect(launch(folder)).rejects.toThrow(cause);
});

test('signals meant for its parent leave it running', async () => {
  const { url, pids } = await start(usedFolder());
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.kill(pids[0], signal);
  expect(await column(url, 'SELECT n FROM notes')).toEqual([0]);
  expect(pids).toHaveLength(1);
});

test('it does not outlive a parent that is killed during a query', async () => {
  const folder = usedFolder();
  const script = `
    import { startEmbeddedDatabase } from './supervisor.js';
    let pid;
    const { url } = await startEmbeddedDatabase({ folder: process.argv[1], log: { info: (o) => (pid = o.databasePid) } });
    console.log(JSON.stringify({ url, pid }));`;
  const parent = spawn(process.execPath, ['--input-type=module', '-e', script, folder], { cwd: built, env: {} });
  const { url, pid } = JSON.parse((await once(parent.stdout, 'data'))[0]);
  const marker = join(folder, 'data/busy');
  const endless = column(url, "COPY (SELECT 1) TO '/pglite/data/busy'; DO 'BEGIN LOOP END LOOP; END'").catch(
    () => 'cut off',
  );
  await expect.poll(() => statSync(marker).size).toBe(2);
  parent.kill('SIGKILL');
  expect(await endless).toBe('cut off');
  await expect.poll(() => isAlive(pid)).toBe(false);
  expect(await column((await start(folder)).url, 'SELECT n FROM notes')).toEqual([0]);
});
