/** `steward server` and `steward worker` as real processes, on a PostgreSQL and a Redis of their own. */
import { createInterface } from 'node:readline';
import { launchPostgres, launchRedis } from './daemons.fixture.ts';

export const SECRET = 'made-up-secret-for-servers-and-workers';

/** `host` is from `makeHost`. */
export async function startCluster(host, env = {}) {
  const [postgres, redis] = await Promise.all([launchPostgres(), launchRedis()]);
  const shared = { DATABASE_URL: postgres.url, REDIS_URL: redis.url, STEWARD_SECRET: SECRET, ...env };
  const started = [];

  /** Resolves once it is up. `lines` is its log so far. */
  async function start(role: 'server' | 'worker', more = {}, port = '0') {
    const child = host.run([role, '--port', port], { env: { ...shared, ...more } });
    const lines = [];
    const signal = (name: string) => {
      child.kill(name);
      return child;
    };
    started.push({ signal, lines });
    const up = new Promise((resolve) =>
      createInterface(child.stdout).on('line', (line) => {
        lines.push(JSON.parse(line));
        if (lines.at(-1).msg.startsWith(`The ${role} is up`)) resolve(lines.at(-1));
      }),
    );
    const { url } = await Promise.race([up, child.then(({ stderr }) => Promise.reject(new Error(stderr)))]);
    return { url, lines, signal };
  }

  async function remove() {
    await Promise.all(started.map(({ signal }) => signal('SIGKILL')));
    await Promise.all([postgres.remove(), redis.remove()]);
  }

  return { postgres, redis, shared, start, remove, logged: () => started.flatMap(({ lines }) => lines) };
}
