import { createPostgresBackend, Queue, runMigrations, Worker } from 'bullmq';
import pg from 'pg';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startTestDatabase } from '../testing.fixture.ts';

let database;
beforeAll(async () => {
  database = await startTestDatabase({ migrated: false });
});
afterAll(() => database.stop());

async function connect(config = {}) {
  const client = new pg.Client({ connectionString: database.url, ...config }).on('error', () => {});
  await client.connect();
  onTestFinished(() => client.end());
  return client;
}

async function listener(sql) {
  const client = await connect();
  const heard = [];
  client.on('notification', ({ payload }) => heard.push(payload));
  await client.query(sql);
  return { client, heard };
}

const value = async (client, query) => Object.values((await client.query(query)).rows[0])[0];

test('a notification reaches those who listen to its channel, and only once it is committed', async () => {
  const news = await listener('LISTEN News');
  const other = await listener('-- a comment\nLISTEN "Other news"');
  const sender = await connect();
  await sender.query("BEGIN; NOTIFY news, 'rolled back'; ROLLBACK");
  await sender.query("SELECT pg_notify('news', $1), pg_notify('Other news', $2)", ['one', 'two']);
  await expect.poll(() => [news.heard, other.heard]).toEqual([['one'], ['two']]);
});

test('a client that stops listening does not deafen another', async () => {
  const [stays, leaves] = [await listener('LISTEN shared'), await listener('LISTEN shared')];
  await leaves.client.query('UNLISTEN *');
  await leaves.client.query("NOTIFY shared, 'still here'");
  await expect.poll(() => stays.heard).toEqual(['still here']);
  expect(leaves.heard).toEqual([]);
});

test('transactions never interleave', async () => {
  const clients = await Promise.all([1, 2, 3, 4].map(() => connect()));
  await clients[0].query('CREATE TABLE counter AS SELECT 0 AS n');
  await Promise.all(
    clients.map(async (client) => {
      for (let turn = 0; turn < 10; turn++) {
        await client.query('BEGIN');
        await client.query('UPDATE counter SET n = $1', [(await value(client, 'SELECT n FROM counter')) + 1]);
        await client.query(turn % 2 ? 'COMMIT' : 'ROLLBACK');
      }
    }),
  );
  expect(await value(clients[0], 'SELECT n FROM counter')).toBe(20);
});

test('each client has its own search path and statement names, which go when it does', async () => {
  const [first, second] = [await connect(), await connect({ options: '-c search_path="elsewhere"' })];
  expect(await value(second, 'SHOW search_path')).toBe('elsewhere');
  expect(await value(first, 'SHOW search_path')).toBe('public');
  expect(await value(first, { name: 'same', text: 'SELECT 1' })).toBe(1);
  expect(await value(second, { name: 'same', text: 'SELECT 2' })).toBe(2);
  await second.end();
  await expect.poll(() => value(first, 'SELECT count(*)::int FROM pg_prepared_statements')).toBe(1);
  expect(await value(first, { name: 'same', text: 'SELECT 1' })).toBe(1);
});

test('an error fails one query, and a large value comes back whole', async () => {
  const client = await connect();
  await expect(client.query('SELECT 1 / $1::int', [0])).rejects.toThrow('division by zero');
  const large = 'é🙂'.repeat(500_000);
  expect(await value(client, { text: 'SELECT $1::text', values: [large] })).toBe(large);
});

test('a client that vanishes in a transaction is rolled back', async () => {
  const [vanishes, stays] = [await connect(), await connect()];
  await vanishes.query('BEGIN; CREATE TABLE never ()');
  vanishes.connection.stream.destroy();
  expect(await value(stays, "SELECT to_regclass('never')")).toBeNull();
});

test('a client that sits idle in a transaction is dropped, so that the others can go on', async () => {
  const impatient = await startTestDatabase({ migrated: false, idleTransactionMs: 200 });
  onTestFinished(impatient.stop);
  const [idle, waiting] = await Promise.all([1, 2].map(() => connect({ connectionString: impatient.url })));
  await idle.query('BEGIN; CREATE TABLE never ()');
  expect(await value(waiting, "SELECT to_regclass('never')")).toBeNull();
  await expect(idle.query('COMMIT')).rejects.toThrow();
});

test('a BullMQ worker that is waiting is woken by a new job', async () => {
  const pool = new pg.Pool({ connectionString: database.url, options: '-c search_path=bullmq' });
  const client = await pool.connect();
  await runMigrations(client);
  client.release();
  const seen = [];
  const options = { connection: pool, drainDelay: 600 };
  const queue = new Queue('jobs', options, createPostgresBackend);
  const worker = new Worker('jobs', async (job) => seen.push(job.data.n), options, createPostgresBackend);
  await queue.add('wake', { n: 1 });
  await new Promise((resolve) => worker.once('drained', resolve));
  await queue.add('wake', { n: 2 });
  await expect.poll(() => seen).toEqual([1, 2]);
  await worker.close();
  await queue.close();
  await pool.end();
});
