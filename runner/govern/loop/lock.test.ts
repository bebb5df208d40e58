import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Locked, whileLocked } from './lock.ts';

test('contenders never hold it together, and a claim whose pid has gone to another process holds nothing', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'steward-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, 'lock'));
  writeFileSync(join(folder, 'lock', `${process.pid}_1_stale`), '');

  let [owners, release] = [0, () => {}];
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const turnedAway = [];
  const hold = () => {
    owners++;
    return released;
  };
  const contenders = [1, 2, 3].map(() => whileLocked(folder, {}, hold).catch((error) => turnedAway.push(error)));
  await expect.poll(() => owners + turnedAway.length).toBe(3);
  expect([owners, turnedAway]).toEqual([1, [expect.any(Locked), expect.any(Locked)]]);
  release();
  await Promise.all(contenders);
  expect(readdirSync(join(folder, 'lock'))).toEqual([]);
});
