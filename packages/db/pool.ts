import pg from 'pg';
import { causeOf, DatabaseProblem } from './problem.ts';

/** Every listener and every BullMQ worker keeps one connection for itself. */
const POOL_SIZE = 20;
const CONNECT_TIMEOUT_MS = 30_000;
/** A server that has frozen must not keep a project's lock from the others for ever. */
const IDLE_TRANSACTION_MS = 60_000;

/** How a running Steward's connections are known on a shared server. */
export const APPLICATION_NAME = 'steward';

/**
 * Prisma writes times without a zone, so a server in another zone would shift them. And a long query that takes every
 * core holds up the many short ones.
 */
const SETTINGS = '-c timezone=UTC -c max_parallel_workers_per_gather=0';

function withSettings(url: string): string {
  const mark = url.includes('?') ? url.indexOf('?') : url.length;
  const query = new URLSearchParams(url.slice(mark + 1));
  query.set('options', `${query.get('options') ?? ''} ${SETTINGS}`.trim());
  return `${url.slice(0, mark)}?${query}`;
}

/** A pool that has been seen to connect, and whose broken connections cannot bring the process down. */
export async function openPool(url: string, name: string = APPLICATION_NAME): Promise<pg.Pool> {
  if (!/^postgres(ql)?:\/\//.test(url)) {
    throw new DatabaseProblem('DATABASE_URL is not a PostgreSQL address. Write it as postgresql://USER@HOST/DATABASE.');
  }
  const pool = new pg.Pool({
    connectionString: withSettings(url),
    application_name: name,
    max: POOL_SIZE,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    idle_in_transaction_session_timeout: IDLE_TRANSACTION_MS,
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

/** Whatever `work` leaves uncommitted is rolled back. An error of PostgreSQL's is told after the words of `failure`. */
export async function onOneConnection<T>(
  url: string,
  failure: string,
  work: (client: pg.ClientBase) => Promise<T>,
): Promise<T> {
  const pool = await openPool(url, `${APPLICATION_NAME} upkeep`);
  const client = await pool.connect();
  try {
    return await work(client);
  } catch (error) {
    throw error instanceof DatabaseProblem ? error : new DatabaseProblem(`${failure}: ${causeOf(error)}`);
  } finally {
    client.release();
    await pool.end();
  }
}
