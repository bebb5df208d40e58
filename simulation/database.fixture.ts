import { migrate, openDatabase } from '@steward/db';
import { launchPostgres } from '../apps/cli/up/daemons.fixture.ts';
import { MIGRATIONS } from '../packages/db/testing.fixture.ts';

/** A PostgreSQL of the simulation's own, since every seed empties it. */
export async function openScratchDatabase() {
  const postgres = await launchPostgres({ synchronous_commit: 'off', autovacuum_naptime: 5, jit: 'off' });
  await migrate(postgres.url, MIGRATIONS);
  const { prisma, close } = await openDatabase(postgres.url);
  return { prisma, remove: () => close().then(postgres.remove) };
}
