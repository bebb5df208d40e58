/** What live sessions rely on across a restart: the tmux socket, the tools' port, and the secret behind their tokens. */
import { randomBytes } from 'node:crypto';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { replaceFile } from './files.ts';
import type { Home } from './home.ts';
import { readStored } from './stored.ts';

/** A longer path does not fit in a Unix socket's address on every system. */
export const SOCKET_PATH_BYTES = 100;

const schema = z.object({
  version: z.literal(1),
  secret: z.string(),
  tmuxSocket: z.string(),
  toolsPort: z.number().int().nullable(),
  /** The agents' user, as the runner last started with it. */
  agents: z
    .object({ name: z.string(), uid: z.number(), gid: z.number(), home: z.string(), work: z.string() })
    .optional(),
});
export type Identity = z.output<typeof schema>;

export function newSocketPath(home: Home): string {
  const folder = `steward-${randomBytes(6).toString('hex')}`;
  const choices = [home.state, join(tmpdir(), folder)].map((parent) => join(parent, 'tmux.sock'));
  return choices.find((path) => Buffer.byteLength(path) <= SOCKET_PATH_BYTES) ?? join('/tmp', folder, 'tmux.sock');
}

export const readIdentity = (home: Home): Identity | null => readStored(home.identity, schema);

export function saveIdentity(home: Home, identity: Identity): Identity {
  replaceFile(home.identity, JSON.stringify(identity));
  return identity;
}

export const loadIdentity = (home: Home): Identity =>
  readIdentity(home) ??
  saveIdentity(home, {
    version: 1,
    secret: randomBytes(32).toString('hex'),
    tmuxSocket: newSocketPath(home),
    toolsPort: null,
  });
