import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hours, seconds } from '@steward/core';
import { expect, onTestFinished, test, vi } from 'vitest';
import { printed, startRunHost } from './run.fixture.ts';

const sh = (script) => ['sh', '-c', script];

test('bytes and the exit code pass through, and none of them reaches Steward', async () => {
  const host = await startRunHost();
  const input = randomBytes(3_000_000);
  const script = 'cat; echo "private words" > /dev/stderr; exit 7';
  const { stdout, stderr, exitCode } = await host.job('copy', sh(script), { input, encoding: 'buffer' });
  expect(input.equals(stdout)).toBe(true);
  expect([Buffer.from(stderr).toString(), exitCode]).toEqual(['private words\n', 7]);
  expect(await host.ended('copy')).toMatchObject({ program: 'sh', agent: null, exitCode: 7, incidents: [] });
  expect(host.control.wire.join()).not.toContain('private');

  const mixed = await host.job('mixed', sh('for n in 1 2 3; do echo $n; echo -$n >&2; done'), { redirect: '2>&1' });
  expect(mixed.stdout).toBe('1\n-1\n2\n-2\n3\n-3\n');
});

test('a missing program and a folder outside every project each get one line', async () => {
  const host = await startRunHost();
  expect(await host.job('typo', ['no-such-program'])).toMatchObject({
    exitCode: 127,
    stderr: 'steward: "no-such-program" was not found. Check its name, and the PATH.\n',
  });
  expect(await host.job('lost', sh('echo ran'), { cwd: host.sandbox.root })).toMatchObject({
    exitCode: 1,
    stdout: '',
    stderr: expect.stringMatching(/^steward: No project holds .*--project.*\n$/),
  });
});

test('a reader that leaves ends the job, and what the job leaves running keeps its output', async () => {
  const host = await startRunHost();
  const endless = host.job('endless', ['yes'], { buffer: false });
  endless.stdout.once('data', () => endless.stdout.destroy());
  expect((await endless).exitCode).toBe(141);
  expect(await host.ended('endless')).toMatchObject({ signal: 'SIGPIPE', incidents: [] });

  const parent = host.job('parent', sh('(until [ -e go ]; do sleep 0.1; done; echo later) & echo now'));
  await expect.poll(() => parent.exitCode).toBe(0);
  writeFileSync(join(host.repository.path, 'go'), '');
  expect((await parent).stdout).toBe('now\nlater\n');
});

test('Ctrl-C arrives once and is no death; a signal for the wrapper is passed on and is one', async () => {
  const host = await startRunHost();
  const counts = `let count = 0; setInterval(() => {}, 1000);
    process.on('SIGINT', () => { count += 1; setTimeout(() => { console.log(count); process.exit(1); }, 500); });
    console.log('ready');`;
  const interrupted = host.job('interrupted', ['node', '-e', counts]);
  await printed(interrupted, 'ready');
  process.kill(-interrupted.pid, 'SIGINT');
  expect(await interrupted).toMatchObject({ exitCode: 1, stdout: 'ready\n1\n' });
  expect(await host.ended('interrupted')).toMatchObject({ signal: 'SIGINT', incidents: [] });

  const killed = host.job('killed', sh('echo ready; exec sleep 100'));
  await printed(killed, 'ready');
  process.kill(killed.pid, 'SIGTERM');
  expect((await killed).exitCode).toBe(143);
  expect(await host.ended('killed')).toMatchObject({
    signal: 'SIGTERM',
    incidents: [{ kind: 'session_ended', reason: 'died', status: 'escalated', actions: [] }],
  });
});

test('a restart tells a run that ended, one that goes on and one that vanished apart', async () => {
  const host = await startRunHost();
  const waitFor = (file) => sh(`echo ready; until [ -e ${file} ]; do sleep 0.1; done`);
  const [done, lasting, vanished] = ['done', 'lasting', 'vanished'].map((kind) => host.job(kind, waitFor(kind)));
  await Promise.all([done, lasting, vanished].map((wrapper) => printed(wrapper, 'ready')));
  await host.stop();
  process.kill(-vanished.pid, 'SIGKILL');
  writeFileSync(join(host.repository.path, 'done'), '');
  expect(await done).toMatchObject({
    exitCode: 0,
    stderr: expect.stringMatching(/^steward: Steward is not running.*\n$/),
  });

  await host.start();
  expect(await host.ended('done')).toMatchObject({ exitCode: 0, incidents: [] });
  expect(await host.ended('vanished')).toMatchObject({ exitCode: null, signal: null, incidents: [{ reason: 'died' }] });
  writeFileSync(join(host.repository.path, 'lasting'), '');
  expect(await host.ended('lasting')).toMatchObject({ exitCode: 0, incidents: [] });
});

test('a job is silent after a minute in which the host was awake, until it prints again', async () => {
  const realNow = Date.now;
  let aheadMs = -hours(3);
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => realNow() + aheadMs);
  onTestFinished(() => clock.mockRestore());
  const host = await startRunHost({ settings: { silenceMinutes: 1 } });
  await printed(host.job('still', sh('echo ready; until [ -e go ]; do sleep 0.1; done; echo on; sleep 100')), 'ready');

  aheadMs += hours(1);
  await host.job('meanwhile', ['sleep', '1.5']);
  expect(host.incidentsOf('still')).toEqual([]);

  function letTimePass() {
    aheadMs += seconds(5);
    return host.incidentsOf('still');
  }
  await expect.poll(letTimePass).toMatchObject([{ kind: 'silent', status: 'escalated', actions: [] }]);
  writeFileSync(join(host.repository.path, 'go'), '');
  await expect.poll(() => host.incidentsOf('still')).toMatchObject([{ status: 'resolved', resolution: 'moved' }]);
});
