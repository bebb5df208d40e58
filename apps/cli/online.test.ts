import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { seedDatabase } from '../../packages/db/testing.fixture.ts';
import { makeHost, signIn } from './steward.fixture.ts';

let host;
let url;
beforeAll(async () => {
  host = await makeHost();
  await seedDatabase(host.sandbox.env.STEWARD_HOME);
  ({ url } = await host.up());
}, 300_000);
afterAll(() => host.remove());

const WITH_SET_UP = { 'package.json': '{}', 'package-lock.json': '{}', '.gitignore': '.env\n', '.env': 'KEY=1\n' };

/** The cards of a repository that is not trusted stay queued, so no agent starts. */
async function addProject(name) {
  await host.json('project', 'add', host.sandbox.makeRepository(name, { trusted: false }).path);
  return (...args) => host.json('task', 'add', '--project', name, ...args);
}

test('a project is added by a relative path with no prompt, showing its set-up and what stands in its way', async () => {
  const { path } = host.sandbox.makeRepository('shop', { trusted: false, files: WITH_SET_UP });
  mkdirSync(join(path, 'src'));
  const { stdout, stderr } = await host.run(['project', 'add', '..'], { cwd: join(path, 'src') });
  expect(stderr).toMatch(/npm ci.*\n.*\.env/);
  expect(stdout).toContain('Added shop.');
  expect(stdout).toContain('Claude Code does not trust this repository yet');
  expect(await host.json('project', 'list')).toContainEqual(
    expect.objectContaining({
      name: 'shop',
      settings: expect.objectContaining({ shipContent: false }),
      checkouts: [expect.objectContaining({ path, copy: ['.env'] })],
    }),
  );
});

test('on a terminal, adding a project asks about the set-up and about session content', async () => {
  const { path } = host.sandbox.makeRepository('asked', { files: WITH_SET_UP });
  const tmux = (...args) => execa('tmux', ['-L', 'terminal', ...args], { env: host.sandbox.env, extendEnv: false });
  const screen = async () => (await tmux('capture-pane', '-p')).stdout;
  await tmux(
    'new-session',
    '-d',
    '-x',
    '200',
    'sh',
    '-c',
    '"$@"; read _',
    'sh',
    ...host.command,
    'project',
    'add',
    path,
  );
  await expect.poll(screen).toContain('Set up each worktree like this? [Y/n]');
  await tmux('send-keys', 'n', 'Enter');
  await expect.poll(screen).toMatch(/redacted tail of a stuck pane.*\nShip session content\? \[y\/N\]/);
  await tmux('send-keys', 'y', 'Enter');
  await expect.poll(screen).toContain('Added asked with no set-up');
  expect(await host.json('project', 'set', 'asked')).toMatchObject({
    settings: { shipContent: true },
    checkouts: [{ setup: [], copy: [] }],
  });
});

test('settings are taken as people type them, all or none', async () => {
  await addProject('tuned');
  const set = (...args) => host.json('project', 'set', 'tuned', ...args);
  const wanted = { silenceMinutes: 20, nudge: false, digestTime: '07:30', model: 'sonnet' };
  expect((await set('silenceMinutes=20', 'nudge=off', 'digestTime=7:30', 'model=sonnet')).settings).toMatchObject(
    wanted,
  );
  await expect(set('nudge=on', 'digestTime=25:00')).rejects.toThrow('digestTime must be a 24-hour time');
  expect((await set('model=inherit')).settings).toMatchObject({ ...wanted, model: null });
  const watching = { shadow: true, reservePercent: 30, slotPattern: 'crew-*' };
  expect((await set('shadow=on', 'reservePercent=30%', 'slotPattern=crew-*')).settings).toMatchObject(watching);
  expect((await set('slotPattern=none')).settings.slotPattern).toBeNull();
});

test('a draft is written, edited, run and cancelled', async () => {
  const addTask = await addProject('cards');
  writeFileSync(join(host.sandbox.root, 'brief.md'), '\ufeffOne\r\nTwo \u001b[2J\r\n');
  const { id, ...draft } = await addTask(
    '--title',
    'Fix login',
    '--brief-file',
    'brief.md',
    '--priority',
    '-5',
    '--draft',
  );
  expect(draft).toMatchObject({ status: 'draft', priority: -5, brief: 'One\nTwo \u001b[2J\n' });
  expect((await host.run(['task', 'show', id])).stdout).toContain('Brief:\n  One\n  Two \\u001b[2J');

  await host.run(['task', 'edit', id, '--brief-file', '-', '--model', 'opus'], { input: 'Piped' });
  expect(await host.json('task', 'show', id)).toMatchObject({ title: 'Fix login', brief: 'Piped', model: 'opus' });

  const statuses = async () => (await host.json('task', 'list', '--project', 'cards')).map(({ status }) => status);
  await host.json('task', 'run', id);
  await expect.poll(statuses).toEqual(['queued']);
  await expect(host.json('task', 'attach', id)).rejects.toThrow('has no session on this host');
  await expect(host.json('task', 'answer', id, 'Yes')).rejects.toThrow(/^steward: .*queued.*$/);
  await host.json('task', 'cancel', id);
  await expect.poll(statuses).toEqual(['cancelled']);

  const activity = await host.json('activity', '--task', id, '--type', 'card');
  expect(activity.at(-1)).toMatchObject({ event: 'created', task: { id } });
  expect(await host.json('activity', '--task', id, '--limit', '1')).toEqual([activity[0]]);
});

