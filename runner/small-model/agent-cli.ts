/** One call to the cheapest model of a session's own agent CLI. */
import { readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { AGENTS, type Answer, type Environment } from '@steward/agents';
import type { AgentName, Slot } from '@steward/core';
import { makeTemporary, removePath } from '../host/files.ts';
import { spawn } from '../host/spawn.ts';
import { Tmux } from '../host/tmux.ts';
import { findAgents } from '../slots/discovery.ts';
import type { Question } from './endpoint.ts';

/** A hand-started session may talk to another provider than the runner's CLI does. Where that cannot be seen, it may. */
export async function sharesProvider({ agent, socket, paneId }: Slot, env: Environment): Promise<boolean> {
  const { oneLine } = AGENTS[agent];
  const panes = (await new Tmux(socket, env).survey())?.filter(({ id }) => id === paneId);
  const [found] = await findAgents(panes ?? [], env);
  const settings = found && (await readFile(`/proc/${found.process.pid}/environ`, 'utf8').catch(() => ''));
  if (!oneLine || !settings) return false;
  const own = Object.fromEntries(settings.split('\0').map((setting) => setting.split(/=(.*)/s, 2)));
  return oneLine.providerOf(own) === oneLine.providerOf(env);
}

/** Null for a CLI that cannot be asked without its tools. */
export async function askAgent(
  agent: AgentName,
  env: Environment,
  question: Question,
  timeoutMs: number,
): Promise<Answer | null> {
  const { oneLine } = AGENTS[agent];
  if (!oneLine) return null;
  // In an empty folder, no project's settings apply.
  const cwd = makeTemporary(env.TMPDIR || tmpdir(), 'steward-note-');
  try {
    const call = oneLine.call(question.instruction, question.text, env);
    return oneLine.answerIn((await spawn({ ...call, cwd, timeoutMs, signal: question.signal })).stdout);
  } finally {
    removePath(cwd);
  }
}
