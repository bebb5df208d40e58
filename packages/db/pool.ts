import pg from 'pg';
import { causeOf, DatabaseProblem } from './problem.ts';

/** Every listener and every BullMQ worker keeps one connection for itself. */
const POOL_SIZE = 20;
const CONNECT_TIMEOUT_MS = 30_000;

/** Prisma writes times without a zone, so a server in another zone would shift them. */
function inUtc(url: string): string {
  const mark = url.includes('?') ? url.indexOf('?') : url.length;
  const query = new URLSearchParams(url.slice(mark + 1));
  query.set('options', `${query.get('options') ?? ''} -c timezone=UTC`.trim());
  return `${url.slice(0, mark)}?${query}`;
}

/** A pool that has been seen to connect, and whose broken connections cannot bring the process down. */
export async function openPool(url: string): Promise<pg.Pool> {
  if (!/^postgres(ql)?:\/\//.test(url)) {
    throw new DatabaseProblem('DATABASE_URL is not a PostgreSQL address. Write it as postgresql://USER@HOST/DATABASE.');
  }
  const pool = new pg.Pool({
    connectionString: inUtc(url),
    max: POOL_SIZE,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
  });
  // The pool replaces a broken connection, and whoever was using it gets the error from their query.
  const ignore = (): void => {};
  pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));
  try {
    await pool.query('SELECT 1');
    return pool;
  } catch (error) {
    await pool.end();
    throw new DatabaseProblem(
      `Cannot connect to the database (${causeOf(error)}). Check that it runs, and DATABASE_URL.`,
    );
  }
}
