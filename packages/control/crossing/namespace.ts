import type { Database } from '@steward/db';
import { hashSecret } from '../access/secrets.ts';

export type RedisPlace = { redisUrl: string; namespace: string };

/**
 * What this Steward's names in Redis begin with. Channels ignore Redis's database numbers, so it follows from which
 * PostgreSQL database this is, by whatever address it was reached.
 */
export async function namespaceOf({ prisma }: Database): Promise<string> {
  const [{ identity }] = await prisma.$queryRaw<[{ identity: string }]>`
    SELECT system_identifier || ' ' || current_database() AS identity FROM pg_control_system()`;
  return `steward:${hashSecret(identity).slice(0, 12)}`;
}
