import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { seedDatabase } from '../../../packages/db/testing.fixture.ts';
import { prepare } from '../../../scripts/prepare.js';
import { makeHost } from '../steward.fixture.ts';
import { mislaid, startLoad } from './load.fixture.ts';
import { makeSmallDisk } from './small-disk.fixture.ts';
import { apiAt, COMMAND, childrenOf } from './stage.fixture.ts';

const PATIENCE = { timeout: 75_000 };

beforeAll(() => prepare(['node', 'web']), 400_000);

test('the embedded database loses nothing on a full disk, and takes writes again once there is room', async ({
  skip,
}) => {
  const disk = makeSmallDisk();
  onTestFinished(disk.remove);
  skip(!disk.canFill, 'Neither a tmpfs nor prlimit can be had here.');
  await seedDatabase(disk.path);
  const host = await makeHost({ command: COMMAND, env: { STEWARD_HOME: disk.path } });
  onTestFinished(host.remove);
  const { url, pid } = await host.up();
  const api = apiAt(url, (await host.json('token', 'create')).token);
  const project = (await api.projects.add({ path: host.sandbox.makeRepository('shop').path })).id;

  const brief = () => Buffer.from(crypto.getRandomValues(new Uint8Array(20_000))).toString('hex');
  const load = startLoad((title) => api.tasks.create({ project, title, brief: brief(), draft: true }), 50);
  onTestFinished(load.stop);
  await expect.poll(() => load.acknowledged.length, PATIENCE).toBeGreaterThan(2);
  disk.fill(...(await childrenOf(pid)));
  await expect.poll(() => load.refused, PATIENCE).toBeGreaterThan(2);
  disk.free();
  const taken = load.acknowledged.length;
  await expect.poll(() => load.acknowledged.length, PATIENCE).toBeGreaterThan(taken + 2);

  await load.stop();
  const titles = (await api.tasks.list({})).map(({ title }) => title);
  expect(mislaid(load.acknowledged, titles)).toEqual([]);
  await expect.poll(async () => (await fetch(`${url}/healthz`)).status, PATIENCE).toBe(200);
}, 240_000);
