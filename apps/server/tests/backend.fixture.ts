/** What a test file's Steward runs on. `TEST_BACKEND=embedded` or `postgres` puts every file on that one. */
import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { migrate } from '@steward/db';
import { expect, inject } from 'vitest';
import { column } from '../../../packages/db/scratch.fixture.ts';
import { MIGRATIONS, startTestDatabase } from '../../../packages/db/testing.fixture.ts';

/** Its single session shows deadlocks that PostgreSQL would hide, so these are the files with the most kinds of transaction. */
const ON_EMBEDDED = ['cards', 'digest', 'incidents', 'link', 'outbox', 'projects', 'sign-in', 'spend'];

let template;

async function makeDatabase(from = 'template0') {
  const { postgresUrl } = inject('services');
  const name = `test_${randomUUID().replaceAll('-', '')}`;
  await column(postgresUrl, `CREATE DATABASE ${name} TEMPLATE ${from}`);
  const stop = () => column(postgresUrl, `DROP DATABASE ${name} WITH (FORCE)`);
  return { name, url: new URL(name, postgresUrl).href, stop };
}

/** A migrated database of its own on the shared PostgreSQL, and the shared Redis. */
export async function startServices() {
  template ??= makeDatabase().then(async ({ name, url }) => (await migrate(url, MIGRATIONS)) && name);
  return { ...(await makeDatabase(await template)), redisUrl: inject('services').redisUrl };
}

export function startBackend() {
  const file = basename(expect.getState().testPath, '.test.ts');
  const backend = process.env.TEST_BACKEND || (ON_EMBEDDED.includes(file) ? 'embedded' : 'postgres');
  if (backend === 'embedded') return startTestDatabase();
  if (backend === 'postgres') return startServices();
  throw new Error(`TEST_BACKEND is ${backend}. Set it to embedded or postgres.`);
}
