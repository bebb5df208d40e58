/**
 * Carries letters between processes by Redis pub/sub, which stores nothing. They are sealed, so that Redis and whoever
 * shares it can neither read a terminal nor write to one. While the wire is whole, letters arrive in order and without
 * gaps. None waits for it to mend, and none is sent twice: a key that comes late is worse than one that is lost.
 */
import { seconds } from '@steward/core';
import { decodeJson, encodeJson } from '@steward/protocol';
import { Redis, type RedisOptions } from 'ioredis';
import { seal, unseal } from '../access/sealed.ts';
import { deriveSecret } from '../access/secrets.ts';
import { type Log, warnOnceAMinute } from '../faults.ts';
import { newId } from '../ids.ts';
import { CROSSING_VERSION, envelope, type Letter } from './messages.ts';
import type { RedisPlace } from './namespace.ts';
import { atMost } from './patience.ts';

/** By default Redis drops a subscriber that is 32 MB behind. */
const LETTER_BYTES = 24 * 1024 * 1024;
/** What goes to everyone comes back to us, at every beat. Without that, what does arrive has been held up somewhere. */
const ECHO_MS = seconds(5);
const FAREWELL_MS = seconds(1);

const NEVER_LATE = {
  enableOfflineQueue: false,
  autoResendUnfulfilledCommands: false,
  autoResubscribe: false,
  maxRetriesPerRequest: 0,
  connectTimeout: seconds(5),
  disconnectTimeout: 100,
  retryStrategy: (attempts) => Math.min(100 * attempts, seconds(1)),
} satisfies RedisOptions;

export type WireOptions = RedisPlace & { secret: string; log: Log };

type Listener = { hear(from: string, letter: Letter): void; whole(): void; broken(): void };

/** To one process, or with null to all. Resolves with how many it reached. */
export type Post = (peer: string | null, letter: Letter) => Promise<number>;

export type Wire = {
  post: Post;
  /** Dials again if the connections look open and carry nothing. */
  check(): void;
  close(farewell: Letter): Promise<void>;
};

export function openWire({ redisUrl, namespace, secret, log }: WireOptions, listener: Listener): Wire {
  const self = newId();
  const key = deriveSecret(secret, namespace);
  const channelOf = (peer: string | null): string => `${namespace}:to:${peer ?? 'everyone'}`;
  const connections = [new Redis(redisUrl, NEVER_LATE), new Redis(redisUrl, NEVER_LATE)] as const;
  const [publisher, subscriber] = connections;
  const warn = warnOnceAMinute(log);
  let isWhole = false;
  let isClosed = false;
  let echoedAt = performance.now();

  const away = (error: unknown): void =>
    warn('Redis cannot be reached, so runners on other servers cannot be either', error);

  function read(sealed: string): { from: string; letter: Letter } | null {
    const json = unseal(key, sealed);
    try {
      if (json !== null) return decodeJson(envelope, json);
      warn('Another server or worker on this database has a different STEWARD_SECRET');
    } catch {
      warn('Another server or worker was not understood. Run the same Steward everywhere');
    }
    return null;
  }

  function hear(_channel: string, sealed: string): void {
    check();
    const heard = isWhole ? read(sealed) : null;
    if (heard?.from === self) echoedAt = performance.now();
    else if (heard) listener.hear(heard.from, heard.letter);
  }

  const areReady = (): boolean => connections.every(({ status }) => status === 'ready');

  async function mend(): Promise<void> {
    if (!areReady()) return;
    await subscriber.subscribe(channelOf(null), channelOf(self));
    if (isWhole || isClosed || !areReady()) return;
    isWhole = true;
    echoedAt = performance.now();
    listener.whole();
  }

  function tear(): void {
    if (!isWhole) return;
    isWhole = false;
    listener.broken();
  }

  function redial(): void {
    tear();
    for (const connection of connections) connection.stream?.destroy();
  }

  function check(): void {
    if (performance.now() - echoedAt < ECHO_MS) return;
    echoedAt = performance.now();
    if (isWhole)
      warn('Redis or this process stood still for 5 seconds, so what was crossing between servers is dropped');
    redial();
  }

  const post: Post = async (peer, letter) => {
    if (!isWhole) return 0;
    const sealed = seal(key, encodeJson(envelope, { version: CROSSING_VERSION, from: self, letter }));
    if (sealed.length > LETTER_BYTES) return 0;
    return publisher.publish(channelOf(peer), sealed).catch((error: unknown) => {
      if (isWhole) away(error);
      // It would leave a gap. What goes to everyone is said again at the next beat.
      if (isWhole && peer) redial();
      return 0;
    });
  };

  subscriber.on('message', hear);
  for (const connection of connections) {
    connection.on('error', away).on('close', tear);
    connection.on('ready', () => mend().catch(away));
  }

  return {
    post,
    check,
    async close(farewell): Promise<void> {
      isClosed = true;
      await atMost(FAREWELL_MS, post(null, farewell));
      tear();
      for (const connection of connections) connection.disconnect();
    },
  };
}
