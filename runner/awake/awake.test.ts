import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { minutes, seconds } from '@steward/core';
import { expect, onTestFinished, test } from 'vitest';
import { Awake } from './awake.ts';
import { isOnBattery } from './power.ts';

const WORKING = { id: 't1', rounds: [{ phase: 'working', slotId: null, ending: null }], loop: null };

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'steward-awake-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** The PATH holds only the stand-ins, which say how they were called and then do as `script` says. */
function laptop(platform, script = 'exec /bin/sleep 60') {
  const bin = scratch();
  const calls = join(bin, 'calls');
  for (const name of script ? ['caffeinate', 'systemd-inhibit'] : []) {
    const record = `(IFS='|'; echo "$$|${name}|$*") >>${calls}`;
    writeFileSync(join(bin, name), `#!/bin/sh\n${record}\n${script}\n`, { mode: 0o755 });
  }
  const host = { tasks: [WORKING], onBattery: false, settings: { laptop: true }, problems: [] };
  const parts = { env: { PATH: bin }, settings: host.settings, tasks: { all: () => host.tasks } };
  const machine = { platform, isOnBattery: async () => host.onBattery };
  const awake = new Awake({ ...parts, incidents: { live: () => null } }, (line) => host.problems.push(line), machine);
  onTestFinished(() => awake.stop());
  const called = () => (existsSync(calls) ? readFileSync(calls, 'utf8') : '').split('\n').slice(0, -1);
  async function holder(count) {
    await expect.poll(called).toHaveLength(count);
    const [pid, ...argv] = called().at(-1).split('|');
    return { argv, holds: () => isAlive(Number(pid)) };
  }
  return Object.assign(host, { awake, holder });
}

test('a laptop is held awake only on power and while rounds work, and is let go when the runner stops', async () => {
  const host = laptop('linux');
  const { awake } = host;
  await awake.step(0);
  await awake.step(seconds(1));
  const first = await host.holder(1);
  expect(first.argv.slice(0, 2)).toEqual(['systemd-inhibit', '--what=sleep']);

  host.onBattery = true;
  await awake.step(seconds(10));
  expect(first.holds()).toBe(false);
  host.onBattery = false;
  await awake.step(seconds(20));
  const second = await host.holder(2);

  host.tasks = [{ ...WORKING, rounds: [{ ...WORKING.rounds[0], phase: 'asking' }] }];
  await awake.step(seconds(79));
  expect(second.holds()).toBe(true);
  await awake.step(seconds(80));
  expect(second.holds()).toBe(false);

  host.tasks = [WORKING];
  await awake.step(seconds(90));
  const third = await host.holder(3);
  host.settings.laptop = false;
  await awake.step(seconds(91));
  expect(third.holds()).toBe(false);
  host.settings.laptop = true;
  await awake.step(seconds(92));
  const fourth = await host.holder(4);
  await awake.stop();
  expect([fourth.holds(), host.problems]).toEqual([false, []]);
});

test('what holds it awake watches the runner’s process, so that it ends with one that is killed', async () => {
  const [mac, linux] = [laptop('darwin'), laptop('linux')];
  await Promise.all([mac.awake.step(0), linux.awake.step(0)]);
  expect((await mac.holder(1)).argv).toEqual(['caffeinate', '-s', '-w', String(process.pid)]);

  const [shell, flag, script, pid] = (await linux.holder(1)).argv.slice(-4);
  expect(pid).toBe(String(process.pid));
  const runner = spawn('/bin/sleep', ['60']);
  const watcher = spawn(shell, [flag, script.replace('sleep 2', 'echo up; sleep 0.05'), String(runner.pid)]);
  await new Promise((resolve) => watcher.stdout.once('data', resolve));
  runner.kill('SIGKILL');
  await expect.poll(() => watcher.exitCode).toBe(0);
});

test.each([
  [null, 'since systemd-inhibit is not on the PATH.'],
  ['echo "Access denied" >&2; exit 1', 'since systemd-inhibit ended (Access denied).'],
])('a laptop that cannot be held awake says why', async (script, why) => {
  const { awake, problems } = laptop('linux', script);
  await awake.step(0);
  await expect.poll(() => problems).toEqual([expect.stringContaining(why)]);
  await awake.step(minutes(5));
  await awake.stop();
  expect(problems).toHaveLength(1);
});

test('only the machine’s own battery, running down, is battery power', async () => {
  const folder = scratch();
  function supply(name, files) {
    mkdirSync(join(folder, name), { recursive: true });
    for (const [file, text] of Object.entries(files)) writeFileSync(join(folder, name, file), `${text}\n`);
    return isOnBattery(folder);
  }
  expect(await isOnBattery(join(folder, 'none'))).toBe(false);
  expect(await supply('mouse', { status: 'Discharging', scope: 'Device' })).toBe(false);
  expect(await supply('BAT0', { status: 'Not charging' })).toBe(false);
  expect(await supply('BAT0', { status: 'Discharging' })).toBe(true);
});
