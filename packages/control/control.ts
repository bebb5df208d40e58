import type { Vendor } from '@steward/core';
import type { Database, PrismaClient } from '@steward/db';
import { type Auth, createAuth } from './access/auth.ts';
import { openQueues, type Queues } from './commands/queues.ts';
import { openCrossing } from './crossing/crossing.ts';
import { namespaceOf } from './crossing/namespace.ts';
import type { Demo } from './demo/index.ts';
import { describeFault, type Log } from './faults.ts';
import { type Intake, openIntake } from './link/intake.ts';
import { Links } from './link/links.ts';
import { announceConnections } from './link/runners.ts';
import { type Changes, listenForChanges } from './live/changes.ts';
import { paceSpend, type SpendPace } from './spend/pace.ts';

export type ControlOptions = {
  /** Migrated already. It stays the caller's to close, after `control.close()`. */
  database: Database;
  /** Without it, the queues live in the database, and no other process can reach this one's runners. */
  redisUrl?: string;
  /** At least 32 random characters, the same at every start. It signs cookies, seals stored secrets and yields the host's two tokens. */
  secret: string;
  /** Where people reach Steward, for the links in messages. Without it, the server's own address. */
  publicUrl?: string;
  /** The Bot API's address. */
  telegramApi?: string;
  /** The addresses of the vendors' admin APIs. */
  billingApis?: Control['billingApis'];
  demo?: Demo;
  /** Push services beyond the browsers' own: each a host name, or a whole origin. */
  pushHosts?: string[];
  /** How often this process tells the others that it is there. */
  beatMs?: number;
  /** What a person types to start this process, without its address. */
  command?: string;
  log: Log;
};

/** What every feature works with. */
export type Control = {
  prisma: PrismaClient;
  secret: string;
  /** What links start with, with no slash at the end. Unless it was given, empty until a server listens. */
  origin: string;
  publicUrl: string | undefined;
  /** Where this process's server is bound, once it is. */
  listening: { host: string; port: number };
  command: string;
  /** The SHA-256 of the runner's archive that it serves. */
  runnerArchive: string | null;
  telegramApi: string | undefined;
  billingApis: Partial<Record<Vendor, string>>;
  demo: Demo | undefined;
  pushHosts: string[];
  log: Log;
  auth: Auth;
  queues: Queues;
  changes: Changes;
  links: Links;
  intake: Intake;
  spendPace: SpendPace;
  /** Call it after the server and the worker have stopped. */
  close(): Promise<void>;
};

export async function openControl(options: ControlOptions): Promise<Control> {
  const { database, redisUrl, secret, publicUrl, telegramApi, log } = options;
  const { prisma } = database;
  const redis = redisUrl ? { redisUrl, namespace: await namespaceOf(database) } : undefined;
  const queues = await openQueues(database, redis, log);
  const changes = await listenForChanges(database, log).catch(async (error: unknown) => {
    await queues.close();
    throw error;
  });
  const links = new Links();
  const control: Control = {
    prisma,
    secret,
    origin: publicUrl ?? '',
    publicUrl,
    listening: { host: '', port: 0 },
    command: options.command ?? 'steward up',
    runnerArchive: null,
    telegramApi,
    billingApis: options.billingApis ?? {},
    demo: options.demo,
    pushHosts: options.pushHosts ?? [],
    log,
    auth: createAuth(prisma, secret),
    queues,
    changes,
    links,
    intake: openIntake(prisma),
    spendPace: paceSpend({ prisma, links, log }),
    async close(): Promise<void> {
      await Promise.all([changes.close(), queues.close(), links.crossing?.close(), control.spendPace.close()]);
    },
  };
  if (!redis) return control;

  function onDrift(runnerIds: string[]): void {
    announceConnections(control, runnerIds).catch((error: unknown) =>
      log.debug(describeFault(error), 'Browsers were not told of a runner on another server'),
    );
  }
  const { beatMs } = options;
  links.crossing = openCrossing({ ...redis, secret, log, beatMs, held: links.held, site: control, onDrift });
  await links.crossing.joined;
  return control;
}
