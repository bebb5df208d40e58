import { spawnSync } from 'node:child_process';
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../packages/db/scratch.fixture.ts';
import { refresh, sourceDigest } from './staleness.js';

test('a digest follows what source files hold and are named, and not their tests', () => {
  const root = scratchFolder();
  const after = (change) => {
    change();
    return sourceDigest(root, ['.']);
  };
  const first = after(() => writeFileSync(join(root, 'a.ts'), '1'));
  expect(after(() => writeFileSync(join(root, 'a.test.ts'), '1'))).toBe(first);
  expect(after(() => writeFileSync(join(root, 'a.ts'), '2'))).not.toBe(first);
  expect(after(() => writeFileSync(join(root, 'a.ts'), '1'))).toBe(first);
  expect(after(() => renameSync(join(root, 'a.ts'), join(root, 'b.ts')))).not.toBe(first);
});

test('a job runs once for a digest, again after a failure, and past the claim of a process that died', async () => {
  const root = scratchFolder();
  mkdirSync(join(root, '.cache/claims/job'), { recursive: true });
  writeFileSync(join(root, '.cache/claims/job', String(spawnSync('true').pid)), '');
  const made = [];
  const job = (digest) => ({ root, name: 'job', stamp: 'stamp', digest });
  const make = (digest) => refresh(job(digest), async () => made.push(digest));

  await make('one');
  await make('one');
  await expect(refresh(job('two'), () => Promise.reject(new Error('half made')))).rejects.toThrow('half made');
  await make('one');
  expect(made).toEqual(['one', 'one']);
});
