import type { Database, PrismaClient } from '@steward/db';
import { type Auth, createAuth } from './access/auth.ts';
import { openQueues, type Queues } from './commands/queues.ts';
import type { Log } from './faults.ts';
import type { Link } from './link/link.ts';
import { type Changes, listenForChanges } from './live/changes.ts';

export type ControlOptions = {
  /** Migrated already. It stays the caller's to close, after `control.close()`. */
  database: Database;
  /** Without it, the queues live in the database. */
  redisUrl?: string;
  /** At least 32 random characters, the same at every start. It signs cookies and yields the host's two tokens. */
  secret: string;
  log: Log;
};

/** What every feature works with. */
export type Control = {
  prisma: PrismaClient;
  secret: string;
  log: Log;
  auth: Auth;
  queues: Queues;
  changes: Changes;
  /** The runners whose sockets this process holds, by id. */
  links: Map<string, Link>;
  /** Call it after the server and the worker have stopped. */
  close(): Promise<void>;
};

export async function openControl({ database, redisUrl, secret, log }: ControlOptions): Promise<Control> {
  const { prisma } = database;
  const queues = await openQueues(database, redisUrl, log);
  const changes = await listenForChanges(database, log).catch(async (error: unknown) => {
    await queues.close();
    throw error;
  });
  return {
    prisma,
    secret,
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