test('a task is found by its number, unless that could mean two', async () => {
  const [first, second] = [await addProject('first'), await addProject('second')];
  await first('--title', 'First', '--draft');
  const { id, number } = await second('--title', 'Second', '--draft');
  expect((await host.json('task', 'show', `#${number}`, '--project', 'second')).id).toBe(id);
  expect((await host.json('task', 'show', `second#${number}`)).id).toBe(id);
  await expect(host.json('task', 'show', String(number))).rejects.toThrow('Several projects have a task');
  await expect(host.json('task', 'show', '999')).rejects.toThrow('There is no task #999');
});

test('a quiet project has no incidents and an empty digest', async () => {
  await addProject('quiet');
  expect((await host.run(['--json', 'incidents', '--all', '--project', 'quiet'])).stdout).toBe('[]');
  expect((await host.run(['incidents'])).stdout).toBe('Nothing is stuck.');
  expect(await host.json('digest', '--project', 'quiet', '--preview')).toMatchObject({
    done: [],
    stuck: [],
    waiting: [],
  });
  expect((await host.run(['digest', '--project', 'quiet'])).stdout).toContain('Waiting on you\n  Nothing');
});

test('a token works from elsewhere until it is revoked, and cannot make a sign-in link', async () => {
  const { id, token } = await host.json('token', 'create', 'laptop');
  const env = { STEWARD_HOME: join(host.sandbox.root, 'elsewhere'), STEWARD_URL: `${url}/`, STEWARD_TOKEN: token };
  expect((await host.run(['token', 'list'], { env })).stdout).toContain('laptop');
  expect((await host.run(['login'], { env })).stderr).toContain('can make a sign-in link');
  await host.json('token', 'revoke', id);
  expect((await host.run(['token', 'list'], { env })).stderr).toContain('did not accept the token');
});

test('login and invite print a link and nothing else on stdout', async () => {
  const cookie = await signIn((await host.run(['login'])).stdout);
  expect(await (await fetch(`${url}/api/v1/me`, { headers: { cookie } })).json()).toMatchObject({ isOwner: true });
  await addProject('team');
  expect((await host.run(['invite', '--project', 'team', '--role', 'viewer'])).stdout).toMatch(
    new RegExp(`^${url}/\\S+$`),
  );
});

test('a run that died is listed among the sessions and incidents, and in the digest', async () => {
  await addProject('jobs');
  const run = (project) => host.run(['run', '--project', project, '--kind', 'planner', 'sh', '-c', 'kill -9 $$']);
  expect(await run('job')).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/^steward: .*project.*$/) });
  expect((await run('jobs')).exitCode).toBe(137);
  await expect
    .poll(() => host.json('sessions', '--project', 'jobs'))
    .toMatchObject([{ type: 'run', name: 'planner', run: { signal: 'SIGKILL' }, incident: { reason: 'died' } }]);
  expect((await host.run(['sessions', '--project', 'jobs'])).stdout).toMatch(/jobs +run +planner .*needs you/);
  expect((await host.run(['incidents', '--project', 'jobs'])).stdout).toMatch(/jobs run planner +escalated/);
  expect((await host.run(['digest', '--project', 'jobs', '--preview'])).stdout).toMatch(/Stuck and why\n +planner/);
});

test('a session that was just started is adopted by its name, and attached to in its own pane', async () => {
  const { path } = host.sandbox.makeRepository('by-hand');
  await host.json('project', 'add', path);
  const start = ['new-session', '-d', '-P', '-F', '#{pane_id}', '-s', 'mine', '-c', path, 'claude'];
  const { stdout: paneId } = await execa('tmux', start, { env: host.sandbox.env, extendEnv: false });
  const { stdout, exitCode } = await host.run(['adopt', 'mine']);
  expect({ stdout, exitCode }).toEqual({ stdout: expect.stringMatching(/^mine:0\.0 is now card #1 /), exitCode: 0 });
  await expect
    .poll(() => host.json('task', 'attach', '1', '--project', 'by-hand'))
    .toEqual(['tmux', '-S', expect.stringContaining(host.sandbox.env.TMUX_TMPDIR), 'attach-session', '-t', paneId]);
  expect(await host.run(['adopt', paneId])).toMatchObject({
    exitCode: 1,
    stdout: `${paneId} was not adopted. It is card #1 already.`,
  });
});

test('the local runner is listed, drained and chosen, and the line for another is all that stdout holds', async () => {
  const addTask = await addProject('placed');
  const [{ name }] = await host.json('runner', 'list');
  expect((await host.run(['runner', 'drain', name])).stdout).toContain('takes no new cards');
  expect((await host.run(['runner', 'list'])).stdout).toMatch(/\(local\) +drained .*Claude Code \d.* GB .*placed/);
  const { id, ...kept } = await addTask('--title', 'Fix login', '--runner', name);
  expect(kept).toMatchObject({ status: 'draft', chosenRunner: { name }, refusal: expect.stringContaining('drained') });
  await host.json('runner', 'undrain', name);
  expect(await host.json('task', 'run', id, '--runner', 'any')).toMatchObject({ runnerName: name, chosenRunner: null });
  expect(await host.run(['runner', 'add'])).toMatchObject({
    stdout: expect.stringMatching(/^curl -fsSL \S+ \| sh -s -- [\w-]+$/),
    stderr: expect.stringContaining('no other host can reach it'),
  });
});
