/** One BullMQ queue for each runner. A job carries nothing: it only wakes whichever server holds the runner's socket. */
import { minutes } from '@steward/core';
import type { Database } from '@steward/db';
import { createPostgresBackend, DEFAULT_SCHEMA, Queue, runMigrations, Worker, type WorkerOptions } from 'bullmq';
import { Redis } from 'ioredis';
import pg from 'pg';
import type { RedisPlace } from '../crossing/namespace.ts';
import { type Log, warnOnceAMinute } from '../faults.ts';

export type Queues = {
  /** Never waits and never fails: a wake that is lost only delays. Do not call it inside a transaction. */
  wake(runnerId: string): void;
  work(runnerId: string, reconcile: () => Promise<void>): { stop(): Promise<void> };
  close(): Promise<void>;
};

type Closable = {
  close(force?: boolean): Promise<void>;
  on(event: 'error', listener: (error: Error) => void): unknown;
};
type Producer = Closable & Pick<Queue, 'add'>;
type Backend = {
  queue(name: string): Producer;
  worker(name: string, processor: () => Promise<void>): Closable;
  close(): Promise<void>;
};

/** An idle worker should cost the embedded database nothing. */
const PATIENT = { drainDelay: 60, stalledInterval: minutes(10) } satisfies Partial<WorkerOptions>;
/** Each connected runner's worker keeps one for itself. */
const POOL_SIZE = 64;

async function onPostgres({ pool: { options } }: Database, onError: (error: Error) => void): Promise<Backend> {
  // pg lets the address's own `options` win over the pool's, so the search path has to go into the address.
  const [address, search] = (options.connectionString ?? '').split('?');
  const query = new URLSearchParams(search);
  query.set('options', `${query.get('options') ?? ''} -c search_path=${DEFAULT_SCHEMA}`.trim());
  const connection = new pg.Pool({ ...options, connectionString: `${address}?${query}`, max: POOL_SIZE });
  // Every queue and worker adds a listener to the pool.
  connection.setMaxListeners(0).on('error', onError);
  connection.on('connect', (client) => client.on('error', onError));
  const client = await connection.connect();
  await runMigrations(client).finally(() => client.release());
  return {
    queue: (name) => new Queue(name, { connection }, createPostgresBackend),
    worker: (name, processor) => new Worker(name, processor, { connection, ...PATIENT }, createPostgresBackend),
    close: () => connection.end(),
  };
}

function onRedis({ redisUrl, namespace }: RedisPlace, onError: (error: Error) => void): Backend {
  const prefix = `${namespace}:bull`;
  const connection = new Redis(redisUrl, { maxRetriesPerRequest: null }).on('error', onError);
  return {
    queue: (name) => new Queue(name, { connection, prefix }),
    worker: (name, processor) => new Worker(name, processor, { connection, prefix, ...PATIENT }),
    close: async () => connection.disconnect(),
  };
}

export async function openQueues(database: Database, redis: RedisPlace | undefined, log: Log): Promise<Queues> {
  const warn = warnOnceAMinute(log);
  const onError = (error: unknown): void =>
    warn('The queues cannot be reached, so commands may be a few seconds late', error);

  const backend = redis ? onRedis(redis, onError) : await onPostgres(database, onError);
  const producers = new Map<string, Producer>();
  const nameOf = (runnerId: string): string => `runner-${runnerId}`;

  function producerFor(runnerId: string): Producer {
    const known = producers.get(runnerId);
    if (known) return known;
    const producer = backend.queue(nameOf(runnerId));
    producer.on('error', onError);
    producers.set(runnerId, producer);
    return producer;
  }

  return {
    wake(runnerId): void {
      producerFor(runnerId).add('wake', {}, { removeOnComplete: true, removeOnFail: true }).catch(onError);
    },
    work(runnerId, reconcile): ReturnType<Queues['work']> {
      const worker = backend.worker(nameOf(runnerId), reconcile);
      worker.on('error', onError);
      return { stop: () => worker.close(true) };
    },
    async close(): Promise<void> {
      await Promise.all([...producers.values()].map((producer) => producer.close()));
      await backend.close();
    },
  };
}
