/** The real runner, with real tmux, git and Claude Code, linked to a control plane that only records what it is sent. */
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { statusOf } from '@steward/core';
import { makeSandbox, RecordingControlPlane, startFakeModel } from '@steward/testkit';
import pino from 'pino';
import { expect, onTestFinished } from 'vitest';
import { parse, stringify } from 'yaml';
import { FIELDS } from '../packages/core/round.fixture.ts';
import { replaceFile } from './host/files.ts';
import { attachArgv, startRunner } from './index.ts';

/** `configured` gives the top of its runner.yaml, from the sandbox. */
export async function startHost({
  settings = {},
  repository: repositoryOptions = {},
  subscription = false,
  configured,
} = {}) {
  const model = await startFakeModel();
  const sandbox = makeSandbox({ modelUrl: model.url, subscription });
  const { env } = sandbox;
  const control = await RecordingControlPlane.start(settings);
  const problems = [];
  let runner = null;

  async function start() {
    const { url } = control;
    const heard = control.wire.length;
    const log = pino({ level: 'silent' });
    runner = await startRunner({
      home: env.STEWARD_HOME,
      url,
      token: 'made-up',
      env,
      log,
      onProblem: (line) => problems.push(line),
    });
    if (control.reachable) await expect.poll(() => control.wire.length).toBeGreaterThan(heard);
  }

  const configFile = join(env.STEWARD_HOME, 'runner.yaml');
  if (configured) writeFileSync(configFile, stringify({ version: 1, ...configured(sandbox) }));

  /** Adds to runner.yaml, at its top and in its first checkout. */
  function configure(top, checkout = {}) {
    const {
      checkouts: [first, ...others],
      ...config
    } = parse(readFileSync(configFile, 'utf8'));
    replaceFile(configFile, stringify({ ...config, checkouts: [{ ...first, ...checkout }, ...others], ...top }));
  }
  const duty = (name) => [...control.duties.values()].find((one) => one.name === name);
  const wish = (name, wish = { wish: 'run' }) => control.ask({ ask: 'duty', dutyId: duty(name).id, by: 'Owner', wish });

  async function run(title, steps, fields = {}) {
    const id = `t${control.tasks.size + 1}`;
    const talk = model.conversation(title).script(...steps);
    expect(await control.command(id, { verb: 'run', number: 1, fields: { ...FIELDS, title, ...fields } })).toBeNull();
    const task = () => control.tasks.get(id);
    async function tmux(command, ...args) {
      const [program, ...attach] = await attachArgv(env.STEWARD_HOME, id, env);
      return execFileSync(program, [...attach.slice(0, -3), command, '-t', attach.at(-1), ...args], {
        env,
        encoding: 'utf8',
      });
    }
    return {
      id,
      talk,
      task,
      tmux,
      round: () => task().rounds.at(-1),
      incidents: () => [...control.incidents.values()].filter(({ taskId }) => taskId === id),
      until: (status) => expect.poll(() => statusOf(task())).toBe(status),
      untilRequests: (count) => expect.poll(() => talk.requests.length).toBeGreaterThanOrEqual(count),
      untilShown: (text) => expect.poll(() => tmux('capture-pane', '-p')).toContain(text),
      hasSession: async () => (await attachArgv(env.STEWARD_HOME, id, env)) !== null,
      kill: async (signal = 'SIGKILL') =>
        process.kill(Number(await tmux('display-message', '-p', '#{pane_pid}')), signal),
    };
  }

  onTestFinished(async () => {
    await runner?.stop();
    control.close();
    sandbox.remove();
    await model.close();
  });
  await start();
  const repository = sandbox.makeRepository('shop', repositoryOptions);
  await control.ask({ ask: 'add_checkout', projectId: 'shop', path: repository.path, install: true, copy: null });
  return {
    model,
    sandbox,
    repository,
    control,
    problems,
    run,
    configure,
    duty,
    wish,
    start,
    stop: () => runner.stop(),
  };
}
