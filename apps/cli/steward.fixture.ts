import { once } from 'node:events';
import { createServer } from 'node:net';
import { fileURLToPath } from 'node:url';
import { makeSandbox } from '@steward/testkit';
import { execa } from 'execa';

const BIN = fileURLToPath(new URL('../../bin/steward.js', import.meta.url));

/** Holds a free port on loopback until it is closed. */
export async function holdPort() {
  const server = createServer((socket) => socket.destroy());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { port: server.address().port, close: () => once(server.close(), 'close') };
}

/** A sandbox with the `steward` command in it. Unless it is given a model's address, no model answers. */
export async function makeHost({ command = [process.execPath, BIN], env = {}, modelUrl = '' } = {}) {
  const noModel = await holdPort();
  const sandbox = makeSandbox({ modelUrl: modelUrl || `http://127.0.0.1:${noModel.port}` });
  const started = [];

  const run = (args: string[], options = {}) =>
    execa(command[0], [...command.slice(1), ...args], {
      cwd: sandbox.root,
      extendEnv: false,
      reject: false,
      ...options,
      env: { ...sandbox.env, ...env, ...options.env },
    });

  async function json(...args: string[]) {
    const { stdout, stderr, exitCode } = await run([...args, '--json']);
    if (exitCode !== 0) throw new Error(stderr);
    return JSON.parse(stdout);
  }

  /** In a process group of its own, as a terminal would start it. */
  async function up({ port = '0', ...options } = {}) {
    const child = run(['up', '--port', port, '--no-open', '--json'], { detached: true, ...options });
    const signal = (name: string) => {
      if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, name);
      return child;
    };
    started.push(signal);
    const quit = child.then(({ stderr }) => Promise.reject(new Error(stderr)));
    const [line] = await Promise.race([once(child.stdout, 'data'), quit]);
    return { ...JSON.parse(line), pid: child.pid, signal };
  }

  async function remove() {
    await Promise.all(started.map((signal) => signal('SIGTERM')));
    await noModel.close();
    sandbox.remove();
  }

  return { sandbox, command, run, json, up, remove };
}

/** Follows a one-time link, and returns the cookie that it sets. */
export async function signIn(signInUrl: string) {
  const response = await fetch(signInUrl, { redirect: 'manual' });
  return response.headers
    .getSetCookie()
    .map((cookie) => cookie.split(';')[0])
    .join('; ');
}
