import { existsSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { statusOf } from '@steward/core';
import { finish } from '@steward/testkit';
import { expect, test } from 'vitest';
import { parseConfig } from '../checkouts/config.ts';
import { startHost } from '../runner.fixture.ts';

async function probing(probesIn) {
  const host = await startHost();
  const configure = (probes) => host.configure({ execution: 'same-user' }, { probes });
  configure(probesIn(host.sandbox.root));
  const { incidents, tasks } = host.control;
  return {
    ...{ ...host, configure, probe: host.duty, runNow: host.wish },
    incident: (name) => [...incidents.values()].findLast(({ dutyId }) => dutyId === host.duty(name)?.id),
    repairs: () => [...tasks.values()],
  };
}

test('a failing probe is repaired twice across a restart, then proposes, and recovery withdraws the proposal', async () => {
  const script = 'echo "database refused"; test -e "$0"';
  const host = await probing((root) => [
    { name: 'site', argv: ['sh', '-c', script, join(root, 'well')], every: '1s', cooldown: '1s' },
  ]);
  host.model.conversation('Repair probe site').script(finish('Found nothing.'));
  await expect.poll(() => host.repairs().length).toBe(1);
  const [first] = host.repairs();
  expect(first).toMatchObject({ title: 'Repair probe site', origin: { kind: 'probe', name: 'site' } });
  expect(host.probe('site').failing.count).toBeGreaterThanOrEqual(3);
  expect(readFileSync(/is in (\S+)\. /.exec(first.brief)[1], 'utf8')).toContain('database refused');
  await expect.poll(() => host.incident('site')).toMatchObject({ kind: 'probe', status: 'open' });

  await expect.poll(() => host.repairs()[0].rounds[0]?.phase).toBe('ended');
  host.model.conversation('Earlier repairs did not mend it').script(finish('Found nothing again.'));
  await host.stop();
  await host.start();
  await expect.poll(() => host.repairs().map(statusOf)).toEqual(['cancelled', 'cancelled', 'proposed']);
  expect(host.incident('site')).toMatchObject({ status: 'escalated', reason: 'repair_failed' });
  expect(host.control.wire.join()).not.toContain('database refused');

  writeFileSync(join(host.sandbox.root, 'well'), '');
  await expect.poll(() => host.incident('site').resolution).toBe('recovered');
  expect(host.repairs()[2].closed).toMatchObject({
    as: 'cancelled',
    note: 'Withdrawn, because the probe has recovered',
  });
  expect(host.control.incidents.size).toBe(1);
});

test('a file probe that only monitors tells a person, stops for Pause, and leaves with its lines', async () => {
  const host = await probing((root) => [{ name: 'backup', file: join(root, 'dump'), maxAge: '1h', monitorOnly: true }]);
  const dump = join(host.sandbox.root, 'dump');
  const failure = () => host.probe('backup')?.last?.failure;
  await expect.poll(failure).toBe('the file is missing');
  writeFileSync(dump, '');
  utimesSync(dump, 0, 0);
  for (const count of [2, 3]) {
    expect(host.incident('backup')).toBeUndefined();
    expect(await host.runNow('backup')).toEqual({ ask: 'duty', line: 'Checking backup now.' });
    await expect.poll(() => host.probe('backup').failing.count).toBe(count);
  }
  expect(failure()).toBe('the file is more than 1 h old');
  await expect.poll(() => host.incident('backup')).toMatchObject({ status: 'escalated', reason: 'probe_failing' });
  expect(host.repairs()).toEqual([]);

  host.control.set({ paused: true });
  expect((await host.runNow('backup')).reason).toContain('paused');
  rmSync(dump);
  host.configure([{ name: 'touch', argv: ['sh', '-c', ': > "$0"', dump], monitorOnly: true }]);
  await expect.poll(() => [...host.control.duties.values()].map(({ name }) => name)).toEqual(['touch']);
  expect([...host.control.incidents.values()].map(({ resolution }) => resolution)).toEqual(['unconfigured']);
  expect([host.probe('touch').last, existsSync(dump)]).toEqual([null, false]);
  host.control.set({ paused: false });
  await expect.poll(() => host.probe('touch').last).toMatchObject({ failure: null });
});

test.each([
  ['{ name: a }', 'needs either argv'],
  ['{ name: a, argv: [ls], file: b, maxAge: 1h }', 'needs either argv'],
  ['{ name: a, argv: [ls], every: 5 }', 'with its unit, such as 90s'],
  ['{ name: a, argv: [ls], evry: 5m }', 'evry'],
  ['{ name: a, argv: [ls] }, { name: a, argv: [ls] }', 'repeats "a"'],
])('runner.yaml refuses the probe %s', (probes, words) => {
  const source = `version: 1\nexecution: same-user\ncheckouts:\n  - { project: a, path: /a, baseBranch: main, probes: [${probes}] }`;
  expect(() => parseConfig('runner.yaml', Buffer.from(source))).toThrow(words);
});

test('a probe may repair only once somebody has said whose authority agents have', () => {
  const read = (more) => () =>
    parseConfig(
      'runner.yaml',
      Buffer.from(
        `version: 1\ncheckouts:\n  - { project: a, path: /a, baseBranch: main, probes: [{ name: a, argv: [ls]${more} }] }`,
      ),
    );
  expect(read('')).toThrow(/line 3: .*execution: same-user/);
  expect(read(', monitorOnly: true')).not.toThrow();
});
