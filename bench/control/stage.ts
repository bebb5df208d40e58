/** `steward server` and `steward worker` on a PostgreSQL and a Redis that sync their writes, as in production. */
import { once } from 'node:events';
import { chownSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join, resolve } from 'node:path';
import { makeSandbox, type Sandbox, startFakeModel } from '@steward/testkit';
import { execa, execaSync } from 'execa';
import pg from 'pg';
import { findProgram } from '../../scripts/test-tools.js';
import { type Started, start } from './processes.ts';

export type Stage = {
  url: string;
  /** The owner's. */
  headers: Record<string, string>;
  sql: pg.Pool;
  pids: Record<'server' | 'worker' | 'PostgreSQL' | 'Redis', number>;
};

type Undo = (() => unknown)[];

/** Whatever `work` adds to the list is called when it ends, last first. */
export async function inSandbox(work: (sandbox: Sandbox, undo: Undo) => Promise<void>): Promise<void> {
  const model = await startFakeModel();
  const sandbox = makeSandbox({ modelUrl: model.url });
  const undo: Undo = [() => model.close(), sandbox.remove];
  try {
    await work(sandbox, undo);
  } finally {
    for (const step of undo.reverse()) await step();
  }
}

export const startSteward = ({ root, env }: Sandbox, args: string[], ready: RegExp, more = {}): Promise<Started> =>
  start(process.execPath, [resolve('bin/steward.js'), ...args], ready, { cwd: root, env: { ...env, ...more } });

export function ownerOf({ env }: Sandbox): Pick<Stage, 'url' | 'headers'> {
  const { url, token } = JSON.parse(readFileSync(join(env.STEWARD_HOME ?? '', 'cli.json'), 'utf8'));
  return { url, headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' } };
}

function installed(name: string): string {
  const path = findProgram(name);
  if (!path) throw new Error(`This benchmark needs ${name}. Install PostgreSQL and Redis.`);
  return path;
}

async function unusedPort(): Promise<string> {
  const holder = createServer().listen(0, '127.0.0.1');
  await once(holder, 'listening');
  const { port } = holder.address() as AddressInfo;
  await once(holder.close(), 'close');
  return String(port);
}

export async function startDaemons(undo: Undo): Promise<Record<'postgres' | 'redis', Started & { url: string }>> {
  const cwd = mkdtempSync('/tmp/steward-bench-');
  undo.push(() => rmSync(cwd, { recursive: true, force: true }));
  // PostgreSQL will not run as root.
  const nobody = (flag: string): number => Number(execaSync('id', [flag, 'nobody']).stdout);
  const user = process.getuid?.() === 0 ? { uid: nobody('-u'), gid: nobody('-g') } : undefined;
  if (user) chownSync(cwd, user.uid, user.gid);
  const options = { cwd, env: { LC_ALL: 'C.UTF-8' }, extendEnv: false, ...user };
  async function serve(name: string, args: string[]): Promise<Started> {
    const daemon = await start(installed(name), args, /ready to accept connections/i, options);
    undo.push(daemon.stop);
    return daemon;
  }

  await execa(installed('initdb'), ['data', '--username=steward', '--auth=trust', '--no-sync'], options);
  const port = await unusedPort();
  const counting = '--shared_preload_libraries=pg_stat_statements';
  const postgres = await serve('postgres', ['-D', 'data', '-h', '127.0.0.1', '-k', '', '-p', port, counting]);
  const redisPort = await unusedPort();
  const redis = await serve('redis-server', ['--bind', '127.0.0.1', '--port', redisPort, '--appendonly', 'yes']);
  return {
    postgres: { ...postgres, url: `postgresql://steward@127.0.0.1:${port}/postgres` },
    redis: { ...redis, url: `redis://127.0.0.1:${redisPort}` },
  };
}

export function withStage(measure: (stage: Stage) => Promise<void>): Promise<void> {
  return inSandbox(async (sandbox, undo) => {
    const { postgres, redis } = await startDaemons(undo);
    const env = { DATABASE_URL: postgres.url, REDIS_URL: redis.url, STEWARD_SECRET: 'made-up-'.repeat(5) };
    const server = await startSteward(sandbox, ['server', '--port', '0'], /The server is up/, env);
    undo.push(server.stop);
    const worker = await startSteward(sandbox, ['worker'], /The worker is up/, env);
    undo.push(worker.stop);
    // One connection, which keeps its settings.
    const sql = new pg.Pool({ connectionString: postgres.url, max: 1, idleTimeoutMillis: 0 });
    undo.push(() => sql.end());
    await sql.query('CREATE EXTENSION pg_stat_statements');
    const pids = { server: server.pid, worker: worker.pid, PostgreSQL: postgres.pid, Redis: redis.pid };
    await measure({ ...ownerOf(sandbox), sql, pids });
  });
}
