/**
 * A real runner with real git and no agent: its tasks are written as `verifying` before it starts. The gate, the remote's
 * hooks and a `git` on the PATH each run a script that the test may replace, and the first two log what they saw.
 */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { admit, changeRound, changeTask, DEFAULT_SETTINGS, startRound, statusOf } from '@steward/core';
import { makeSandbox, RecordingControlPlane } from '@steward/testkit';
import pino from 'pino';
import { expect, onTestFinished } from 'vitest';
import { FIELDS } from '../../packages/core/round.fixture.ts';
import { Checkouts } from '../checkouts/checkouts.ts';
import { RunnerConfig } from '../checkouts/config.ts';
import { Home } from '../host/home.ts';
import { startRunner } from '../index.ts';
import { Journal } from '../journal/journal.ts';
import { SettingsCache } from '../link/settings.ts';
import { pinForRound } from '../proving/pin.ts';
import { addWorktree } from '../rounds/worktree.ts';
import { TaskStore } from '../tasks/store.ts';

const RUNNER = `
import pino from 'pino';
import { startRunner } from './dist/runner.js';
const { env, argv } = process;
await startRunner({ home: env.STEWARD_HOME, url: argv[1], token: 'made-up', env, log: pino({ level: 'silent' }) });`;

/** Sets `$call` to git's command, which is the first word after its own options. */
const NAME_CALL = 'name() { while [ "$1" = -C ] || [ "$1" = -c ]; do shift 2; done; call=$1; }; name "$@"';

