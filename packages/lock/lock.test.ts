import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../db/scratch.fixture.ts';
import { lockFolder } from './lock.ts';

test.each([
  ['short', 'db'],
  ['too long for a socket', 'é'.repeat(100)],
])('a folder whose path is %s has one owner at a time', async (_, name) => {
  const folder = join(scratchFolder(), name);
  mkdirSync(folder);
  const owners = (await Promise.all([1, 2, 3, 4].map(() => lockFolder(folder, 1500)))).filter(Boolean);
  expect(owners).toHaveLength(1);
  expect(await lockFolder(folder)).toBeNull();

  owners[0].release();
  const next = await lockFolder(folder);
  expect(next).not.toBeNull();
  next.release();
  expect(readdirSync(folder)).toEqual([]);
});
