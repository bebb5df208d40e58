import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { column } from '../../../packages/db/scratch.fixture.ts';
import { prepare } from '../../../scripts/prepare.js';
import { makeHost, signIn } from '../steward.fixture.ts';
import { SECRET, startCluster } from './apart.fixture.ts';
import { sharedFrom } from './settings.ts';

const PUBLIC_URL = 'https://steward.example.com';

beforeAll(() => prepare(['node', 'web']), 300_000);

test('what is missing is named all at once, and a short secret is refused unquoted', () => {
  const all = { DATABASE_URL: 'postgresql://db/steward', REDIS_URL: 'redis://redis', STEWARD_SECRET: `${SECRET}\n` };
  expect(sharedFrom(all)).toEqual({ databaseUrl: all.DATABASE_URL, secret: SECRET });
  expect(() => sharedFrom({})).toThrow(/^DATABASE_URL, REDIS_URL and STEWARD_SECRET are not set\..*openssl rand/);
  expect(() => sharedFrom({}, '/data/secret')).toThrow('Set STEWARD_SECRET to what /data/secret holds.');
  expect(() => sharedFrom({ ...all, REDIS_URL: ' ' })).toThrow(/^REDIS_URL is not set\. Set REDIS_URL to redis:/);
  expect(() => sharedFrom({ ...all, STEWARD_SECRET: 'hunter2' })).toThrow(/^(?!.*hunter2).*shorter than 32/);
});

test('a server and a worker need no tmux or git, let the owner in, outlast their database and Redis, and stop', async () => {
  const host = await makeHost();
  onTestFinished(host.remove);
  const cluster = await startCluster(host, { STEWARD_PUBLIC_URL: PUBLIC_URL, PATH: host.sandbox.root });
  onTestFinished(cluster.remove);
  const both = await Promise.all([cluster.start('server'), cluster.start('worker')]);
  const [server] = both;
  const statuses = (path) => Promise.all(both.map(async ({ url }) => (await fetch(url + path)).status));
  expect([await statuses('/livez'), await statuses('/healthz')]).toEqual([
    [200, 200],
    [503, 404],
  ]);
  expect(await column(cluster.postgres.url, 'SELECT id FROM "Runner"')).toEqual([]);

  const [link, { token }] = await Promise.all([host.json('login'), host.json('token', 'create')]);
  expect(new URL(link.url).origin).toBe(PUBLIC_URL);
  const cookie = await signIn(link.url.replace(PUBLIC_URL, server.url));
  const me = async (headers) => (await fetch(`${server.url}/api/v1/me`, { headers })).json();
  expect(await me({ cookie })).toMatchObject({ isOwner: true });

  await Promise.all([cluster.postgres.stop(), cluster.redis.stop()]);
  expect(await statuses('/livez')).toEqual([503, 503]);
  expect((await me({ authorization: `Bearer ${token}` })).message).toMatch(/^Steward cannot reach its database/);
  await Promise.all([cluster.postgres.start(), cluster.redis.start()]);
  await expect.poll(() => statuses('/livez')).toEqual([200, 200]);
  expect(await me({ authorization: `Bearer ${token}` })).toMatchObject({ isOwner: true });
  await expect.poll(() => cluster.logged().filter(({ msg }) => msg === 'Redis can be reached again')).toHaveLength(2);

  await Promise.all([cluster.postgres.stop(), cluster.redis.stop()]);
  for (const outcome of await Promise.all(both.map(({ signal }) => signal('SIGTERM')))) {
    expect(outcome).toMatchObject({ exitCode: 0, stderr: '' });
    expect(outcome.stdout).not.toMatch(/did not stop in order|went unhandled/);
    for (const secret of [SECRET, token, new URL(link.url).search]) expect(outcome.stdout).not.toContain(secret);
  }
  expect(existsSync(join(host.sandbox.env.STEWARD_HOME, 'cli.json'))).toBe(false);
}, 180_000);
