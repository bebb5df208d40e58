import type { Vendor } from '@steward/core';
import type { Database, PrismaClient } from '@steward/db';
import { type Auth, createAuth } from './access/auth.ts';
import { openQueues, type Queues } from './commands/queues.ts';
import type { Demo } from './demo/index.ts';
import type { Log } from './faults.ts';
import type { Link } from './link/link.ts';
import { type Changes, listenForChanges } from './live/changes.ts';

export type ControlOptions = {
  /** Migrated already. It stays the caller's to close, after `control.close()`. */
  database: Database;
  /** Without it, the queues live in the database. */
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
  log: Log;
};

/** What every feature works with. */
export type Control = {
  prisma: PrismaClient;
  secret: string;
  /** What links start with, with no slash at the end. Empty until the server listens, unless it was given. */
  origin: string;
  publicUrl: string | undefined;
  telegramApi: string | undefined;
  billingApis: Partial<Record<Vendor, string>>;
  demo: Demo | undefined;
  pushHosts: string[];
  log: Log;
  auth: Auth;
  queues: Queues;
  changes: Changes;
  /** The runners whose sockets this process holds, by id. */
  links: Map<string, Link>;
  /** Call it after the server and the worker have stopped. */
  close(): Promise<void>;
};

export async function openControl(options: ControlOptions): Promise<Control> {
  const { database, redisUrl, secret, publicUrl, telegramApi, log } = options;
  const { prisma } = database;
  const queues = await openQueues(database, redisUrl, log);
  const changes = await listenForChanges(database, log).catch(async (error: unknown) => {
    await queues.close();
    throw error;
  });
  return {
    prisma,
    secret,
    origin: publicUrl ?? '',
    publicUrl,
    telegramApi,
    billingApis: options.billingApis ?? {},
    demo: options.demo,
    pushHosts: options.pushHosts ?? [],
    log,
    auth: createAuth(prisma, secret),
    queues,
    changes,
    links: new Map(),
    async close(): Promise<void> {
      await Promise.all([changes.close(), queues.close()]);
    },
  };
}
