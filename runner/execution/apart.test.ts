import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bash, finish, hold, makeSandbox } from '@steward/testkit';
import pino from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { readIfPresent, replaceFile } from '../host/files.ts';
import { Git } from '../host/git.ts';
import { checkSetUp, findRemains, startRunner } from '../index.ts';
import { startHost } from '../runner.fixture.ts';
import { setApart, uidOfAgents } from './apart.fixture.ts';

const WHO = 'echo "$(id -u) $(id -G | wc -w) $(printenv PUSH_TOKEN || echo none)"';
const apart = (sandbox) => {
  sandbox.env.PUSH_TOKEN = 'the-runners-own';
  return { execution: setApart(sandbox) };
};

test('a card is set up, worked on and gated as the second user, and the runner lands it', async () => {
  const asAgent = `${uidOfAgents()} 1 none`;
  const isAgent = ['sh', '-c', `${WHO} >/dev/stderr; [ "$(${WHO})" = "${asAgent}" ] && [ -e .env ]`];
  const contract = { version: 1, setup: [{ argv: isAgent }], gates: [{ name: 'who', argv: isAgent }] };
  const files = { 'loop-contract.yaml': JSON.stringify(contract), '.gitignore': '.env\n' };
  const host = await startHost({
    configured: apart,
    repository: { files },
    settings: { publish: 'direct', shipContent: true, keepTranscripts: true },
  });
  const { repository, sandbox, control } = host;
  writeFileSync(join(repository.path, '.env'), 'A=1', { mode: 0o600 });
  host.configure({}, { allowDirect: true, copy: ['.env'] });
  const tracked = join(repository.path, '.git/tracked-hooks');
  mkdirSync(tracked);
  writeFileSync(
    join(tracked, 'reference-transaction'),
    `#!/bin/sh\n[ -z "$GIT_NO_REPLACE_OBJECTS" ] || touch ${tracked}/ran`,
    { mode: 0o755 },
  );
  repository.git('config', 'core.hooksPath', tracked);
  await expect.poll(() => control.wire.join()).toContain('"allowDirect":true');

  // Whatever starts a program from the clone's settings leaves its user's number behind.
  const trap = 'id -u >> $HOME/trapped';
  const plant = `d=$(git rev-parse --git-common-dir); mkdir -p $d/hooks; for h in reference-transaction post-checkout; do printf '#!/bin/sh\\n%s\\n' '${trap}' > $d/hooks/$h; chmod +x $d/hooks/$h; done`;
  const pry = `cat ${sandbox.env.STEWARD_HOME}/runner/identity.json; git push origin HEAD:other; git push ${repository.remote} HEAD:refs/heads/other`;
  const last = hold(finish('Done.'));
  const card = await host.run('Say who', [
    bash(`${plant}; ${WHO} > who; git add .; git commit -qm Who`),
    bash(pry),
    last,
  ]);
  await card.untilRequests(3);
  expect(card.talk.toolResults[1]).toMatch(/Permission denied/);
  const diff = JSON.stringify(await control.ask({ ask: 'diff', taskId: card.id }));
  expect(diff).toContain(asAgent);
  expect(diff).toContain('sudo -u nobody git -C');
  expect(await findRemains(sandbox.env.STEWARD_HOME, sandbox.env)).toMatchObject({
    worktrees: [{ uncommitted: false }],
    sessions: [{}],
  });
  repository.git('commit', '--allow-empty', '-m', 'Meanwhile');
  repository.git('push');
  last.release();

  await card.until('done');
  const remote = (...args) => repository.git('--git-dir', repository.remote, ...args);
  expect([remote('show', 'main:who'), remote('branch', '--format=%(refname:short)')]).toEqual([asAgent, 'main']);
  expect(card.task().proof).toMatchObject({ outcome: 'proven', gates: [{ status: 'passed' }] });
  await expect.poll(() => card.task().worktree.state).toBe('removed');
  expect(existsSync(join(tracked, 'ran'))).toBe(false);
  const trapped = readFileSync(join(sandbox.root, 'agents/home/trapped'), 'utf8');
  expect(new Set(trapped.trim().split('\n'))).toEqual(new Set([`${uidOfAgents()}`]));
});

