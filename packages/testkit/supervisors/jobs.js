/**
 * Really runs a service, with only its own environment, and starts it again as its definition says. Each has a minder,
 * which is this file as a program. A cgroup is played by a limit on CPU time with a value of its own, which every
 * descendant inherits whatever it does to its session or environment.
 */
import { spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

/**
 * `kills` is what a stop ends besides the main process.
 * @typedef {{ argv: string[], env: Record<string, string>, output: string, restart: 'always' | 'on-failure' | 'no', kills: 'cgroup' | 'group' | 'nothing' }} Job
 * @typedef {{ minder: number, pid: number | null, starts: number, mark: number }} State
 */

const SELF = fileURLToPath(import.meta.url);
const RESTART_MS = 300;

/** @type {(file: string) => State | null} */
export const stateOf = (file) => (fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : null);

/** @type {(file: string, job: Job) => Promise<void>} */
export async function startJob(file, job) {
  if (stateOf(file)) return;
  const minder = spawn(process.execPath, [SELF, file, JSON.stringify(job)], {
    detached: true,
    stdio: 'ignore',
    env: {},
  });
  minder.unref();
  while (!stateOf(file)) await sleep(10);
}

/** @type {(file: string) => Promise<void>} */
export async function stopJob(file) {
  const state = stateOf(file);
  if (state) process.kill(state.minder, 'SIGTERM');
  while (stateOf(file)) await sleep(10);
}

/** @type {(mark: number) => number[]} */
function membersOf(mark) {
  return fs.readdirSync('/proc').flatMap((pid) => {
    try {
      return fs.readFileSync(`/proc/${pid}/limits`, 'utf8').includes(` ${mark} `) && /^\d+$/.test(pid)
        ? [Number(pid)]
        : [];
    } catch {
      return [];
    }
  });
}

/** @type {(file: string, job: Job) => Promise<void>} */
async function mind(file, { argv, env, output, restart, kills }) {
  const mark = randomInt(1e9, 2e9);
  const stopping = once(process, 'SIGTERM').then(() => 'stop');
  const alive = setInterval(() => {}, 60_000);
  /** @type {(pid: number | null, starts: number) => void} */
  const record = (pid, starts) => {
    fs.writeFileSync(`${file}.new`, JSON.stringify({ minder: process.pid, pid, starts, mark }));
    fs.renameSync(`${file}.new`, file);
  };
  const log = fs.openSync(output, 'a');
  for (let starts = 1; ; starts++) {
    const marked = ['-c', `ulimit -S -t ${mark}; exec "$@"`, 'sh', ...argv];
    const main = spawn('/bin/sh', marked, {
      env: /** @type {NodeJS.ProcessEnv} */ (env),
      cwd: '/',
      detached: true,
      stdio: ['ignore', log, log],
    });
    const [pid, ended] = [Number(main.pid), once(main, 'exit')];
    record(pid, starts);
    const isStopping = (await Promise.race([stopping, ended])) === 'stop';
    main.kill('SIGTERM');
    const [code] = await ended;
    for (const target of { cgroup: () => membersOf(mark), group: () => [-pid], nothing: () => [] }[kills]()) {
      try {
        process.kill(target, 'SIGKILL');
      } catch {
        // It has ended already.
      }
    }
    const again = restart === 'always' || (restart === 'on-failure' && code !== 0);
    record(null, starts);
    if (isStopping || (await Promise.race([stopping, ...(again ? [sleep(RESTART_MS)] : [])]))) break;
  }
  clearInterval(alive);
  fs.rmSync(file);
}

if (process.argv[1] === SELF) await mind(process.argv[2] ?? '', JSON.parse(process.argv[3] ?? ''));
