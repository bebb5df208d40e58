/** Each way of getting Steward, from outside the checkout, as far as a signed-in page. */
import { createHash } from 'node:crypto';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { makeHost, signIn } from '../apps/cli/steward.fixture.ts';
import { scratchFolder } from '../packages/db/scratch.fixture.ts';
import { seedDatabase } from '../packages/db/testing.fixture.ts';
import { copyOf } from './launch.js';
import { prepare, ROOT } from './prepare.js';
import { findProgram } from './test-tools.js';

const BUILD_CACHE = 'apps/web/.next/cache';

// On the file system of the sandboxes, so that it moves without being copied.
const spareFolder = mkdtempSync('/tmp/steward-modules-');
const spareModules = join(spareFolder, 'node_modules');
afterAll(() => rmSync(spareFolder, { recursive: true }), 120_000);

/** All that a scratch home takes from the real one is how npm reaches its registry, and its cache. */
async function npmSettings() {
  const config = JSON.parse((await execa('npm', ['config', 'list', '--json'])).stdout);
  const settings = ['registry', 'cache', 'cafile', 'proxy', 'https-proxy'].filter((key) => config[key]);
  const network = Object.entries(process.env).filter(([name]) =>
    /^((https?|no)_proxy|NODE_EXTRA_CA_CERTS)$/i.test(name),
  );
  return {
    ...Object.fromEntries([...network, ...settings.map((key) => [`npm_config_${key}`, config[key]])]),
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
    npm_config_update_notifier: 'false',
  };
}

async function newMachine(command) {
  const env = await npmSettings();
  const host = await makeHost({ command, env });
  onTestFinished(host.remove, 120_000);
  const npm = join(host.sandbox.root, 'bin/npm');
  if (!existsSync(npm)) symlinkSync(findProgram('npm'), npm);
  const shell = (program, args, cwd = host.sandbox.root) =>
    execa(program, args, { cwd, env: { ...host.sandbox.env, ...env }, extendEnv: false });
  return { ...host, shell };
}

/** The working tree as a commit, so that what is checked is what is about to be committed. */
async function snapshot({ shell }, folder) {
  const { stdout } = await execa('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: ROOT,
  });
  for (const file of stdout.split('\0').filter((each) => each && existsSync(join(ROOT, each)))) {
    cpSync(join(ROOT, file), join(folder, file));
  }
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Snapshot']]) await shell('git', args, folder);
  return folder;
}

/** A second whole install would show nothing new, so the first is handed on, less one package for npm to put back. */
function handOnModules({ sandbox }, installed) {
  if (!existsSync(spareModules)) return;
  const modules = join(copyOf(installed, join(sandbox.env.HOME, '.cache')), 'node_modules');
  mkdirSync(dirname(modules), { recursive: true });
  renameSync(spareModules, modules);
  rmSync(join(modules, 'esbuild'), { recursive: true });
  const record = JSON.parse(readFileSync(join(modules, '.package-lock.json'), 'utf8'));
  delete record.packages['node_modules/esbuild'];
  writeFileSync(join(modules, '.package-lock.json'), JSON.stringify(record));
}

/** `npm test` has just compiled the web app from nothing, so its cache is lent. The build itself still runs. */
async function lendBuildCache(folder) {
  await prepare(['web']);
  cpSync(join(ROOT, BUILD_CACHE), join(folder, BUILD_CACHE), { recursive: true });
}

async function expectToServe({ url, signInUrl }) {
  expect((await fetch(`${url}/healthz`)).status).toBe(200);
  const headers = { cookie: await signIn(signInUrl) };
  expect(await (await fetch(`${url}/api/v1/me`, { headers })).json()).toMatchObject({ isOwner: true });

  const archive = Buffer.from(await (await fetch(`${url}/runner/steward-runner.tar.gz`)).arrayBuffer());
  const script = await (await fetch(`${url}/runner/install.sh`)).text();
  expect(script).toContain(`sha256=${createHash('sha256').update(archive).digest('hex')}`);

  const page = await fetch(url, { headers });
  expect(page.status).toBe(200);
  const assets = [...new Set((await page.text()).match(/\/_next\/static\/[^"\\]+/g))];
  expect(assets).toEqual(expect.arrayContaining([expect.stringMatching(/\.js/), expect.stringMatching(/\.css/)]));
  for (const asset of assets) expect([asset, (await fetch(url + asset)).status]).toEqual([asset, 200]);
}

test('the lock file names no download address', () => {
  expect(readFileSync(join(ROOT, 'npm-shrinkwrap.json'), 'utf8')).not.toContain('"resolved"');
});

test('`npm start` works in a fresh clone, and leaves it clean', async () => {
  // The fixture's first argument is `up`, which the start script has already.
  const machine = await newMachine(['sh', '-c', 'shift; exec npm start --silent -- "$@"', 'sh']);
  const clone = await snapshot(machine, join(machine.sandbox.root, 'clone'));
  await lendBuildCache(clone);
  const steward = await machine.up({ cwd: clone });
  await expectToServe(steward);
  await steward.signal('SIGINT');
  expect((await machine.shell('git', ['status', '--porcelain'], clone)).stdout).toBe('');
  renameSync(join(clone, 'node_modules'), spareModules);
});

test('a tarball runs as it is installed, with no install script and no compiling', async () => {
  await prepare(['node', 'web']);
  const prefix = scratchFolder();
  const machine = await newMachine([join(prefix, 'bin/steward')]);
  const { stdout: tarball } = await execa('npm', ['pack', '--silent', '--pack-destination', prefix], { cwd: ROOT });
  await machine.shell('npm', ['install', '--global', '--ignore-scripts', '--prefix', prefix, join(prefix, tarball)]);

  const steward = await machine.up();
  await expectToServe(steward);
  expect((await steward.signal('SIGINT')).stderr).not.toMatch(/compil/i);

  const inTerminal = "require('node-pty').spawn('tty', [], {}).onData(console.log)";
  const dist = join(prefix, 'lib/node_modules/steward/dist');
  expect((await machine.shell('node', ['--input-type=commonjs', '-e', inTerminal], dist)).stdout).toContain('/dev/');
});

test('an install from git compiles once, outside its own folder, even when two commands start together', async () => {
  const prefix = scratchFolder();
  const machine = await newMachine([join(prefix, 'bin/steward')]);
  const repository = await snapshot(machine, join(prefix, 'source'));
  await machine.shell('npm', ['install', '--global', '--prefix', prefix, `git+file://${repository}`]);
  handOnModules(machine, join(prefix, 'lib/node_modules/steward'));
  await lendBuildCache(join(prefix, 'lib/node_modules/steward'));
  await seedDatabase(machine.sandbox.env.STEWARD_HOME);

  const [steward, help] = await Promise.all([machine.up(), machine.run(['--help'])]);
  await expectToServe(steward);
  expect(help.stdout).toContain('Usage: steward');
  const progress = help.stderr + (await steward.signal('SIGINT')).stderr;
  expect(progress.match(/Installing dependencies|Compiling Steward/g)).toHaveLength(2);
  expect(existsSync(join(prefix, 'lib/node_modules/steward/dist'))).toBe(false);
  expect((await machine.run(['--help'])).stderr).toBe('');
});