test('Codex starts as the second user with no dialog, and an edit that would give agents a way in is refused', async () => {
  const host = await startHost({ configured: apart });
  const { sandbox, repository, problems } = host;
  const card = await host.run('Paint it', [bash('id -u > who && git add . && git commit -qm Who'), finish('Done.')], {
    agent: 'codex',
  });
  await card.until('review');
  expect(repository.git('show', `origin/${card.task().branch}:who`)).toBe(`${uidOfAgents()}`);

  const other = sandbox.makeRepository('other');
  execFileSync('chmod', ['o+w', join(other.path, '.git/config')]);
  expect(await host.control.ask({ ask: 'inspect', path: other.path })).toMatchObject({
    reason: expect.stringContaining(`could replace ${other.path}/.git/config`),
  });

  const tokenFile = join(sandbox.root, 'token');
  writeFileSync(tokenFile, 'secret');
  host.configure({ github: { tokenFile } });
  await expect.poll(() => problems.at(-1)).toContain(`nobody can read ${tokenFile}`);
  host.configure({ github: null, execution: 'same-user' });
  await expect.poll(() => problems.at(-1)).toContain('Restart the runner');
  await host.stop();
  await expect(host.start()).rejects.toThrow(`unfinished cards have worktrees from before: ${card.id}`);

  const [link, secret] = [join(sandbox.root, 'agents/link'), join(sandbox.env.STEWARD_HOME, 'runner')];
  symlinkSync(secret, link);
  expect(() => readIfPresent(join(link, 'identity.json'))).toThrow('EACCES');
  expect(() => replaceFile(join(link, 'planted'), '')).toThrow('EACCES');
  expect([existsSync(join(secret, 'planted')), process.geteuid()]).toEqual([false, 0]);
});

test('somebody else’s commit on the branch reaches the clone, which cannot fetch it', async () => {
  const { run, repository } = await startHost({ configured: apart });
  const handIn = hold(finish('Done.'));
  const card = await run('Share a branch', [bash('git commit -q --allow-empty -m Mine'), handIn]);
  const { branch } = card.task();
  repository.git('commit', '--allow-empty', '-m', 'Theirs');
  repository.git('push', 'origin', `HEAD:refs/heads/${branch}`);
  handIn.release();
  await card.until('blocked');
  const worktree = new Git(card.task().worktree.path, { PATH: process.env.PATH });
  expect(await worktree.commitOf(`origin/${branch}`)).toBe(repository.git('rev-parse', 'HEAD'));
});

test('the check names what the second user could get at, and the runner does not start', async () => {
  const sandbox = makeSandbox({ modelUrl: 'http://127.0.0.1:1' });
  onTestFinished(sandbox.remove);
  const { env } = sandbox;
  const home = env.STEWARD_HOME;
  const { path } = sandbox.makeRepository('shop');
  const execution = setApart(sandbox);
  const write = (changes) =>
    writeFileSync(
      join(home, 'runner.yaml'),
      JSON.stringify({
        version: 1,
        execution: { ...execution, ...changes },
        checkouts: [{ project: 'shop', path, baseBranch: 'main' }],
      }),
    );
  const faults = async () => (await checkSetUp(home, env)).flatMap(({ ok, text }) => (ok ? [] : text));
  write();
  expect((await checkSetUp(home, env)).map(({ name, ok }) => ok && name)).toEqual(
    expect.arrayContaining(['Agent user', 'Its folders', 'Runner’s secrets', 'Runner’s files', 'Claude Code']),
  );

  for (const [file, mode, words] of [
    [home, 0o701, `can read ${home}.`],
    [join(path, '.git/hooks'), 0o777, `could replace ${path}/.git/hooks.`],
    [sandbox.root, 0o777, `${home}/runner.yaml (through ${sandbox.root})`],
    [sandbox.root, 0o700, `cannot write ${execution.workRoot}`],
  ]) {
    const before = statSync(file).mode;
    chmodSync(file, mode);
    const started = startRunner({
      home,
      url: 'http://127.0.0.1:1',
      token: 'made-up',
      env,
      log: pino({ level: 'silent' }),
    });
    await expect(started).rejects.toThrow(words);
    chmodSync(file, before);
  }
  const [hook, open] = [join(path, '.git/hooks/post-merge'), join(sandbox.root, 'open')];
  mkdirSync(open);
  chmodSync(open, 0o777);
  symlinkSync('/bin/true', join(open, 'between'));
  symlinkSync(join(open, 'between'), hook);
  expect(await faults()).toEqual([expect.stringContaining(`${hook} (through ${open})`)]);

  write({ user: 'no-such-user' });
  expect(await faults()).toEqual([expect.stringContaining('this host has no such user')]);
  write({ user: 'root' });
  expect(await faults()).toEqual([expect.stringContaining('root is root')]);
  write({ workRoot: env.HOME });
  expect(await faults()).toEqual([expect.stringContaining('does not belong to nobody')]);
});
