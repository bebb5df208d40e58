import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildEnvironment } from '../host/environment.ts';
import { startHost } from '../runner.fixture.ts';
import { parseConfig } from './config.ts';

const CONFIG = `version: 1
roundsAtOnce: 4
checkouts:
  - project: shop
    path: /srv/shop
    baseBranch: main
    setup: [{ argv: [npm, ci] }]
    copy: [.env]
`;
const parse = (text, encoding = 'utf8') => parseConfig('runner.yaml', Buffer.from(text, encoding)).config;

test('runner.yaml reads the same however an editor saved it', () => {
  const saved = [parse(`\uFEFF${CONFIG}`), parse(CONFIG.replaceAll('\n', '\r\n')), parse(`\uFEFF${CONFIG}`, 'utf16le')];
  saved.push(parse(CONFIG.replaceAll(' ', '\u00a0').replace('{\u00a0', '{ ').replace('\u00a0}', ' }')));
  expect(saved).toEqual(Array(4).fill(parse(CONFIG)));
  expect(saved[0]).toMatchObject({ roundsAtOnce: 4, checkouts: [{ setup: [{ argv: ['npm', 'ci'] }] }] });
});

test.each([
  ['roundsAtOnce: 4', 'roundsAtOnce: 33', 'line 2: roundsAtOnce must be a whole number from 1 to 32.'],
  ['baseBranch', 'basebranch', 'line 6: checkouts.0.basebranch is not a known field.'],
  ['[npm, ci]', 'npm ci', 'line 7: checkouts.0.setup.0.argv must be a list of words, such as [npm, ci].'],
  ['.env', '../.env', 'line 8: checkouts.0.copy.0 must be inside the repository.'],
  ['/srv/shop', 'shop', 'line 5: checkouts.0.path must be an absolute path.'],
  ['    path: /srv/shop\n', '', 'line 4: checkouts.0.path is missing.'],
  ['    copy', '\tcopy', 'line 8: Tabs are not allowed'],
  ['version', '```yaml\nversion', 'line 1: this is a Markdown fence'],
  [CONFIG, '', 'line 1: the file is empty'],
  ['.env', '*.env', 'line 8: *.env names no anchor. If it is text, put it in quotes.'],
])('%j changed to %j is refused with its line', (from, to, message) => {
  expect(() => parse(CONFIG.replace(from, to))).toThrow(message);
});

test('a repository is proposed with its install command and its ignored settings, from any folder in it', async () => {
  const { sandbox, control } = await startHost();
  const files = { 'pnpm-lock.yaml': '', '.gitignore': '.env*\nnode_modules\n*.log\n', 'api/index.js': '' };
  const { path, git } = sandbox.makeRepository('my app', { files, trusted: false });
  git('remote', 'set-url', 'origin', 'http://me:hunter2@127.0.0.1:1/app.git');
  mkdirSync(join(path, 'node_modules'));
  for (const file of ['.env', 'api/.env.local', 'node_modules/.env', 'debug.log']) writeFileSync(join(path, file), '');

  expect((await control.ask({ ask: 'inspect', path: join(path, 'api') })).proposal).toEqual({
    path,
    name: 'my app',
    forge: null,
    remote: 'http://127.0.0.1:1/app.git',
    baseBranch: 'main',
    install: 'pnpm install --frozen-lockfile',
    copy: ['.env', 'api/.env.local'],
    agent: 'claude',
    hindrance: 'untrusted',
  });
  const add = { ask: 'add_checkout', projectId: 'app', path, install: false };
  expect((await control.ask({ ...add, copy: ['debug.log'] })).reason).toContain('was not proposed');
  expect((await control.ask({ ...add, copy: ['.env'] })).checkout).toMatchObject({ setup: [], copy: ['.env'] });
  expect((await control.ask({ ...add, projectId: 'again', copy: null })).checkout.projectId).toBe('app');
});

test('what is no repository is refused with the cause', async () => {
  const { sandbox, control, repository } = await startHost();
  repository.git('init', join(sandbox.root, 'empty'));
  const reasonFor = async (path) => (await control.ask({ ask: 'inspect', path })).reason;
  expect(await reasonFor('shop')).toContain('is not a full path');
  expect(await reasonFor(join(sandbox.root, 'nowhere'))).toContain('There is no folder');
  expect(await reasonFor(join(repository.path, 'README.md/x'))).toContain('There is no folder');
  expect(await reasonFor(sandbox.env.HOME)).toContain('is not a git checkout');
  expect(await reasonFor(join(sandbox.root, 'empty'))).toContain('Make a first commit');
});

test('a bad edit of runner.yaml is told once, and is never written over', async () => {
  const { sandbox, control, problems } = await startHost();
  const config = join(sandbox.env.STEWARD_HOME, 'runner.yaml');
  const edited = readFileSync(config, 'utf8').replace('roundsAtOnce: 8', 'roundsAtOnce: many');
  writeFileSync(config, edited);
  await expect.poll(() => problems).toEqual([expect.stringContaining('line 3: roundsAtOnce')]);
  const { path } = sandbox.makeRepository('other');
  expect(
    (await control.ask({ ask: 'add_checkout', projectId: 'b', path, install: true, copy: null })).reason,
  ).toContain('line 3');
  expect(readFileSync(config, 'utf8')).toBe(edited);
});

test('an agent gets the user’s environment, without Steward’s own or npm’s', () => {
  const own = {
    STEWARD_TOKEN: 's',
    DATABASE_URL: 'd',
    TMUX: 't',
    npm_lifecycle_event: 'start',
    npm_config_local_prefix: '/steward',
  };
  const env = buildEnvironment({
    ...own,
    ANTHROPIC_API_KEY: 'k',
    PATH: '/steward/node_modules/.bin:/node_modules/.bin:/npm/node-gyp-bin:/usr/bin',
  });
  expect(env).toEqual({ ANTHROPIC_API_KEY: 'k', PATH: '/usr/bin' });
});
