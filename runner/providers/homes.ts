/** The folder in which an agent CLI keeps its login, settings and conversations, where Steward is the one to set it up. */
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { AGENTS, type Environment } from '@steward/agents';
import type { AgentName } from '@steward/core';
import type { RunnerConfig } from '../checkouts/config.ts';
import { glmEnvironment } from '../checkouts/glm.ts';
import { makeOwnFolder } from '../execution/user.ts';
import { withoutGitHubTokens } from '../github/token.ts';
import { cede, userOf } from '../host/agent-user.ts';
import { makeFolder, readIfPresent, replaceFile } from '../host/files.ts';
import type { Home } from '../host/home.ts';

/** Null for an agent that is not among the providers. */
export function privateHomeOf(agent: AgentName, config: RunnerConfig, home: Home): string | null {
  const provider = config.providers?.order.find((one) => one.agent === agent);
  if (!provider) return null;
  return provider.home ?? (agent === 'glm' ? home.glm : join(home.work, 'homes', agent));
}

/** The environment in which an agent runs and keeps its files. `env` is the runner's. */
export function agentEnvironment(
  agent: AgentName,
  { home, config, env }: { home: Home; config: RunnerConfig; env: Environment },
): Environment {
  const shared = withoutGitHubTokens(userOf(home.work)?.env ?? env);
  const own = privateHomeOf(agent, config, home);
  if (agent === 'glm') return glmEnvironment(shared, own ?? home.glm, config.glm);
  return own ? { ...shared, [AGENTS[agent].homeVariable]: own } : shared;
}

export function makePrivateHomes(config: RunnerConfig, home: Home): void {
  const user = userOf(home.work);
  for (const { agent } of config.providers?.order ?? []) {
    const folder = privateHomeOf(agent, config, home) ?? home.work;
    if (!user || userOf(folder)) makeFolder(folder);
    else for (const path of [folder, makeOwnFolder(folder, user)]) cede(path, user);
  }
}

/** Adding a project is the person's word that they trust it. Running sessions write these files too, so they are rarely touched. */
export function grantTrust(agent: AgentName, repository: string, env: Environment): void {
  const { file, withTrust } = AGENTS[agent].trusting(realpathSync(repository).normalize(), env);
  const trusted = withTrust(readIfPresent(file)?.toString() ?? '');
  if (trusted !== null) replaceFile(file, trusted);
}
