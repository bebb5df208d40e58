/** What can stop a start is looked at first, before the seconds that the database takes. */
import { once } from 'node:events';
import { createServer } from 'node:net';
import { seconds } from '@steward/core';
import type { FolderLock } from '@steward/lock';
import { missingPrograms } from '@steward/runner';
import { Redis } from 'ioredis';
import { readAccess } from '../home.ts';
import { lockHome } from '../home-lock.ts';
import { codeOf, Problem } from '../problem.ts';
import { mustInstall } from '../programs.ts';

/** Returns a warning when Steward can start but cannot run a card yet. */
export async function checkPrograms(env: NodeJS.ProcessEnv): Promise<string | null> {
  const missing = await missingPrograms(env);
  const vital = missing.filter((name) => name !== 'claude');
  if (vital.length > 0) throw mustInstall(vital);
  if (!missing.includes('claude')) return null;
  return 'Cannot find claude or codex on the PATH, so cards will wait. Install one: npm install -g @anthropic-ai/claude-code';
}

export async function claimHome(home: string): Promise<FolderLock> {
  const lock = await lockHome(home);
  if (lock) return lock;
  const url = readAccess(home)?.url;
  throw new Problem(
    `Steward is already running on ${home}${url ? `, at ${url}` : ''}. Sign in with \`steward login\`, or set another STEWARD_HOME.`,
  );
}

export async function checkAddress(host: string, port: number): Promise<void> {
  // Node would take an empty address to mean every one.
  if (host.trim() === '') throw new Problem('--host is empty. Give an address, such as 127.0.0.1.');
  const probe = createServer((socket) => socket.destroy());
  try {
    await once(probe.listen(port, host), 'listening');
  } catch (error) {
    const code = codeOf(error);
    if (code === 'EADDRINUSE')
      throw new Problem(`Port ${port} is in use. Stop what is using it, or choose another with --port.`);
    if (code === 'EACCES')
      throw new Problem(`This user may not listen on port ${port}. Choose one above 1023 with --port.`);
    throw new Problem(`Cannot listen on ${host} (${code}). Give --host one of this machine’s addresses.`);
  }
  await once(probe.close(), 'close');
}

/** Once Steward runs, a Redis that is away only delays commands, so a mistyped address would never show. */
export async function checkRedis(url: string | undefined): Promise<void> {
  if (!url) return;
  if (!/^rediss?:\/\//.test(url) || !URL.canParse(url)) {
    throw new Problem('REDIS_URL is not a Redis address. Write it as redis://HOST:PORT.');
  }
  const redis = new Redis(url, { retryStrategy: () => null, commandTimeout: seconds(10) });
  let cause: Error | undefined;
  redis.on('error', (error) => {
    cause ??= error;
  });
  try {
    await redis.ping();
  } catch (error) {
    const { message } = cause ?? (error as Error);
    throw new Problem(`Cannot connect to Redis (${message || codeOf(cause)}). Check that it runs, and REDIS_URL.`);
  } finally {
    redis.disconnect();
  }
}
