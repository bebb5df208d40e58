/**
 * Exact points in a runner's work, made with no help from the product. Whatever reaches one stays there until it is let go,
 * which `release` does for a runner that lives, and `abandon` for one that has been killed.
 */
import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { hold, tool } from '@steward/testkit';

export type Point = { isReached(): boolean | Promise<boolean>; release(): void; abandon(): void };

export const writeScript = (path: string, body: string) => writeFileSync(path, `#!/bin/sh\n${body}\n`, { mode: 0o755 });

/** Any script can call `stop-at NAME`, which returns at once unless the test expects it there. */
export function installStops({ root }) {
  const folder = join(root, 'stops');
  mkdirSync(folder);
  chmodSync(folder, 0o777);
  writeScript(
    join(root, 'bin/stop-at'),
    `mv "${folder}/$1" "${folder}/$1.reached" 2>/dev/null || exit 0\nwhile [ -e "${folder}/$1.reached" ]; do sleep 0.05; done`,
  );
  return (name: string): Point => {
    const reached = join(folder, `${name}.reached`);
    writeFileSync(join(folder, name), '');
    const release = () => rmSync(reached);
    return { isReached: () => existsSync(reached), release, abandon: release };
  };
}

/** Puts a script in the place of a program on the sandbox's PATH. It finds the real one in `$real`. */
export function wrapProgram({ root }, name: string, body: string) {
  const [program, real] = [join(root, 'bin', name), join(root, 'wrapped', name)];
  mkdirSync(join(root, 'wrapped'), { recursive: true });
  renameSync(program, real);
  writeScript(program, `real=${real}\n${body}`);
}

/** A model that is thinking. A round's agent outlives the runner, so it gets its `step` either way. */
export function thinkingOf(step) {
  const held = hold(step);
  let isReached = false;
  return {
    step: {
      ...step,
      get releasedBy() {
        isReached = true;
        return held.releasedBy;
      },
    },
    ...{ isReached: () => isReached, release: held.release, abandon: held.release },
  };
}

/** The same in a conversation, whose agent ends with the runner. Its step changes nothing, so the script can go on without it. */
export const thinkingInTurn = () => ({ ...thinkingOf(tool('mcp__steward__list_tasks', {})), abandon() {} });

/** The wire between a runner and its server. What is held on it is lost if the runner is killed. */
export async function startWire(serverUrl: string) {
  const [sockets, held] = [new Set(), new Map()];
  function carry(from, to, way: string) {
    sockets.add(from);
    from.on('data', (chunk) => (held.has(way) ? held.get(way).push(() => to.write(chunk)) : to.write(chunk)));
    from.on('error', () => {}).on('close', () => sockets.delete(from) && to.destroySoon());
  }
  const server = createServer((runner) => {
    const plane = connect(Number(new URL(serverUrl).port), '127.0.0.1');
    carry(runner, plane, 'from the runner');
    carry(plane, runner, 'to the runner');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const cut = () => {
    for (const socket of sockets) socket.destroy();
  };

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    hold(way: 'from the runner' | 'to the runner', isReached: Point['isReached']): Point {
      const waiting = [];
      held.set(way, waiting);
      return {
        isReached,
        release() {
          held.delete(way);
          for (const pass of waiting) pass();
        },
        abandon() {
          held.delete(way);
          cut();
        },
      };
    },
    close() {
      server.close();
      cut();
    },
  };
}

export const both = (one: Point, other: Point): Point => ({
  isReached: async () => (await one.isReached()) && other.isReached(),
  release: () => [one.release(), other.release()],
  abandon: () => [one.abandon(), other.abandon()],
});
