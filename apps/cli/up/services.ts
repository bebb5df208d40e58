/** Starts the database, the control plane and the local runner, in that order, in this process. */
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { type Demo, makeOwnerLink, openControl, prepareHost } from '@steward/control';
import { seconds } from '@steward/core';
import { type Database, migrate, openDatabase, startEmbeddedDatabase } from '@steward/db';
import { startRunner } from '@steward/runner';
import { startServer } from '@steward/server';
import { startWorker } from '@steward/worker';
import type { Logger } from 'pino';
import { forgetAccess, saveAccess } from '../home.ts';
import type { Lifetime } from '../lifetime.ts';
import { remark } from '../output.ts';
import { Problem } from '../problem.ts';
import { loadSecret } from './secret.ts';

type Setting = {
  home: string;
  host: string;
  port: number;
  env: NodeJS.ProcessEnv;
  log: Logger;
  lifetime: Lifetime;
  demo: Demo;
};

const CONNECT_MS = seconds(60);

/** This code runs from dist/. */
const inPackage = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

function originFrom(env: NodeJS.ProcessEnv, name: string): string | undefined {
  const typed = env[name]?.trim();
  if (!typed) return undefined;
  const url = URL.parse(typed);
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  throw new Problem(`${name} must be an http or https address with no path, such as https://example.com.`);
}

async function startDatabase({ home, env, log, lifetime }: Setting): Promise<Database> {
  let url = env.DATABASE_URL;
  remark(url ? 'Connecting to PostgreSQL…' : 'Starting the database…');
  if (!url) {
    const embedded = await startEmbeddedDatabase({ folder: join(home, 'database'), log });
    lifetime.add('the embedded database', embedded.stop);
    url = embedded.url;
  }
  const applied = await migrate(url, inPackage('prisma/migrations'));
  if (applied.length > 0) log.info({ applied }, 'Migrated the database');
  const database = await openDatabase(url);
  lifetime.add('the database client', database.close);
  return database;
}

async function untilHealthy(url: string, signal: AbortSignal): Promise<void> {
  for (const deadline = Date.now() + CONNECT_MS; Date.now() < deadline; await sleep(50, undefined, { signal })) {
    const response = await fetch(`${url}/healthz`, { signal });
    await response.arrayBuffer();
    if (response.ok) return;
  }
  throw new Problem('The local runner did not connect. The log under STEWARD_HOME/logs has the cause.');
}

export async function startServices(setting: Setting): Promise<{ url: string; signInUrl: string }> {
  const { home, host, port, env, log, lifetime, demo } = setting;
  const addresses = {
    redisUrl: env.REDIS_URL || undefined,
    publicUrl: originFrom(env, 'STEWARD_PUBLIC_URL'),
    telegramApi: originFrom(env, 'STEWARD_TELEGRAM_API'),
    billingApis: { anthropic: originFrom(env, 'STEWARD_ANTHROPIC_API'), openai: originFrom(env, 'STEWARD_OPENAI_API') },
    pushHosts: env.STEWARD_PUSH_HOSTS?.split(',').map((host) => host.trim()),
  };
  const database = await startDatabase(setting);

  remark('Starting the web app…');
  const control = await openControl({ ...addresses, database, secret: loadSecret(home), log, demo });
  lifetime.add('the queues', () => control.close());
  const { hostToken, runnerToken } = await prepareHost(control, demo.side === 'inside' ? 'demo' : undefined);
  const devPort = Number(env.STEWARD_DEV_PORT) || undefined;
  const server = await startServer({ control, host, port, webDir: inPackage('apps/web'), devPort, log });
  lifetime.add('the server', () => server.stop());
  const worker = startWorker({ control, log });
  lifetime.add('the worker', () => worker.stop());
  const { url } = server;
  // Before the runner connects: whoever waits for /healthz may run a command at once.
  saveAccess(home, { url, token: hostToken });
  lifetime.add('the local sign-in', () => forgetAccess(home));

  remark('Starting the runner…');
  const runner = await startRunner({ home, url, token: runnerToken, env, log, onProblem: remark });
  lifetime.add('the runner', () => runner.stop());
  await untilHealthy(url, lifetime.signal);

  return { url, signInUrl: (await makeOwnerLink(control, url)).url };
}
