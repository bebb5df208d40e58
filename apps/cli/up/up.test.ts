import { chmodSync, existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { column, isAlive } from '../../../packages/db/scratch.fixture.ts';
import { seedDatabase } from '../../../packages/db/testing.fixture.ts';
import { prepare } from '../../../scripts/prepare.js';
import { holdPort, makeHost } from '../steward.fixture.ts';
import { startPostgres, startRedis } from './servers.fixture.ts';

beforeAll(() => prepare(['node', 'web']), 300_000);

async function newHost(options = {}) {
  const host = await makeHost(options);
  onTestFinished(host.remove, 60_000);
  const home = host.sandbox.env.STEWARD_HOME;
  const log = () => readFileSync(join(home, 'logs/steward.log'), 'utf8');
  /** Leaves only the sandbox's own links on the PATH, less those named. */
  function pathWithout(...names) {
    const PATH = join(host.sandbox.root, 'bin');
    for (const name of names) rmSync(join(PATH, name));
    return { env: { PATH } };
  }
  return { ...host, home, log, pathWithout };
}

const oneLine = (text) => ({
  exitCode: 1,
  stdout: '',
  stderr: expect.stringMatching(new RegExp(`^steward: .*${text}.*$`)),
});

async function addRunningTask(host) {
  await host.json('project', 'add', host.sandbox.makeRepository('shop').path);
  const task = await host.json('task', 'add', '--project', 'shop', '--title', 'Fix login');
  await expect.poll(() => host.json('task', 'attach', task.id)).toContain('attach-session');
  return task;
}

test('a busy port gets one line, before any database is made', async () => {
  const host = await newHost();
  const { port, close } = await holdPort();
  onTestFinished(close);
  expect(await host.run(['up', '--port', String(port)])).toMatchObject(oneLine(`Port ${port} is in use`));
  expect(existsSync(join(host.home, 'database'))).toBe(false);
});

test('a home that is shared, or is a file, gets one line and is left as it is', async () => {
  const host = await newHost();
  chmodSync(host.home, 0o1777);
  expect(await host.run(['up', '--port', '0'])).toMatchObject(oneLine('is shared by all users'));
  expect(statSync(host.home).mode & 0o7777).toBe(0o1777);
  const STEWARD_HOME = join(host.sandbox.env.HOME, '.gitconfig');
  expect(await host.run(['up', '--port', '0'], { env: { STEWARD_HOME } })).toMatchObject(
    oneLine('Cannot keep state in'),
  );
});

test.each(['tmux', 'git'])('a missing %s gets one line', async (name) => {
  const host = await newHost();
  expect(await host.run(['up', '--port', '0'], host.pathWithout(name))).toMatchObject(oneLine(`Cannot find ${name} `));
});

test('having no agent CLI gets one line, and Steward carries on; a second one on its home is refused', async () => {
  const host = await newHost();
  await seedDatabase(host.home);
  const { url, signal } = await host.up(host.pathWithout('claude', 'codex'));
  const second = await host.run(['up', '--port', '0']);
  expect(second).toMatchObject(oneLine(`already running on ${host.home}, at ${url}`));
  expect((await fetch(`${url}/healthz`)).status).toBe(200);
  expect(await host.json('project', 'list')).toEqual([]);

  const { stderr, exitCode } = await signal('SIGHUP');
  expect(stderr.match(/.*claude.*/g)).toEqual([expect.stringContaining('Cannot find claude')]);
  expect(exitCode).toBe(0);
});

test('Ctrl-C and kill -9 both leave the agent running, and the next start picks it up', async () => {
  const host = await newHost();
  await seedDatabase(host.home);
  const first = await host.up();
  const { id } = await addRunningTask(host);
  const [tmux, ...attach] = await host.json('task', 'attach', id);
  const args = [
    ...attach.slice(0, attach.indexOf('attach-session')),
    'list-panes',
    '-a',
    '-F',
    '#{pane_pid} #{pane_dead}',
  ];
  const panes = async () => (await execa(tmux, args, { env: host.sandbox.env, extendEnv: false })).stdout;
  const before = await panes();
  expect(before).toMatch(/^\d+ 0$/m);
  expect([host.home, join(host.home, 'cli.json')].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);

  const { exitCode, stderr } = await first.signal('SIGINT');
  expect({ exitCode, last: stderr.split('\n').at(-1) }).toEqual({
    exitCode: 0,
    last: expect.stringContaining('agents keep running'),
  });
  expect(isAlive(Number(/"databasePid":(\d+)/.exec(host.log())[1]))).toBe(false);
  expect(host.log()).not.toMatch(/"level":[56]0/);
  expect(host.log()).not.toContain(new URL(first.signInUrl).searchParams.get('token'));

  await (await host.up()).signal('SIGKILL');
  await host.up();
  expect(await panes()).toBe(before);
  await host.json('task', 'stop', id);
  await expect.poll(() => host.json('task', 'show', id)).toMatchObject({ rounds: [{ outcome: 'stopped' }] });
}, 180_000);

test('Ctrl-C during the start stops what has been started', async () => {
  const host = await newHost();
  const child = host.run(['up', '--port', '0']);
  await expect.poll(() => existsSync(join(host.home, 'database'))).toBe(true);
  child.kill('SIGINT');
  expect(await child).toMatchObject({ exitCode: 0, stdout: '' });
  expect(isAlive(Number(/"databasePid":(\d+)/.exec(host.log())[1]))).toBe(false);
});

test('it runs on PostgreSQL and Redis, with times in UTC whatever the server’s zone', async () => {
  const [DATABASE_URL, redis] = [await startPostgres(), await startRedis()];
  const host = await newHost({ env: { DATABASE_URL, REDIS_URL: redis.url } });
  const { signal } = await host.up();
  const { createdAt } = await addRunningTask(host);
  expect(Math.abs(Date.now() - Date.parse(createdAt))).toBeLessThan(3_600_000);
  expect(await column(DATABASE_URL, 'SELECT title FROM "Card"')).toEqual(['Fix login']);
  expect(await redis.ask('keys', '*')).toContain('bull');
  expect(existsSync(join(host.home, 'database'))).toBe(false);
  expect((await signal('SIGTERM')).exitCode).toBe(0);

  writeFileSync(join(host.home, 'runner.yaml'), 'version: [');
  const lastLine = async (env) => (await host.run(['up', '--port', '0'], { env })).stderr.split('\n').at(-1);
  expect(await lastLine({})).toMatch(/^steward: .*runner\.yaml/);

  const { port, close } = await holdPort();
  await close();
  expect(await lastLine({ DATABASE_URL: `postgresql://me:hunter2@127.0.0.1:${port}/x` })).toMatch(
    /^steward: Cannot connect to the database \(connect ECONNREFUSED [\d.:]+\)/,
  );
  expect(await lastLine({ REDIS_URL: `redis://127.0.0.1:${port}` })).toMatch(/^steward: .*Redis/i);
}, 180_000);
