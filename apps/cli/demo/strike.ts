/** Removes a demo. Its keeper and its host both do this, so that either may be killed; the next demo covers for both. */
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { lstat, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { seconds } from '@steward/core';
import { codeOf } from '../problem.ts';
import { environmentIn, STAGE_NAME, stewardHomeIn, temporaryFolder } from './stage.ts';

const TRIES = 25;
const PAUSE_MS = 200;

/** The runner's tmux server, and the one that holds the hand-started session. */
const socketsIn = (root: string): string[] => [
  join(stewardHomeIn(root), 'runner/tmux.sock'),
  join(root, `tmux-${process.getuid?.()}/default`),
];

/** A scripted agent ends the moment that its pane closes. */
function endTmuxServer(root: string, socket: string): Promise<unknown> {
  const options = { env: environmentIn(root), timeout: seconds(5) };
  return new Promise((resolve) => execFile('tmux', ['-S', socket, 'kill-server'], options, resolve));
}

export async function strike(root: string): Promise<void> {
  for (const socket of socketsIn(root).filter(existsSync)) await endTmuxServer(root, socket);
  // A database whose host was killed, or an agent's last git command, may still be writing.
  for (let tries = 1; existsSync(root); tries += 1) {
    await rm(root, { recursive: true, force: true }).catch((error: unknown) => {
      if (tries >= TRIES) throw error;
    });
    await sleep(PAUSE_MS);
  }
}

function isGone(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}

/** Strikes this user's demos whose keepers are gone. One that will not go is no reason to refuse a new one. */
export async function sweep(env: NodeJS.ProcessEnv): Promise<void> {
  const parent = temporaryFolder(env);
  for (const name of await readdir(parent).catch(() => [])) {
    const keeper = STAGE_NAME.exec(name)?.[1];
    if (!keeper || !isGone(Number(keeper))) continue;
    const facts = await lstat(join(parent, name)).catch(() => null);
    if (facts?.isDirectory() && facts.uid === process.getuid?.()) await strike(join(parent, name)).catch(() => {});
  }
}
