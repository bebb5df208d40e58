import { execFileSync } from 'node:child_process';
import { chmodSync, closeSync, mkdirSync, openSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AGENTS } from '@steward/agents';
import { makeSandbox } from '@steward/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { confine, userOf } from '../host/agent-user.ts';
import { copyPath, listFolder, readIfPresent, replaceFile } from '../host/files.ts';
import { Git } from '../host/git.ts';
import { spawn } from '../host/spawn.ts';
import { removeAgentFiles } from '../procedures/review-tree.ts';
import { setApart } from './apart.fixture.ts';
import { Clone } from './clone.ts';
import { takeUser } from './user.ts';

/** `closed` is root's alone, and all under it would be open to anybody who got that far. */
async function startApart() {
  const sandbox = makeSandbox({ modelUrl: 'http://127.0.0.1:1' });
  onTestFinished(sandbox.remove);
  const { work } = await takeUser(sandbox.env.STEWARD_HOME, setApart(sandbox), { ...sandbox.env, CI: 'true' });
  const closed = join(sandbox.root, 'closed/inner');
  mkdirSync(closed, { recursive: true });
  chmodSync(join(closed, '..'), 0o700);
  const secret = join(closed, 'secret');
  writeFileSync(secret, JSON.stringify({ oauthAccount: {} }));
  const link = (target, name) => {
    symlinkSync(target, join(work, name));
    return join(work, name);
  };
  return { sandbox, work, closed, secret, link, user: userOf(work) };
}

test('a link in the agents’ folders, or one that they landed, leads only where they could go', async () => {
  const { sandbox, work, closed, secret, link, user } = await startApart();
  const held = openSync(secret);
  onTestFinished(() => closeSync(held));
  expect(() => readIfPresent(link(`/proc/self/fd/${held}`, 'agent.log'))).toThrow('EACCES');
  expect(() => listFolder(link(closed, 'node_modules'))).toThrow('EACCES');

  const job = { argv: ['cat', 'secret'], env: user.env, timeoutMs: 10_000 };
  expect(await spawn({ ...job, cwd: link(closed, 'tree') })).toMatchObject({ startError: 'EACCES', stdout: '' });
  expect(await spawn({ ...job, argv: ['pwd'], cwd: work })).toMatchObject({ stdout: `${work}\n` });

  link(secret, '.claude.json');
  const isLoggedIn = (HOME) =>
    AGENTS.claude.follow({ folder: null, sessionId: null, since: 0, env: { HOME } }).onSubscription();
  symlinkSync(secret, join(sandbox.root, '.claude.json'));
  expect([await isLoggedIn(sandbox.root), await isLoggedIn(work)]).toEqual([true, false]);

  expect(() => copyPath(sandbox.root, '.claude.json', join(work, 'copy'))).toThrow('which agents cannot read');
  copyPath(sandbox.root, 'closed', join(work, 'copy'));
  expect(readFileSync(join(work, 'copy/inner/secret'))).toEqual(readFileSync(secret));
});

test('a named pipe is refused, and never waited for', async () => {
  const { work } = await startApart();
  const pipe = join(work, 'log.new');
  execFileSync('mkfifo', ['-m', '666', pipe]);
  expect(() => readIfPresent(pipe)).toThrow('is not a plain file');
  expect(() => replaceFile(join(work, 'log'), '')).toThrow('ENXIO');
});

test('what their git prints never becomes a path or an option of root’s', async () => {
  const { sandbox, work, closed, secret, user } = await startApart();
  const git = new Git(work, user.env);
  expect(() => git.in(closed)).toThrow('outside the agents’ own folders');
  await expect(new Clone(git, new Git(closed, sandbox.env)).take('HEAD:main')).rejects.toThrow('a commit’s id');

  const misled = { folder: work, list: async () => ['.claude/../../closed/inner/secret'], run: async () => '' };
  await expect(removeAgentFiles(misled)).rejects.toThrow('a path outside');
  expect(readIfPresent(secret)).not.toBeNull();
});

test('a variable that Steward sets is kept, though the runner has the same', async () => {
  const { user } = await startApart();
  expect([confine({ ...user.env, CI: 'true' }, user).CI, confine(user.runnersEnv, user).CI]).toEqual([
    'true',
    undefined,
  ]);
});
