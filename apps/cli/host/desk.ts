/**
 * Where a command on this host talks to the runner that is running: a socket in the private home, one JSON request and
 * one answer per connection. A check that is made there sees what the service sees, not what the person's shell does.
 */
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { minutes, seconds } from '@steward/core';
import { shortPath } from '@steward/lock';
import type { Check } from '@steward/protocol';
import type { Installation } from '@steward/runner';
import { z } from 'zod';
import { codeOf, Problem } from '../problem.ts';

const NAME = 'desk.sock';
const MESSAGE_CHARS = 1024 * 1024;
const STATUS_MS = seconds(10);
const WORK_MS = minutes(3);

const request = z.discriminatedUnion('ask', [
  z.object({ ask: z.literal('status') }),
  z.object({ ask: z.literal('check'), folder: z.string() }),
  z.object({ ask: z.literal('upgrade') }),
]);
type Request = z.output<typeof request>;

/** `variables` are the names in its environment. */
export type Status = { pid: number; url: string; connected: boolean; installation: Installation; variables: string[] };

export type Clerk = {
  status(): Omit<Status, 'pid' | 'variables'>;
  check(folder: string): Promise<Check[]>;
  /** Whether it is about to restart. */
  upgrade(): Promise<boolean>;
};

function readAll(socket: Socket): Promise<string> {
  let text = '';
  socket.setEncoding('utf8').on('data', (chunk: string) => {
    text += chunk;
    if (text.length > MESSAGE_CHARS) socket.destroy(new Problem('The message is too long.'));
  });
  return once(socket, 'end').then(() => text);
}

async function serve(clerk: Clerk, socket: Socket): Promise<unknown> {
  const asked = request.parse(JSON.parse(await readAll(socket)));
  if (asked.ask === 'status') return { ...clerk.status(), pid: process.pid, variables: Object.keys(process.env) };
  return asked.ask === 'check' ? clerk.check(asked.folder) : clerk.upgrade();
}

/** Only for whoever holds the home's lock. Returns what closes it. */
export async function openDesk(home: string, clerk: Clerk): Promise<() => void> {
  const server = createServer({ allowHalfOpen: true }, async (socket) => {
    socket.on('error', () => socket.destroy());
    const reply = await serve(clerk, socket).then(
      (answer) => ({ answer }),
      (error: Error) => ({ problem: error.message }),
    );
    socket.end(JSON.stringify(reply));
  });
  const short = shortPath(home);
  rmSync(join(home, NAME), { force: true });
  await once(server.listen(join(short.path, NAME)), 'listening').finally(short.dispose);
  return () => {
    server.close();
    rmSync(join(home, NAME), { force: true });
  };
}

/** Null when no runner is there, or it stopped before it answered. */
async function ask<T>(home: string, asked: Request, waitMs: number): Promise<T | null> {
  const short = shortPath(home);
  const socket = connect(join(short.path, NAME)).end(JSON.stringify(asked));
  socket.setTimeout(waitMs, () => socket.destroy(new Problem(`The runner on ${home} gives no answer. Restart it.`)));
  try {
    const { answer = null, problem } = JSON.parse((await readAll(socket)) || '{}');
    if (problem) throw new Problem(problem);
    return answer;
  } catch (error) {
    if (['ENOENT', 'ECONNREFUSED', 'ECONNRESET', 'EPIPE'].includes(codeOf(error) ?? '')) return null;
    throw error;
  } finally {
    short.dispose();
  }
}

export const askStatus = (home: string): Promise<Status | null> => ask(home, { ask: 'status' }, STATUS_MS);

export const askChecks = (home: string, folder: string): Promise<Check[] | null> =>
  ask(home, { ask: 'check', folder }, WORK_MS);

export const askUpgrade = (home: string): Promise<boolean | null> => ask(home, { ask: 'upgrade' }, WORK_MS);
