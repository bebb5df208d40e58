/** The runner's part of the bedtime check and of `steward doctor`. */
import { AGENTS } from '@steward/agents';
import type { AgentName } from '@steward/core';
import type { Check } from '@steward/protocol';
import { buildEnvironment, findProgram } from '../host/environment.ts';
import { Home } from '../host/home.ts';
import type { Parts } from '../parts.ts';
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

/** With no runner to say which agents the projects use, it takes those that are installed. It writes nothing of Steward's. */
export async function checkHost(home: string, inherited: NodeJS.ProcessEnv): Promise<Check[]> {
  const env = buildEnvironment(inherited);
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
