/** Finds agent sessions in panes by their process trees, and the repositories that they work in. */
import { createHmac } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { AGENTS, type Environment } from '@steward/agents';
import type { AgentName } from '@steward/core';
import { Git } from '../host/git.ts';
import type { Pane } from '../host/pane.ts';
import { agentFoldersOf, allProcesses, folderOf, type Process } from '../host/processes.ts';
import type { Tmux } from '../host/tmux.ts';
import { isWrapperOf } from '../runs/report.ts';

/** GLM cannot be told from Claude Code from outside, and reads the same. */
const DISCOVERABLE: AgentName[] = ['claude', 'codex'];

export type Found = { pane: Pane; agent: AgentName; process: Process };

export type Whereabouts = {
  folder: string;
  /** The top of the repository's main checkout, or null outside any. */
  repository: string | null;
  env: Environment;
};

export const slotIdOf = (secret: string, { pid, started }: Process): string =>
  `s${createHmac('sha256', secret).update(`${pid} ${started}`).digest('hex').slice(0, 9)}`;

/** The outermost agent in each pane: one that an agent started for itself is part of its work, and a run's is the run's. */
export async function findAgents(panes: Pane[], env: Environment, runIds: string[] = []): Promise<Found[]> {
  const processes = await allProcesses(env);
  const byPid = new Map(processes.map((one) => [one.pid, one]));
  const children = new Map<number, Process[]>();
  for (const one of processes) children.set(one.parent, [...(children.get(one.parent) ?? []), one]);

  return panes.flatMap((pane) => {
    const root = byPid.get(pane.pid);
    const line = root ? [root] : [];
    for (const process of line) {
      if (runIds.some((id) => isWrapperOf(id, process))) continue;
      const argv = process.inForeground ? process.argv() : [];
      const agent = DISCOVERABLE.find((name) => AGENTS[name].isSession(argv));
      if (agent) return [{ pane, agent, process }];
      line.push(...(children.get(process.pid) ?? []));
    }
    return [];
  });
}

export const realFolder = (path: string): string => (existsSync(path) ? realpathSync(path) : path);

export async function repositoryAt(folder: string, env: Environment): Promise<string | null> {
  const where = ['rev-parse', '--path-format=absolute', '--show-toplevel', '--git-common-dir'];
  const [top, common = ''] = (folder && (await new Git(folder, env).ask(where)))?.split('\n') ?? [];
  return top ? realFolder(basename(common) === '.git' ? dirname(common) : top) : null;
}

export async function locate({ pane, process }: Found, tmux: Tmux, env: Environment): Promise<Whereabouts> {
  const folder =
    folderOf(process) ??
    (await tmux.run(['display-message', '-p', '-t', pane.id, '#{pane_current_path}'])).stdout.trimEnd();
  return { folder, repository: await repositoryAt(folder, env), env: agentFoldersOf(process) ?? env };
}
