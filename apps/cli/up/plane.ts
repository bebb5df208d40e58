/** The parts of the control plane, each started the same way for `up`, `server` and `worker`. */
import { fileURLToPath } from 'node:url';
import { type Control, type ControlOptions, openControl } from '@steward/control';
import { type Database, migrate, openDatabase } from '@steward/db';
import { startServer } from '@steward/server';
import { startWorker } from '@steward/worker';
import type { Logger } from 'pino';
import { stewardHome } from '../home.ts';
import type { Lifetime } from '../lifetime.ts';
import { shelfIn } from './stored.ts';

export type Address = { host: string; port: number };
export type Process = { env: NodeJS.ProcessEnv; log: Logger; lifetime: Lifetime };

/** This code runs from dist/. */
const inPackage = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

export const migrationsFolder = inPackage('prisma/migrations');

export async function joinDatabase({ env, log, lifetime }: Process, url: string): Promise<Database> {
  const { applied, backup } = await migrate(url, migrationsFolder, shelfIn(stewardHome(), env));
  if (applied.length > 0) log.info({ applied, backup }, 'Migrated the database');
  const database = await openDatabase(url);
  lifetime.add('the database client', database.close);
  return database;
}

export async function addControl({ log, lifetime }: Process, options: Omit<ControlOptions, 'log'>): Promise<Control> {
  const control = await openControl({ ...options, log });
  lifetime.add('the queues', () => control.close());
  return control;
}

/** Returns where this machine reaches it. */
export async function addServer({ env, log, lifetime }: Process, control: Control, at: Address): Promise<string> {
  const devPort = Number(env.STEWARD_DEV_PORT) || undefined;
  const { host, port } = at;
  const folders = { webDir: inPackage('apps/web'), downloadsDir: inPackage('dist/downloads') };
  const server = await startServer({ control, host, port, ...folders, devPort, log });
  lifetime.add('the server', () => server.stop());
  return server.url;
}

export function addWorker({ log, lifetime }: Process, control: Control): void {
  const worker = startWorker({ control, log });
  lifetime.add('the worker', () => worker.stop());
}
