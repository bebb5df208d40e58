/**
 * `npm run dev -- [OPTIONS OF UP]`: `steward up` on a home of its own, with its pages relayed from Next's dev server.
 * Next reloads a page as it is saved. Any other change compiles the Node side and restarts it.
 */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { digestOf, prepare, ROOT } from './prepare.js';

const HOME = join(ROOT, '.cache/dev');
const PORT = '7840';
const LOOK_AGAIN_MS = 500;

/** @typedef {import('node:child_process').ChildProcess} Child */

/** @returns {Promise<number>} */
async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (probe.address());
  await once(probe.close(), 'close');
  return port;
}

/**
 * @param {string[]} args
 * @param {Record<string, string>} env
 * @returns {Child}
 */
const node = (args, env) =>
  spawn(process.execPath, args, {
    cwd: ROOT,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'inherit', 'inherit'],
  });

/** @param {Child | undefined} child */
const isRunning = (child) => child?.exitCode === null && child.signalCode === null;

/** @param {Child | undefined} child */
async function stop(child) {
  if (child && isRunning(child) && child.kill('SIGTERM')) await once(child, 'exit');
}

/** @param {unknown} error */
const complain = (error) => console.error(error instanceof Error ? error.message : error);

async function develop() {
  await prepare([]);
  let isStopping = false;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => {
      isStopping = true;
    });
  }
  const pagesPort = String(await freePort());
  const dev = ['dev', 'apps/web', '--hostname', '127.0.0.1', '--port', pagesPort];
  const next = node(['node_modules/next/dist/bin/next', ...dev], { NEXT_TELEMETRY_DISABLED: '1' });
  /** @type {Child | undefined} */
  let steward;

  async function restart() {
    await prepare(['node']);
    const up = ['dist/cli.js', 'up', '--port', PORT, ...process.argv.slice(2), ...(steward ? ['--no-open'] : [])];
    await stop(steward);
    // The person's own database and address belong to their real Steward.
    const unset = { DATABASE_URL: '', REDIS_URL: '', STEWARD_PUBLIC_URL: '' };
    steward = node(up, { ...unset, STEWARD_HOME: HOME, STEWARD_DEV_PORT: pagesPort });
  }

  // Source that does not compile leaves the last good server running.
  for (let tried = ''; !isStopping && isRunning(next); await sleep(LOOK_AGAIN_MS)) {
    const digest = digestOf('node');
    if (digest === tried) continue;
    tried = digest;
    await restart().catch(complain);
  }
  await Promise.all([stop(steward), stop(next)]);
  if (!isStopping) throw new Error('Next’s dev server ended. Put right what it says above, then start again.');
}

await develop().catch((error) => {
  complain(error);
  process.exitCode = 1;
});
