/** Starts the database, the control plane and the local runner, in that order, in this process. */
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Control, type Demo, makeOwnerLink, prepareHost } from '@steward/control';
import { seconds } from '@steward/core';
import { type Database, startEmbeddedDatabase } from '@steward/db';
import { checkHost, checkPushes, startRunner } from '@steward/runner';
import { forgetAccess, saveAccess } from '../home.ts';
import { attendRunner } from '../host/attend.ts';
import { remark } from '../output.ts';
import { Problem } from '../problem.ts';
import { serviceKind } from '../service/inside.ts';
import { type Address, addControl, addServer, addWorker, joinDatabase, type Process } from './plane.ts';
import { loadSecret } from './secret.ts';
import { addressesFrom, secretFrom } from './settings.ts';

type Setting = Process & Address & { home: string; demo: Demo };

const CONNECT_MS = seconds(60);

async function startDatabase(setting: Setting): Promise<Database> {
  const { home, env, log, lifetime } = setting;
  remark(env.DATABASE_URL ? 'Connecting to PostgreSQL…' : 'Starting the database…');
  if (env.DATABASE_URL) return joinDatabase(setting, env.DATABASE_URL);
  const embedded = await startEmbeddedDatabase({ folder: join(home, 'database'), log });
  lifetime.add('the embedded database', embedded.stop);
  return joinDatabase(setting, embedded.url);
}

async function untilConnected({ links }: Control, runnerId: string, signal: AbortSignal): Promise<void> {
  for (const deadline = Date.now() + CONNECT_MS; Date.now() < deadline; await sleep(20, undefined, { signal })) {
    if (links.has(runnerId)) return;
  }
  throw new Problem('The local runner did not connect. The log under STEWARD_HOME/logs has the cause.');
}

export async function startServices(setting: Setting): Promise<{ url: string; signInUrl: string }> {
  const { home, env, log, lifetime, demo } = setting;
  const addresses = addressesFrom(env);
  const secret = secretFrom(env) ?? loadSecret(home);
  const database = await startDatabase(setting);

  remark('Starting the web app…');
  const command = serviceKind() ? 'steward up --install' : 'steward up';
  const control = await addControl(setting, { ...addresses, database, secret, demo, command });
  const { hostToken, runnerId, runnerToken } = await prepareHost(control, demo.side === 'inside' ? 'demo' : undefined);
  const url = await addServer(setting, control, setting);
  addWorker(setting, control);
  // Before the runner connects: whoever waits for /healthz may run a command at once.
  saveAccess(home, { url, token: hostToken });
  lifetime.add('the local sign-in', () => forgetAccess(home));

  remark('Starting the runner…');
  const installation = { kind: 'up', service: serviceKind(), archive: null, failedUpgrade: null } as const;
  const code = { startRunner, checkHost, checkPushes };
  await attendRunner(code, lifetime, { home, url, token: runnerToken, env, log, installation });
  await untilConnected(control, runnerId, lifetime.signal);

  return { url, signInUrl: (await makeOwnerLink(control, url)).url };
}
