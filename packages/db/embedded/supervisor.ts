/** Runs the embedded database in a process of its own, and starts it again at the same address whenever it dies. */
import { type ChildProcess, fork } from 'node:child_process';
import { chmodSync, mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { shortPath } from '@steward/lock';
import type { Logger } from 'pino';
import { causeOf, DatabaseProblem } from '../problem.ts';
import { gatewayUrl } from './gateway.ts';

export type Report = { type: 'ready' } | { type: 'warning'; text: string } | { type: 'failed'; problem: string };
export type EmbeddedDatabase = { url: string; stop(): Promise<void> };

type Options = {
  folder: string;
  log: Pick<Logger, 'info' | 'warn' | 'error'>;
  /** The compiled `main.ts`, when it is not beside this file. */
  program?: string;
};
type Launch = {
  child: ChildProcess;
  ready: Promise<void>;
  /** Gives the reason, in words. */
  ended: Promise<string>;
};

const RESTART_MS = { first: 200, longest: 30_000 };
const STEADY_MS = 60_000;
const STOP_MS = 15_000;

function launch({ folder, log, program }: Options, socketFolder: string): Launch {
  const file = program ?? fileURLToPath(new URL('database.js', import.meta.url));
  const child = fork(file, [resolve(folder), socketFolder, String(process.pid)], {
    // The optimising compiler costs hundreds of megabytes and gains little here, and most functions never run.
    execArgv: ['--liftoff-only', '--wasm-lazy-validation'],
    // Out of the terminal's process group, where Ctrl-C would reach it.
    detached: true,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    env: { NODE_ENV: 'production' },
  });
  let problem: string | undefined;
  const ready = new Promise<void>((resolveReady) => {
    child.on('message', (report: Report) => {
      if (report.type === 'ready') resolveReady();
      else if (report.type === 'warning') log.warn(report.text);
      else problem ??= report.problem;
    });
  });
  const ended = new Promise<string>((resolveEnded) => {
    const end = (how: string): void => resolveEnded(problem ?? `The database's process ended (${how}).`);
    child.on('error', (error) => end(causeOf(error)));
    // Its last report may still be in the channel when the exit is seen.
    child.on('exit', (code, signal) => {
      const how = signal ?? `exit code ${code}`;
      if (child.connected) child.once('disconnect', () => end(how));
      else end(how);
    });
  });
  void ready.then(() => log.info({ databasePid: child.pid }, 'The embedded database is ready'));
  return { child, ready, ended };
}

export async function startEmbeddedDatabase(options: Options): Promise<EmbeddedDatabase> {
  // Whoever can reach the socket is the database's superuser.
  mkdirSync(options.folder, { recursive: true });
  chmodSync(options.folder, 0o700);
  const sockets = shortPath(options.folder);
  const stopping = new AbortController();

  let current = launch(options, sockets.path);
  const problem = await Promise.race([current.ready, current.ended]);
  if (problem) {
    sockets.dispose();
    throw new DatabaseProblem(problem);
  }

  async function supervise(): Promise<void> {
    for (let waitMs = RESTART_MS.first; ; waitMs = Math.min(2 * waitMs, RESTART_MS.longest)) {
      const startedAt = Date.now();
      const reason = await current.ended;
      if (stopping.signal.aborted) return;
      options.log.error(`${reason} Starting it again.`);
      if (Date.now() - startedAt > STEADY_MS) waitMs = RESTART_MS.first;
      await sleep(waitMs, undefined, { signal: stopping.signal }).catch(() => {});
      if (stopping.signal.aborted) return;
      current = launch(options, sockets.path);
    }
  }
  const supervised = supervise();

  return {
    url: gatewayUrl(sockets.path),
    async stop(): Promise<void> {
      stopping.abort();
      const { child } = current;
      if (child.connected) child.disconnect();
      const lastResort = setTimeout(() => child.kill('SIGKILL'), STOP_MS);
      await supervised;
      clearTimeout(lastResort);
      sockets.dispose();
    },
  };
}
