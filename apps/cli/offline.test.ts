import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { makeProgram } from './program.ts';
import { holdPort, makeHost } from './steward.fixture.ts';

let host;
beforeAll(async () => {
  host = await makeHost();
  expect(await host.run(['task', 'add', '--help'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('Example:'),
  });
});
afterAll(() => host.remove());

test('every command has help with an example of itself, and takes --json', () => {
  const seen = [];
  function visit(command, path) {
    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    expect(help).toContain(`Example:\n  ${['steward', ...path].join(' ')}`);
    const children = command
      .createHelp()
      .visibleCommands(command)
      .filter((child) => child.name() !== 'help');
    if (children.length === 0) expect(help).toContain('--json');
    seen.push(path.join(' '));
    for (const child of children) visit(child, [...path, child.name()]);
  }
  visit(makeProgram(), []);
  expect(seen).toEqual(expect.arrayContaining(['up', 'project set', 'task feedback', 'token revoke', 'check-commits']));
});

test('--version prints the version, and an old Node is told so', async () => {
  expect((await host.run(['--version'])).stdout).toBe(manifest.version);
  const pretend = join(host.sandbox.root, 'old-node.cjs');
  writeFileSync(pretend, "Object.defineProperty(process.versions, 'node', { value: '20.9.0' });");
  expect(await host.run(['up'], { env: { NODE_OPTIONS: `--require ${pretend}` } })).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/^steward: Steward needs Node 20.19 or newer, and this is 20.9.0\..*$/),
  });
});

const add = ['task', 'add', '--project', 'shop', '--title'];

test.each([
  [['tasks'], "unknown command 'tasks' (Did you mean task?) See `steward --help`."],
  [['task', 'add', '--title', 'x'], "required option '--project <name>' not specified. See `steward task add --help`."],
  [[...add, ' '], 'title is empty.'],
  [[...add, 'x', '--priority', '1e2'], 'It must be a whole number from -100 to 100.'],
  [[...add, 'x', '--permission-mode', 'yolo'], 'permissionMode must be one of: manual,'],
  [[...add, 'x', '--brief-file', 'no\u001b[2J.md'], 'no\\u001b[2J.md does not exist.'],
  [['project', 'set', 'shop', 'silenceMinutes=0'], 'silenceMinutes must be a whole number from 1 to 240.'],
  [['project', 'set', 'shop', 'nudge=maybe'], 'nudge must be true or false.'],
  [['project', 'set', 'shop', 'reservePercent=95%'], 'reservePercent must be a whole number from 0 to 90.'],
  [['project', 'set', 'shop', 'project=other'], 'There is no setting named project.'],
  [['project', 'set', 'shop', 'nudge'], '"nudge" is not KEY=VALUE.'],
  [['up', '--port', '70000'], 'It must be a whole number from 0 to 65535.'],
  [['task', 'list'], 'Start it with `steward up`'],
])('%j fails with one line', async (args, line) => {
  const { stdout, stderr, exitCode } = await host.run(args);
  expect({ stdout, exitCode }).toEqual({ stdout: '', exitCode: 1 });
  expect(stderr.split('\n')).toEqual([expect.stringContaining(line)]);
});

test('an address that is wrong, silent or without its token is named', async () => {
  const { port, close } = await holdPort();
  await close();
  const failure = async (env) => (await host.run(['incidents'], { env })).stderr;
  const STEWARD_URL = `http://127.0.0.1:${port}`;
  expect(await failure({ STEWARD_URL })).toContain('without STEWARD_TOKEN');
  expect(await failure({ STEWARD_URL: 'steward.local', STEWARD_TOKEN: 'x' })).toContain('is not a web address');
  expect(await failure({ STEWARD_URL, STEWARD_TOKEN: 'x' })).toContain(
    `Cannot reach Steward at ${STEWARD_URL} (ECONNREFUSED)`,
  );
});

test('check-commits exits 0 for clean commits, 1 for one that would be held, and 2 on an error', async () => {
  const { path, git } = host.sandbox.makeRepository('checked');
  const check = (...args) => host.run(['check-commits', ...args], { cwd: path });
  git('commit', '--allow-empty', '-m', 'Clean');
  expect(await check('origin/main..HEAD', '--json')).toMatchObject({ exitCode: 0, stdout: '[]' });

  const line = 'Co-Authored-By: Claude <noreply@anthropic.com>';
  git('commit', '--allow-empty', '-m', 'Signed', '-m', line);
  const held = await check('origin/main..HEAD', '--json');
  expect(held.exitCode).toBe(1);
  expect(JSON.parse(held.stdout)).toEqual([{ commit: git('rev-parse', 'HEAD'), subject: 'Signed', line }]);

  expect(await check('nowhere..HEAD')).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(/^steward: .+$/) });
  expect((await check()).exitCode).toBe(2);
});
