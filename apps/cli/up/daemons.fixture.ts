/** A real PostgreSQL and a real Redis on loopback. Each can be stopped and started again; `remove` ends it for good. */
import { chownSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa, execaSync } from 'execa';
import { findProgram } from '../../../scripts/test-tools.js';
import { holdPort } from '../steward.fixture.ts';

function program(name: string) {
  const path = findProgram(name);
  if (!path) throw new Error(`This test needs ${name}. Install PostgreSQL and Redis.`);
  return path;
}

export async function freePort() {
  const { port, close } = await holdPort();
  await close();
  return String(port);
}

const inNewFolder = () => ({
  cwd: mkdtempSync(join(tmpdir(), 'steward-test-')),
  env: { LC_ALL: 'C' },
  extendEnv: false,
});

async function serve(name: string, args: string[], options) {
  let child;
  const daemon = {
    pid: () => child.pid,
    async start() {
      child = execa(program(name), args, { ...options, reject: false, all: true });
      const ready = new Promise((resolve) =>
        child.all.on('data', (text) => /ready to accept connections/i.test(text) && resolve(null)),
      );
      const quit = await Promise.race([ready, child]);
      if (quit) throw new Error(`${name} did not start: ${quit.all}`);
    },
    async stop(signal = 'SIGINT') {
      child.kill(signal);
      await child;
    },
    async remove() {
      await daemon.stop();
      rmSync(options.cwd, { recursive: true, force: true, maxRetries: 5 });
    },
  };
  await daemon.start();
  return daemon;
}

/** In a zone far from UTC. It does not sync its writes unless `settings` has `fsync: 'on'`. */
export async function launchPostgres(settings = {}) {
  const options = inNewFolder();
  // PostgreSQL will not run as root.
  if (process.getuid() === 0) {
    const [uid, gid] = ['-u', '-g'].map((flag) => Number(execaSync('id', [flag, 'nobody']).stdout));
    chownSync(options.cwd, uid, gid);
    Object.assign(options, { uid, gid });
  }
  await execa(program('initdb'), ['-D', 'data', '-U', 'steward', '-A', 'trust', '-E', 'UTF8', '--no-sync'], options);
  const port = await freePort();
  const all = { timezone: 'Asia/Tokyo', fsync: 'off', max_connections: 300, ...settings };
  const flags = Object.entries(all).flatMap(([name, value]) => ['-c', `${name}=${value}`]);
  const daemon = await serve('postgres', ['-D', 'data', '-h', '127.0.0.1', '-p', port, '-k', '', ...flags], options);
  return { ...daemon, url: `postgresql://steward@127.0.0.1:${port}/postgres` };
}

export async function launchRedis() {
  const port = await freePort();
  const daemon = await serve('redis-server', ['--bind', '127.0.0.1', '--port', port, '--save', ''], inNewFolder());
  const ask = async (...args: string[]) => (await execa(program('redis-cli'), ['-p', port, ...args])).stdout;
  return { ...daemon, url: `redis://127.0.0.1:${port}`, ask };
}
