import { chownSync } from 'node:fs';
import { join } from 'node:path';
import { execa, execaSync } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { column, scratchFolder } from '../../../packages/db/scratch.fixture.ts';
import { findProgram } from '../../../scripts/test-tools.js';
import { holdPort } from '../steward.fixture.ts';

function program(name: string) {
  const path = findProgram(name);
  if (!path) throw new Error(`This test needs ${name}. Install PostgreSQL and Redis.`);
  return path;
}

async function freePort() {
  const { port, close } = await holdPort();
  await close();
  return String(port);
}

function serve(name: string, args: string[], options) {
  const server = execa(program(name), args, { ...options, reject: false });
  onTestFinished(async () => {
    server.kill('SIGINT');
    await server;
  });
}

/** A real PostgreSQL, in a zone far from UTC, until the test ends. */
export async function startPostgres() {
  const folder = scratchFolder();
  const options = { cwd: folder, env: { LC_ALL: 'C' }, extendEnv: false };
  // PostgreSQL will not run as root.
  if (process.getuid() === 0) {
    const [uid, gid] = ['-u', '-g'].map((flag) => Number(execaSync('id', [flag, 'nobody']).stdout));
    chownSync(folder, uid, gid);
    Object.assign(options, { uid, gid });
  }
  const data = join(folder, 'data');
  await execa(program('initdb'), ['-D', data, '-U', 'steward', '-A', 'trust', '-E', 'UTF8', '--no-sync'], options);
  const port = await freePort();
  serve('postgres', ['-D', data, '-h', '127.0.0.1', '-p', port, '-k', '', '-F', '-c', 'timezone=Asia/Tokyo'], options);
  const url = `postgresql://steward@127.0.0.1:${port}/postgres`;
  await expect.poll(() => column(url, 'SELECT 1')).toEqual([1]);
  return url;
}

export async function startRedis() {
  const port = await freePort();
  serve('redis-server', ['--bind', '127.0.0.1', '--port', port, '--save', ''], { cwd: scratchFolder() });
  const ask = async (...args: string[]) => (await execa(program('redis-cli'), ['-p', port, ...args])).stdout;
  await expect.poll(() => ask('ping')).toBe('PONG');
  return { url: `redis://127.0.0.1:${port}`, ask };
}
