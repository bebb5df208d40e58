/** A PostgreSQL or a Redis for one test alone, until it ends. */
import { onTestFinished } from 'vitest';
import { launchPostgres, launchRedis } from './daemons.fixture.ts';

export async function startPostgres() {
  const { url, remove } = await launchPostgres();
  onTestFinished(remove);
  return url;
}

export async function startRedis() {
  const redis = await launchRedis();
  onTestFinished(redis.remove);
  return redis;
}