export async function makeLanding({ publish = 'direct', allowDirect = true, contract = {}, remote = true } = {}) {
  const sandbox = makeSandbox({ modelUrl: 'http://127.0.0.1:1' });
  const { env, root } = sandbox;
  const at = (name) => join(root, name);
  const script = (path, text) => writeFileSync(path, `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  const hook = (name) => `[ ! -e ${at(name)} ] || . ${at(name)}`;
  const lines = (name) => (existsSync(at(name)) ? readFileSync(at(name), 'utf8').split('\n').slice(0, -1) : []);

  const gates = [{ name: 'test', argv: [at('gate')] }];
  const files = { 'loop-contract.yaml': JSON.stringify({ version: 1, gates, ...contract }) };
  const repository = sandbox.makeRepository('shop', { remote, files });
  const realGit = realpathSync(at('bin/git'));
  rmSync(at('bin/git'));
  script(at('bin/git'), `real=${realGit}\n${NAME_CALL}\n[ "$1" != -C ] || ${hook('on-git')}\nexec $real "$@"`);
  script(at('gate'), `${hook('on-gate')}\necho passed $(git rev-parse HEAD) >> ${at('events')}`);
  if (remote) {
    mkdirSync(join(repository.remote, 'hooks'), { recursive: true });
    script(join(repository.remote, 'hooks/pre-receive'), hook('on-receive'));
    script(join(repository.remote, 'hooks/post-receive'), `read _ new _; echo received $new >> ${at('events')}`);
  }
  const onRemote = (...args) => repository.git('--git-dir', repository.remote, ...args);
  // Somebody else's commit on the remote's main, which adds one file. It passes no hook, so it is no event.
  script(
    at('move-base'),
    `export GIT_DIR=${repository.remote} HOME=${env.HOME}
tree=$( (git ls-tree main; printf '100644 blob %s\\ttheirs-%s\\n' $(echo theirs | git hash-object -w --stdin) $$) | git mktree)
git update-ref refs/heads/main $(git commit-tree -p main -m Theirs $tree)`,
  );

  const home = new Home(env.STEWARD_HOME);
  const settings = { ...DEFAULT_SETTINGS, publish };
  const checkout = { project: 'shop', path: repository.path, baseBranch: 'main', allowDirect };
  mkdirSync(home.state, { recursive: true });
  writeFileSync(home.config, JSON.stringify({ version: 1, checkouts: [checkout] }));
  new SettingsCache(home.settings).replace([{ projectId: 'shop', settings }]);
  const control = await RecordingControlPlane.start(settings);
  let stop = async () => {};

  /** The runner's own stores, for while it is not running. */
  async function offline() {
    const [config, journal] = [new RunnerConfig(home.config), new Journal(home.journal)];
    const tasks = new TaskStore(home, journal, env);
    await tasks.load();
    const checkouts = new Checkouts(config, journal, env, home);
    return { home, env, config, journal, tasks, checkouts, budgets: { prices: () => [] } };
  }

  async function seed(id, changes = { [`${id}.txt`]: 'work' }, summary = 'It works now.') {
    const parts = await offline();
    const stamp = { at: Date.now(), by: null };
    const identity = { id, projectId: 'shop', runnerId: 'local', number: 1, commandId: 'c1' };
    const admitted = admit({ ...identity, worktreePath: home.worktree(id) }, FIELDS, 'Owner', stamp.at);
    const base = { branch: 'main', commit: repository.git('rev-parse', 'main') };
    const worktree = { ...admitted.worktree, state: 'ready' };
    await addWorktree(parts.checkouts.open('shop').repository, admitted, base.commit);
    const git = (...args) => repository.git('--no-pager', '-C', worktree.path, ...args);
    for (const [file, text] of Object.entries(changes)) {
      writeFileSync(join(worktree.path, file), text);
      git('add', '.');
      git('commit', '-m', `Write ${file}`);
    }
    const candidate = { commit: git('rev-parse', 'HEAD'), summary, at: stamp.at, publication: null };
    const started = changeTask(startRound(admitted, settings, stamp.at), 'noted', stamp, { base, worktree });
    const verifying = changeRound(started, 1, 'noted', stamp, () => ({ phase: 'verifying', candidate }));
    await parts.tasks.create({ ...verifying, revision: 1 });
    await pinForRound(parts, verifying, verifying.rounds[0], base);
    const task = () => control.tasks.get(id);
    return {
      ...{ id, task, candidate, branch: admitted.branch, worktree: worktree.path },
      until: (status) => expect.poll(() => statusOf(task() ?? null), { interval: 20 }).toBe(status),
      failure: () => task().rounds.at(-1).ending.failure,
      command: (order) => control.command(id, order),
    };
  }

  async function remove() {
    if (!existsSync(root)) return;
    rmSync(at('held'), { force: true });
    await stop();
    control.close();
    sandbox.remove();
  }

  onTestFinished(remove);
  return {
    ...{ at, lines, repository, control, onRemote, offline, seed, remove },
    /** `name` is `gate`, `receive` or `git`. The last sees the runner's calls, as `$call`, and can run `$real`. */
    on: (name, text) => writeFileSync(at(`on-${name}`), `${text}\n`),
    moveBase: () => repository.git('-c', `alias.move=!${at('move-base')}`, 'move'),
    /** Shell that waits until `release`. */
    hold() {
      writeFileSync(at('held'), '');
      return {
        wait: `echo >> ${at('reached')}; while [ -e ${at('held')} ]; do sleep 0.02; done`,
        reached: () => expect.poll(() => lines('reached').length, { interval: 20 }).toBeGreaterThan(0),
        release: () => rmSync(at('held')),
      };
    },
    async start() {
      const log = pino({ level: 'silent' });
      ({ stop } = await startRunner({ home: env.STEWARD_HOME, url: control.url, token: 'made-up', env, log }));
    },
    /** The compiled runner, in a process of its own whose id is in the file `pid`. `ended` gives the signal. */
    startProcess() {
      const options = { cwd: new URL('../..', import.meta.url), env, stdio: ['ignore', 'ignore', 'inherit'] };
      const child = spawn(process.execPath, ['--input-type=module', '-e', RUNNER, control.url], options);
      writeFileSync(at('pid'), String(child.pid));
      const ended = once(child, 'exit').then(([, signal]) => signal);
      stop = () => (child.kill('SIGKILL') ? ended : null);
      return { ended, kill: stop };
    },
  };
}
