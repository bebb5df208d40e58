import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import which from 'which';
import { holdPort, makeHost, signIn } from '../steward.fixture.ts';
import { leftoversIn } from './leftovers.fixture.ts';
import { furnish, makeRoot } from './stage.ts';
import { strike, sweep } from './strike.ts';

const DEMO = ['demo', '--no-open', '--json'];

/** A machine with these programs, and no agent CLI. */
async function machineWith(...programs) {
  const host = await makeHost();
  onTestFinished(host.remove);
  const { env, root } = host.sandbox;
  const bare = join(root, 'bare');
  mkdirSync(bare);
  for (const name of programs) symlinkSync(which.sync(name, { path: env.PATH }), join(bare, name));
  env.PATH = bare;
  return host;
}

test('it needs no agent CLI, sees nothing of the person’s, and is gone after kill -9', async () => {
  const { sandbox, run } = await machineWith('git', 'tmux');
  const child = run(DEMO, { detached: true, env: { DATABASE_URL: 'postgresql://127.0.0.1:1/mine' } });
  onTestFinished(() => void child.kill());
  const [line] = await Promise.race([once(child.stdout, 'data'), child.then(({ stderr }) => Promise.reject(stderr))]);
  const { url, signInUrl, home } = JSON.parse(line);
  const headers = { cookie: await signIn(signInUrl) };
  const get = async (path) => (await fetch(`${url}/api/v1${path}`, { headers })).json();

  expect(await get('/demo')).toMatchObject({ isDemo: true, endsAt: null });
  await expect
    .poll(async () => new Set((await get('/sessions')).map(({ type }) => type)))
    .toEqual(new Set(['round', 'slot']));
  const socket = join(home, 'runner/tmux.sock');
  const tmux = () => spawnSync('tmux', ['-S', socket, 'list-panes', '-aF', '#{pane_pid}'], { env: sandbox.env });
  await expect.poll(() => tmux().status).toBe(0);
  const pid = Number.parseInt(tmux().stdout.toString(), 10);
  const shown = execFileSync('ps', ['eww', '-o', 'args', '-p', String(pid)], { encoding: 'utf8' });
  expect(shown).toContain(`HOME=${join(home, '../home')}`);
  expect(shown).not.toMatch(/ANTHROPIC|DATABASE_URL|CODEX/);
  for (const own of ['HOME', 'STEWARD_HOME', 'TMUX_TMPDIR']) {
    expect(readdirSync(sandbox.env[own]).filter((name) => name !== '.gitconfig')).toEqual([]);
  }

  expect(leftoversIn(sandbox).length).toBeGreaterThan(4);
  process.kill(-child.pid, 'SIGKILL');
  await expect.poll(() => leftoversIn(sandbox)).toEqual([]);
});

test.each(['SIGINT', 'SIGTERM', 'SIGHUP'])('%s as it starts leaves nothing behind', async (signal) => {
  const { sandbox, run } = await machineWith('git', 'tmux');
  const child = run(DEMO);
  await expect.poll(() => leftoversIn(sandbox)).not.toEqual([]);
  child.kill(signal);
  expect(await child).toMatchObject({ exitCode: 0, stdout: '' });
  expect(leftoversIn(sandbox)).toEqual([]);
});

test('without tmux it says what to install, and leaves nothing behind', async () => {
  const { sandbox, run } = await machineWith('git');
  expect(await run(DEMO)).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/Cannot find tmux .*install/) });
  expect(leftoversIn(sandbox)).toEqual([]);
});

test('a busy port is named, and leaves nothing behind', async () => {
  const { sandbox, run } = await machineWith('git', 'tmux');
  const { port, close } = await holdPort();
  onTestFinished(close);
  const { exitCode, stderr } = await run([...DEMO, '--port', String(port)]);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining(`Port ${port} is in use`)]);
  expect(leftoversIn(sandbox)).toEqual([]);
});

test('a sweep ends an abandoned demo’s tmux server, and spares a live demo and a link', async () => {
  const { sandbox } = await machineWith('git', 'tmux');
  const { env } = sandbox;
  const live = makeRoot(env);
  furnish(live, new URL('file:///nowhere'), env);
  const named = (ending) => join(env.TMPDIR, `steward-demo-${spawnSync(process.execPath, ['-v']).pid}-${ending}`);
  const [abandoned, link] = [named('aaaaaa'), named('bbbbbb')];
  mkdirSync(join(abandoned, 'steward/runner'), { recursive: true });
  symlinkSync(env.PATH, join(abandoned, 'bin'));
  symlinkSync(env.HOME, link);
  execFileSync('tmux', ['-S', join(abandoned, 'steward/runner/tmux.sock'), 'new-session', '-d', '/bin/cat'], { env });

  await sweep(env);
  expect(
    leftoversIn(sandbox)
      .map((name) => join(env.TMPDIR, name))
      .sort(),
  ).toEqual([live, link].sort());
  expect(readFileSync(join(link, '.gitconfig'), 'utf8')).toContain('Test User');
  await strike(live);
});
