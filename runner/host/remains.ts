/** What is left on a host when its runner has gone. */
import { existsSync, readdirSync } from 'node:fs';
import { commandLine } from '@steward/core';
import { besideRunner } from '../execution/user.ts';
import { userOf } from './agent-user.ts';
import { buildEnvironment } from './environment.ts';
import { Git } from './git.ts';
import { Home } from './home.ts';
import type { Identity } from './identity.ts';
import { Tmux } from './tmux.ts';

export type Remains = {
  /** `uncommitted` is null when git cannot tell. */
  worktrees: { path: string; branch: string | null; uncommitted: boolean | null }[];
  /** Null when tmux gave no answer. */
  sessions: { name: string; attach: string }[] | null;
};

async function sessionsOf(identity: Identity | undefined, env: NodeJS.ProcessEnv): Promise<Remains['sessions']> {
  if (!identity) return [];
  const tmux = new Tmux(identity.tmuxSocket, buildEnvironment(env));
  const user = userOf(tmux.socket);
  const asItsUser = user ? ['sudo', '-u', user.name] : [];
  const live = (await tmux.survey())?.filter(({ dead, tag }) => tag && !dead);
  return (
    live?.map(({ tag }) => ({
      name: tag,
      attach: commandLine([...asItsUser, 'tmux', '-S', tmux.socket, 'attach', '-t', tag]),
    })) ?? null
  );
}

export async function findRemains(root: string, env: NodeJS.ProcessEnv): Promise<Remains> {
  const { home = new Home(root), identity } = besideRunner(root, buildEnvironment(env)) ?? {};
  const trees = home.worktree('');
  const worktrees: Remains['worktrees'] = [];
  for (const taskId of existsSync(trees) ? readdirSync(trees).sort() : []) {
    const git = new Git(home.worktree(taskId), buildEnvironment(env));
    const [branch, changes] = await Promise.all([
      git.ask(['branch', '--show-current']),
      git.ask(['status', '--porcelain']),
    ]);
    worktrees.push({ path: git.folder, branch: branch || null, uncommitted: changes === null ? null : changes !== '' });
  }
  return { worktrees, sessions: await sessionsOf(identity, env) };
}
