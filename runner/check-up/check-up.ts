/** The runner's part of the bedtime check and of `steward doctor`. */
import { existsSync } from 'node:fs';
import { AGENTS, type Environment } from '@steward/agents';
import type { AgentName } from '@steward/core';
import type { Check } from '@steward/protocol';
import { RunnerConfig } from '../checkouts/config.ts';
import { checkAuthority } from '../execution/authority.ts';
import { takeUser } from '../execution/user.ts';
import { buildEnvironment, findProgram } from '../host/environment.ts';
import { Home } from '../host/home.ts';
import { messageOf } from '../host/problem.ts';
import type { Parts } from '../parts.ts';
import { agentEnvironment, makePrivateHomes } from '../providers/homes.ts';
import { checkAgent } from './agents.ts';
import { checkDisk, checkPrograms } from './host.ts';

export function checkUp({ env, home, checkouts, journal }: Parts, agents: AgentName[]): Promise<Check[]> {
  return Promise.all([
    checkPrograms(env),
    ...agents.map((agent) =>
      checkAgent(agent, checkouts.environmentOf(agent), journal.state.accounts.get(agent)?.hold ?? null),
    ),
    checkDisk(home.work),
  ]);
}

async function checkAsConfigured(root: string, env: Environment): Promise<Check[]> {
  const file = new Home(root).config;
  const config = existsSync(file) ? new RunnerConfig(file) : null;
  if (!config?.execution && !config?.providers) return [];
  const home = new Home(root, (await takeUser(root, config.execution, env))?.work);
  makePrivateHomes(config, home);
  const agents = config.providerOrder?.agents ?? ['claude'];
  return [
    await checkPrograms(env),
    ...(await checkAuthority({ home, config, env })),
    ...(await Promise.all(
      agents.map((agent) => checkAgent(agent, agentEnvironment(agent, { home, config, env }), null)),
    )),
    await checkDisk(home.work),
  ];
}

/** What `runner.yaml` says of agents' authority and homes, as a runner would find it. None where it says nothing. */
export const checkSetUp = (root: string, inherited: NodeJS.ProcessEnv): Promise<Check[]> =>
  checkAsConfigured(root, buildEnvironment(inherited)).catch((error: unknown) => [
    { name: 'runner.yaml', ok: false, text: messageOf(error) },
  ]);

/** With no runner to say which agents the projects use, it takes those that are installed. It writes none of the runner's state. */
export async function checkHost(home: string, inherited: NodeJS.ProcessEnv): Promise<Check[]> {
  const env = buildEnvironment(inherited);
  const configured = await checkSetUp(home, inherited);
  if (configured.length > 0) return configured;
  const installed: AgentName[] = [];
  for (const agent of ['claude', 'codex'] as const) {
    if (await findProgram(AGENTS[agent].command, env)) installed.push(agent);
  }
  const agents: AgentName[] = installed.length > 0 ? installed : ['claude'];
  return Promise.all([
    checkPrograms(env),
    ...agents.map((agent) => checkAgent(agent, env, null)),
    checkDisk(new Home(home).work),
  ]);
}
