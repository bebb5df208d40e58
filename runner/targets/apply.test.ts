import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { apply, awaitApply } from './apply.ts';

const env = { PATH: '/usr/bin:/bin' };
const { signal } = new AbortController();

/** An apply as the next runner finds it, which does `ending` once it is let go. */
async function running(ending) {
  const folder = mkdtempSync(join(tmpdir(), 'steward-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const hold = join(folder, 'hold');
  const driver = ['sh', '-c', `: >"$0"; while [ -e "$0" ]; do sleep 0.02; done; ${ending}`, hold];
  const one = { logFile: join(folder, 'log'), at: Date.now(), timeoutMs: 60_000 };
  const over = apply({ config: { driver }, request: {}, env }, one);
  await expect.poll(() => existsSync(hold), { interval: 10 }).toBe(true);
  return { one, over, letGo: () => rmSync(hold) };
}

test.each([
  ['true', null],
  ['echo "disk on fire"; exit 3', { detail: expect.stringContaining('exited with 3'), output: 'disk on fire' }],
  ['kill -9 $$', 'lost'],
  ['kill -9 $PPID', 'lost'],
])('the next runner waits for an apply that ends with `%s`', async (ending, result) => {
  const { one, letGo } = await running(ending);
  const waited = awaitApply(one, env, signal);
  expect(await awaitApply({ ...one, at: one.at + 1 }, env, signal)).toBe('lost');
  letGo();
  expect(await waited).toEqual(result);
});

test('it ends one that has run out of time, and no other process that has its number', async () => {
  const [late, other] = [await running('true'), await running('true')];
  const { detail } = await awaitApply({ ...late.one, timeoutMs: 0 }, env, signal);
  expect([detail, (await late.over).detail]).toEqual([
    expect.stringContaining('did not end within'),
    expect.stringContaining('was killed'),
  ]);
  writeFileSync(`${late.one.logFile}.receipt`, readFileSync(`${other.one.logFile}.receipt`));
  expect(await awaitApply({ ...late.one, at: other.one.at, timeoutMs: 0 }, env, signal)).toBe('lost');
  other.letGo();
  expect(await other.over).toBe(null);
});
