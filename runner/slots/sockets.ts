/** The tmux servers of the runner's own user, other than Steward's. They are listed and captured, and nothing more. */
import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '@steward/agents';

/** Each socket with a stamp that changes when a new server takes it: tmux leaves a dead server's socket behind. */
export function findSockets(env: Environment): Map<string, string> {
  const folder = join(env.TMUX_TMPDIR || '/tmp', `tmux-${process.getuid?.()}`);
  const sockets = new Map<string, string>();
  try {
    for (const name of readdirSync(folder)) {
      const stats = lstatSync(join(folder, name), { throwIfNoEntry: false });
      if (stats?.isSocket() && stats.uid === process.getuid?.())
        sockets.set(join(folder, name), `${stats.ino} ${stats.ctimeMs}`);
    }
  } catch {
    // The user has never started tmux.
  }
  return sockets;
}
