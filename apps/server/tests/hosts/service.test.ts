/** The whole path, against stand-ins for systemd and launchd that really run what they are given. */
import fs from 'node:fs';
import { join } from 'node:path';
import { TERMINAL_PATH } from '@steward/protocol';
import { ask, say, startFakeModel } from '@steward/testkit';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { findProgram } from '../../../../scripts/test-tools.js';
import { broken, makeWorkHost, newer, sharePlane } from './work-host.fixture.ts';

const plane = sharePlane();
const onLinux = process.platform === 'linux';

/** The local addresses of every TCP or UDP socket that these processes have open for others. */
function listeningOf(pids) {
  const sockets = pids.flatMap((pid) =>
    fs.readdirSync(`/proc/${pid}/fd`).flatMap((fd) => {
      try {
        return fs.readlinkSync(`/proc/${pid}/fd/${fd}`).match(/(?<=^socket:\[)\d+/) ?? [];
      } catch {
        return [];
      }
    }),
  );
  return ['tcp', 'tcp6', 'udp', 'udp6']
    .filter((table) => fs.existsSync(`/proc/net/${table}`))
    .flatMap((table) => fs.readFileSync(`/proc/net/${table}`, 'utf8').split('\n'))
    .map((row) => row.trim().split(/\s+/))
    .filter((row) => sockets.includes(row[9]) && ['0A', '07'].includes(row[3]))
    .map((row) => row[1].split(':')[0]);
}

test('a pasted line makes a service whose agent outlasts a crash, a bad upgrade, a good one and its revocation', async () => {
  const model = await startFakeModel();
  onTestFinished(model.close);
  const host = makeWorkHost('systemd', model.url);
  const { home, env, read } = host;
  const { owner } = plane;
  const runner = 'build-7';
  const { line } = await owner.pairings.create({});

  fs.writeFileSync(join(host.state, 'no-linger'), '');
  const first = await host.paste(`${line} --name ${runner}`);
  expect(first.all).toContain(`Paired with ${plane.url} as build-7.`);
  expect(first.all).toMatch(/^FAIL +Logout .*sudo loginctl enable-linger/m);
  expect(first.all).toMatch(/^FAIL +Claude Code +Not logged in/m);
  expect(first.all).toMatch(/^FAIL +Secrets .*steward runner install --keep ANTHROPIC_API_KEY/m);
  expect(fs.readdirSync(env.TMPDIR).filter((name) => name.startsWith('tmp.'))).toEqual([]);

  fs.rmSync(join(host.state, 'no-linger'));
  const repository = host.sandbox.makeRepository('shop');
  const again = await host.paste(`${line} --keep ANTHROPIC_API_KEY --keep FAKE_MODEL_KEY`, { cwd: repository.path });
  expect(again.all).toContain('Already paired');
  expect(again.all).toMatch(/^ok +Git push .*shop can push to origin/m);
  expect(again.all).toContain('The runner is ready for work.');
  expect([first.exitCode, again.exitCode]).toEqual([1, 0]);
  expect((await host.steward('doctor')).all).toMatch(/^FAIL +Steward .*`steward runner check`/m);
  expect(repository.git('ls-remote', '--heads', 'origin')).not.toContain('steward');

  const { token } = JSON.parse(read(home, 'runner/pairing.json'));
  const unit = read(env.HOME, '.config/systemd/user/steward.service');
  for (const file of ['runner/pairing.json', 'service.json'])
    expect(fs.statSync(join(home, file)).mode & 0o777).toBe(0o600);

  const talk = model.conversation('Tidy the shop');
  talk.script(ask('Which shelf?'), say('Waiting.'), say('Sorted.'));
  await owner.projects.add({ path: repository.path, runner, install: false });
  await owner.projects.set({ project: 'shop', shipContent: true });
  const { id } = await owner.tasks.create({ project: 'shop', title: 'Tidy the shop' });
  const statusOfCard = async () => (await owner.tasks.get({ id })).status;
  await expect.poll(statusOfCard, { timeout: 60_000 }).toBe('waiting');
  const { tmuxSocket } = JSON.parse(read(home, 'runner/identity.json'));
  const session = async () =>
    (
      await execa('tmux', ['-S', tmuxSocket, 'list-panes', '-aF', '#{pid} #{pane_pid} #{pane_dead}'], {
        env,
        extendEnv: false,
      })
    ).stdout;
  const before = await session();
  if (onLinux) {
    const { pid, mark } = host.service();
    const members = [pid, ...read(`/proc/${pid}/task/${pid}/children`).trim().split(' ')];
    expect(listeningOf(members)).toEqual(['0100007F']);
    expect(read(`/proc/${pid}/limits`)).toContain(mark);
    expect(read(`/proc/${before.split(' ')[0]}/limits`)).not.toContain(mark);
  }

  const view = () => plane.runnerNamed(runner);
  const crashed = host.service().pid;
  process.kill(crashed, 'SIGKILL');
  const linked = async () => (await plane.prisma.runner.findFirst({ where: { name: runner } })).connections;
  const connections = await linked();
  await expect.poll(linked).toBeGreaterThan(connections);
  expect(host.service().pid).not.toBe(crashed);

  const installed = plane.control.runnerArchive;
  await plane.handOut(broken);
  const failed = await host.steward('runner', 'upgrade');
  expect(failed.all).toContain('The new version did not start (it ended with status 3), so the runner went back.');
  expect(failed.exitCode).toBe(1);
  expect(read(home, 'versions/current/archive.sha256')).toBe(installed);

  const archive = await plane.handOut(newer);
  await expect.poll(view).toMatchObject({ connected: true, outdated: true });
  await owner.runners.upgrade({ runner });
  await expect
    .poll(view)
    .toMatchObject({ connected: true, outdated: false, vitals: { archive, service: 'systemd', failedUpgrade: null } });
  expect(read(home, 'versions/current/archive.sha256')).toBe(archive);

  await owner.tasks.answer({ id, text: 'The top one.' });
  await expect.poll(() => talk.prompts.at(-1)).toContain('The top one.');
  // Only node-pty can show a terminal.
  const headers = { authorization: `Bearer ${plane.hostToken}` };
  const terminal = new WebSocket(`${plane.url}${TERMINAL_PATH}?session=${id}`, { headers });
  const shown = [];
  terminal.on('message', (data) => shown.push(data));
  await expect.poll(() => shown.join()).toContain('Sorted');
  terminal.terminate();

  const { starts } = host.service();
  await owner.runners.revoke({ runner });
  await expect.poll(host.service).toMatchObject({ pid: null });
  expect((await host.steward('runner', 'check')).all).toMatch(/^FAIL +Runner +This runner was revoked/);
  expect(host.service()).toMatchObject({ pid: null, starts });
  const written = unit + first.all + again.all + read(host.state, 'output.log') + read(home, 'logs/steward.log');
  for (const secret of [token, env.ANTHROPIC_API_KEY]) expect(written).not.toContain(secret);

  const worktree = join(home, 'work/trees', id);
  fs.writeFileSync(join(worktree, 'notes.txt'), 'the only copy');
  const { stdout } = await host.steward('uninstall');
  expect(stdout).toMatch(new RegExp(`${id} +steward/\\S+ +uncommitted changes`));
  expect(stdout).toMatch(/still running, and nothing watches them:\n +tmux -S /);
  expect(read(worktree, 'notes.txt')).toBe('the only copy');
  expect(await session()).toBe(before);
  expect(host.service()).toBeNull();
  expect(
    [join(env.HOME, '.local/bin'), join(env.HOME, '.config/systemd/user')].flatMap((path) => fs.readdirSync(path)),
  ).toEqual([]);
  expect(['versions', 'service.json', 'runner/pairing.json'].filter((path) => fs.existsSync(join(home, path)))).toEqual(
    [],
  );
}, 240_000);

test('under launchd, a push that fails inside is reported, a bad install is taken back, and a revoked host pairs again', async () => {
  await plane.handOut();
  const host = makeWorkHost('launchd');
  const repository = host.sandbox.makeRepository('site');
  // It pushes only where a variable of this shell is set, which the service does not take.
  const helper = 'test -n "$UNLOCKED" || { echo "Permission denied (publickey)." >&2; exit 1; }; git receive-pack';
  repository.git('config', 'remote.origin.receivepack', helper);
  const shell = { cwd: repository.path, env: { UNLOCKED: 'yes' } };
  expect((await host.start('git', ['push', '--dry-run'], shell)).exitCode).toBe(0);

  const { line } = await plane.owner.pairings.create({});
  const { all } = await host.paste(`${line} --name mac --laptop`, shell);
  expect(all).toMatch(/^ok +Runner +Running under launchd/m);
  expect(all).toMatch(/^FAIL +Git push .*site cannot push to origin \(Permission denied \(publickey\)/m);
  await expect.poll(() => plane.runnerNamed('mac')).toMatchObject({ laptop: true, vitals: { service: 'launchd' } });

  const [plist, second] = [
    join(host.env.HOME, 'Library/LaunchAgents/local.steward.plist'),
    await host.steward('runner', 'run'),
  ];
  expect(second.all).toMatch(/A runner is already running on .*, as a service/);
  expect((await host.steward('up')).all).toContain('needs the control plane');

  const before = host.read(plist);
  const refused = await host.start('steward', ['runner', 'install'], { env: { STEWARD_LOG_LEVEL: 'loud' } });
  expect(refused.all).toMatch(/did not start. STEWARD_LOG_LEVEL must be .* The earlier one is back./);
  expect([host.read(plist), host.read(host.home, 'service.json')]).toEqual([
    before,
    expect.not.stringContaining('loud'),
  ]);

  const { id } = await plane.owner.runners.revoke({ runner: 'mac' });
  await expect.poll(() => fs.existsSync(join(host.home, 'logs/service-stopped.txt'))).toBe(true);
  await host.steward('runner', 'pair', plane.url, (await plane.owner.pairings.create({})).code);
  await expect.poll(() => plane.runnerNamed('mac')).toMatchObject({ id, connected: true, laptop: true });

  expect((await host.steward('runner', 'uninstall')).stdout).toContain('This host is still paired.');
  expect([host.service(), fs.existsSync(plist)]).toEqual([null, false]);
}, 180_000);

test('with no service to be had it runs in the terminal, where pasting the line again upgrades it', async () => {
  await plane.handOut();
  const host = makeWorkHost(null);
  const { line, code } = await plane.owner.pairings.create({});
  // As the pipe would, but with the script's own shell as the process that the test holds.
  const input = await (await fetch(`${plane.url}/runner/install.sh`)).text();
  const terminal = host.start('/bin/sh', ['-s', '--', code, '--name', 'bare'], { input });
  await expect.poll(() => plane.runnerNamed('bare'), { timeout: 60_000 }).toMatchObject({ vitals: { service: null } });

  const archive = await plane.handOut(newer);
  expect((await host.paste(line)).all).toContain('running in another terminal, and has been upgraded');
  await expect.poll(() => plane.runnerNamed('bare')).toMatchObject({ connected: true, vitals: { archive } });

  terminal.kill('SIGINT');
  const { all } = await terminal;
  expect(all).toMatch(/Neither systemd nor launchd .* so the runner stays in this terminal/);
  expect(all).toContain('Stopping. The agents keep running.');
}, 180_000);

test('whatever stops the line is named, and leaves its code unspent', async () => {
  await plane.handOut();
  const host = makeWorkHost(null);
  const { id, line, code } = await plane.owner.pairings.create({});
  const script = await (await fetch(`${plane.url}/runner/install.sh`)).text();
  const run = async (input, env) => (await host.start('/bin/sh', ['-s', '--', code], { input, env })).all;

  const bare = join(host.sandbox.root, 'bare');
  fs.mkdirSync(bare);
  for (const name of ['uname', 'tar', 'gzip', 'curl']) fs.symlinkSync(findProgram(name), join(bare, name));
  expect(await run(script, { PATH: bare })).toMatch(/Missing from the PATH: git tmux\. .* Node is missing\./);
  expect(await run(script.replace(/oldest_node=.*/, 'oldest_node=100.1'))).toContain('Get 100.1 or newer');
  expect(await run(script.slice(0, script.lastIndexOf(' </dev/null')))).not.toContain('Fetching');

  await plane.handOut((archive) => archive.subarray(0, 500_000));
  expect(await run(script)).toContain('The download does not match its checksum.');
  await plane.handOut();
  expect((await host.paste(line.replace(code, 'abcd-efgh'))).all).toContain(
    'That pairing code is wrong, used, or older',
  );

  fs.rmSync(host.home, { recursive: true });
  fs.mkdirSync(join(host.home, 'database'), { recursive: true });
  expect(await run(script)).toContain('holds the runner of `steward up`');
  expect([fs.readdirSync(host.home), fs.readdirSync(host.env.TMPDIR)]).toEqual([['database'], []]);
  expect(await plane.owner.pairings.get({ id })).toMatchObject({ state: 'waiting' });
});
