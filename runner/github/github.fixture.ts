/** The runner's tasks and forge job, with real git and the fake GitHub, and no agent. The test moves the clock. */
import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { changeRound, changeTask, DEFAULT_SETTINGS, minutes, startRound } from '@steward/core';
import { makeSandbox, startFakeGitHub } from '@steward/testkit';
import { onTestFinished, vi } from 'vitest';
import { FIELDS } from '../../packages/core/round.fixture.ts';
import { Checkouts } from '../checkouts/checkouts.ts';
import { RunnerConfig } from '../checkouts/config.ts';
import { answerRequest } from '../checkouts/requests.ts';
import { buildEnvironment } from '../host/environment.ts';
import { Home } from '../host/home.ts';
import { Journal } from '../journal/journal.ts';
import { TaskRemotes } from '../moving/task-remotes.ts';
import { Forges } from '../publish/forges.ts';
import { publish } from '../publish/publish.ts';
import { addWorktree } from '../rounds/worktree.ts';
import { handleCommand } from '../tasks/commands.ts';
import { TaskStore } from '../tasks/store.ts';
import { Incidents } from '../watch/incidents.ts';

export async function startOnGitHub({
  publish: mode = 'pull_request',
  loggedIn = true,
  env: more = {},
  ...place
} = {}) {
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true });
  const sandbox = makeSandbox({ modelUrl: 'http://127.0.0.1:1' });
  const github = await startFakeGitHub(sandbox);
  Object.assign(sandbox.env, more);
  const repository = sandbox.makeRepository('shop');
  const shop = github.host(repository, place);
  if (loggedIn) github.logIn(shop.host);
  const settings = { ...DEFAULT_SETTINGS, publish: mode };
  const [home, env] = [new Home(sandbox.env.STEWARD_HOME), buildEnvironment(sandbox.env)];
  mkdirSync(dirname(home.journal), { recursive: true });
  const [config, journal] = [new RunnerConfig(home.config), new Journal(home.journal)];
  config.add({ project: 'shop', path: repository.path, baseBranch: 'main', setup: [], copy: [] });
  const checkouts = new Checkouts(config, journal, env, home);
  const parts = {
    home,
    env,
    config,
    journal,
    checkouts,
    incidents: new Incidents(journal),
    taskRemotes: new TaskRemotes(() => parts),
    settings: { of: () => settings },
  };

  /** All that was only in memory is lost. */
  async function restart() {
    parts.forges?.stop();
    Object.assign(parts, { tasks: new TaskStore(home, journal, env), forges: new Forges(() => parts, sandbox.env) });
    await parts.tasks.load();
  }

  async function command(order) {
    const id = randomUUID();
    await handleCommand(parts, 'local', { id, projectId: 'shop', taskId: 't1', by: 'Owner', expiresAt: null, order });
    return journal.state.commands.get(id);
  }

  const task = () => parts.tasks.get('t1');
  const change = (how) => parts.tasks.update('t1', how);

  /** The queued round runs, commits and finishes, and its commit is published as any other. */
  async function finish(summary = 'Done.', file = 'work.txt') {
    const stamp = { at: Date.now(), by: null };
    const base = task().base ?? { branch: 'main', commit: repository.git('rev-parse', 'main') };
    await change((latest) => changeTask(startRound(latest, settings, stamp.at), 'noted', stamp, { base }));
    await addWorktree(checkouts.open('shop').repository, task(), base.commit);
    const git = (...args) => repository.git('-C', task().worktree.path, ...args);
    git('-c', `alias.work=!echo ${randomUUID()} > ${file} && git add . && git commit -qm Work`, 'work');
    const candidate = { commit: git('rev-parse', 'HEAD'), summary, at: stamp.at, publication: null };
    await change((latest) =>
      changeRound(latest, latest.rounds.length, 'noted', stamp, () => ({ phase: 'verifying', candidate })),
    );
    await publish(parts, task(), task().rounds.at(-1), candidate, new AbortController().signal);
  }

  onTestFinished(async () => {
    vi.useRealTimers();
    parts.forges.stop();
    await github.close();
    sandbox.remove();
  });
  await restart();
  return {
    ...{ sandbox, github, repository, shop, parts, settings, restart, command, task, finish },
    run: (more = {}) => command({ verb: 'run', number: 1, fields: { ...FIELDS, brief: 'It hangs.' }, ...more }),
    feedback: () => command({ verb: 'feedback', round: task().rounds.length, text: 'More' }),
    ask: (request) => answerRequest(parts, request),
    forge: () => journal.state.checkouts.get('shop').forge,
    async look(afterMs = minutes(10)) {
      vi.setSystemTime(Date.now() + afterMs);
      await parts.forges.tend('shop');
    },
  };
}
