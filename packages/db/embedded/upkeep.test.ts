import { expect, onTestFinished, test } from 'vitest';
import { column } from '../scratch.fixture.ts';
import { startTestDatabase } from '../testing.fixture.ts';
import { prepareUpkeep } from './upkeep.ts';

const PLENTY = 10 ** 10;
const MINUTE = 60_000;

async function start() {
  const { url, session, stop } = await startTestDatabase({ migrated: false });
  onTestFinished(stop);
  const warnings = [];
  const upkeep = await prepareUpkeep({ session, folder: '/data', now: 0, warn: (text) => warnings.push(text) });
  await column(url, 'CREATE TABLE notes AS SELECT generate_series(1, 100) AS n');
  return { upkeep, warnings, ask: async (sql) => (await column(url, sql))[0] };
}

test('writes are checkpointed after five minutes or a burst, and analysed after thirty', async () => {
  const { upkeep, ask } = await start();
  const checkpoint = () => ask('SELECT checkpoint_lsn FROM pg_control_checkpoint()');
  const knownRows = () => ask("SELECT reltuples FROM pg_class WHERE relname = 'notes'");
  const first = await checkpoint();

  await upkeep({ now: 4 * MINUTE, freeBytes: PLENTY });
  expect(await checkpoint()).toBe(first);
  await upkeep({ now: 5 * MINUTE, freeBytes: PLENTY });
  expect(await checkpoint()).not.toBe(first);
  expect(await knownRows()).toBe(-1);
  await upkeep({ now: 30 * MINUTE, freeBytes: PLENTY });
  expect(await knownRows()).toBe(100);

  const latest = await checkpoint();
  await ask("CREATE TABLE burst AS SELECT repeat('x', 1000) FROM generate_series(1, 40000); SELECT");
  await upkeep({ now: 30 * MINUTE, freeBytes: PLENTY });
  expect(await checkpoint()).not.toBe(latest);
});

test('on a nearly full disk, writes are refused in words and reads go on, until there is room', async () => {
  const { upkeep, warnings, ask } = await start();
  await upkeep({ now: 1, freeBytes: 1000 });
  await upkeep({ now: 2, freeBytes: 1000 });
  await expect(ask('INSERT INTO notes VALUES (0)')).rejects.toThrow('The disk that holds /data is nearly full');
  expect(await ask('SELECT min(n) FROM notes')).toBe(1);

  await upkeep({ now: 3, freeBytes: PLENTY });
  expect(await ask('INSERT INTO notes VALUES (0) RETURNING n')).toBe(0);
  expect(warnings).toEqual([expect.stringContaining('nearly full'), expect.stringContaining('has room again')]);
});
