import type { DBAdapter, Where } from 'better-auth';
import { hashSecret } from './secrets.ts';

type Query = { model: string; where?: Where[]; data?: Record<string, unknown> };

/** better-auth stores a session's token as it is. This hashes it on the way in, and puts it back on the way out. */
export function withHashedSessions(adapter: DBAdapter): DBAdapter {
  const { create, findOne, findMany, update, delete: remove } = adapter;
  return {
    ...adapter,
    create: hashing(create),
    findOne: hashing(findOne),
    findMany: hashing(findMany),
    update: hashing(update),
    delete: hashing(remove),
  };
}

function hashing<Method extends (query: never) => Promise<unknown>>(method: Method): Method {
  const call = method as unknown as (query: Query) => Promise<unknown>;
  async function hashed(query: Query): Promise<unknown> {
    const token = query.data?.token ?? query.where?.find(({ field }) => field === 'token')?.value;
    if (query.model !== 'session' || typeof token !== 'string') return call(query);
    const hash = hashSecret(token);
    const found = await call({
      ...query,
      data: query.data && { ...query.data, token: hash },
      where: query.where?.map((clause) => (clause.field === 'token' ? { ...clause, value: hash } : clause)),
    });
    const restore = (row: unknown): unknown => (row ? { ...row, token } : row);
    return Array.isArray(found) ? found.map(restore) : restore(found);
  }
  return hashed as unknown as Method;
}
