/** vitest's global set-up: one PostgreSQL and one Redis, for all the tests in this folder. */
import { launchPostgres, launchRedis } from '../../cli/up/daemons.fixture.ts';

export default async function setUp(project) {
  if (!project.vitest.state.getPaths().some((path) => path.includes('/apps/server/tests/'))) return undefined;
  const [postgres, redis] = await Promise.all([launchPostgres(), launchRedis()]);
  project.provide('services', { postgresUrl: postgres.url, redisUrl: redis.url });
  return () => Promise.all([postgres.remove(), redis.remove()]);
}
