/** A server, a worker, PostgreSQL, Redis and a paired runner as real processes, with scripted agents in a real tmux. */
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createORPCClient } from '@orpc/client';
import { OpenAPILink } from '@orpc/openapi-client/fetch';
import { API_PREFIX, contract } from '@steward/protocol';
import { startFakeReceiver } from '@steward/testkit';
import { build } from 'esbuild';
import { execa } from 'execa';
import { ROOT } from '../../../scripts/prepare.js';
import { makeHost } from '../steward.fixture.ts';
import { startCluster } from '../up/apart.fixture.ts';
import { makeSmallDisk } from './small-disk.fixture.ts';

export const COMMAND = [process.execPath, join(ROOT, 'dist/cli.js')];

export const apiAt = (url: string, token: string) =>
  createORPCClient(new OpenAPILink(contract, { url: url + API_PREFIX, headers: { authorization: `Bearer ${token}` } }));

export async function childrenOf(pid: number) {
  const { stdout } = await execa('ps', ['-A', '-o', 'ppid=,pid=']);
  const pairs = stdout.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  return pairs.flatMap(([parent, child]) => (parent === pid ? [child] : []));
}

function signal(pid: number, name: string) {
  try {
    process.kill(pid, name);
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

/** Puts the demo's agent, with other plays, where `claude` is. It writes down each of its starts. */
async function installAgent({ root }) {
  const [outfile, program] = [join(root, 'agent.mjs'), join(root, 'bin/claude')];
  const path = join(ROOT, 'apps/cli/faults/plays.fixture.ts');
  const plays = {
    name: 'plays',
    setup: ({ onResolve }) => onResolve({ filter: /shop\/plays\.ts$/ }, () => ({ path })),
  };
  const entryPoints = [join(ROOT, 'apps/cli/demo/agent/main.ts')];
  await build({ entryPoints, outfile, bundle: true, platform: 'node', format: 'esm', plugins: [plays] });
  rmSync(program);
  const script = `#!/bin/sh\n[ "$1" = auth ] || echo "\${PWD##*/}" >>"$HOME/starts"\nexec node ${outfile} "$@"\n`;
  writeFileSync(program, script, { mode: 0o700 });
}

/** `onEnd` is given what undoes each step. */
export async function setStage(onEnd) {
  const disk = makeSmallDisk();
  onEnd(disk.remove);
  const host = await makeHost({ command: COMMAND, env: { STEWARD_HOME: disk.path } });
  onEnd(host.remove);
  const { sandbox } = host;
  const planeHome = { STEWARD_HOME: sandbox.env.STEWARD_HOME };
  const [cluster, receiver] = await Promise.all([
    startCluster(host, planeHome),
    startFakeReceiver(),
    installAgent(sandbox),
  ]);
  onEnd(() => Promise.all([cluster.remove(), receiver.close()]));
  let [server, worker] = await Promise.all([cluster.start('server'), cluster.start('worker')]);
  const { url } = server;
  const api = apiAt(url, JSON.parse((await host.run(['token', 'create', '--json'], { env: planeHome })).stdout).token);

  writeFileSync(join(disk.path, 'runner.yaml'), 'version: 1\nsmallModel: off\nroundsAtOnce: 16\ncheckouts:\n');
  const { runnerId } = await host.json('runner', 'pair', url, (await api.pairings.create({})).code);
  const tmux = async (...args: string[]) =>
    (
      await execa('tmux', ['-S', join(disk.path, 'runner/tmux.sock'), ...args], {
        env: sandbox.env,
        extendEnv: false,
        reject: false,
      })
    ).stdout;
  const timesIn = (file: string, line: string) => {
    const path = join(sandbox.env.HOME, file);
    return existsSync(path)
      ? readFileSync(path, 'utf8')
          .split('\n')
          .filter((other) => other === line).length
      : 0;
  };

  const stage = {
    ...{ api, disk, sandbox, receiver, runnerId, tmux, redis: cluster.redis, databaseUrl: cluster.postgres.url },
    journal: join(disk.path, 'runner/journal.jsonl'),
    runner: null,
    runnerLog: () => readFileSync(join(disk.path, 'logs/steward.log'), 'utf8'),
    /** By the agents' own count. */
    promptsOf: ({ title }) => timesIn('prompts', title),
    startsOf: ({ id }) => timesIn('starts', id),

    async startRunner() {
      stage.runner = host.run(['runner', 'run']);
      const quit = stage.runner.then(({ stderr }) => Promise.reject(new Error(stderr)));
      await Promise.race([once(stage.runner.stdout, 'data'), quit]);
    },
    async killRunner() {
      stage.runner.kill('SIGKILL');
      await stage.runner;
    },
    async signalTmux(name: string) {
      const pid = Number(await tmux('display-message', '-p', '#{pid}'));
      if (!(pid > 0)) throw new Error('The runner has no tmux server.');
      signal(pid, name);
      return (next: string) => signal(pid, next);
    },

    /** Each of these returns what starts it again. */
    async killServer() {
      await server.signal('SIGKILL');
      return async () => {
        server = await cluster.start('server', {}, new URL(url).port);
      };
    },
    async killWorker() {
      await worker.signal('SIGKILL');
      return async () => {
        worker = await cluster.start('worker');
      };
    },
    async killDatabase() {
      const { postgres } = cluster;
      signal(postgres.pid(), 'SIGSTOP');
      for (const pid of await childrenOf(postgres.pid())) signal(pid, 'SIGKILL');
      await postgres.stop('SIGKILL');
      // It will not start while the last of its old processes has yet to let go of their memory.
      const start = (tries = 20) =>
        postgres
          .start()
          .catch((error) => (tries > 0 ? sleep(250).then(() => start(tries - 1)) : Promise.reject(error)));
      return start;
    },
  };

  onEnd(async () => {
    if (stage.runner) await stage.killRunner();
    await tmux('kill-server');
  });
  await stage.startRunner();
  const project = await api.projects.add({ path: sandbox.makeRepository('shop').path });
  await api.channels.addWebhook({ project: project.id, url: receiver.url, format: 'json' });
  return Object.assign(stage, { project, run: (title) => api.tasks.create({ project: project.id, title }) });
}
