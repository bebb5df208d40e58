import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { parse } from 'smol-toml';
import { z } from 'zod';
import type { Agent, Environment } from '../agent.ts';
import { readText } from '../opening.ts';

const userConfig = z.object({
  sandbox_mode: z.string().optional(),
  default_permissions: z.string().optional(),
  model: z.string().optional(),
  mcp_servers: z.record(z.string(), z.unknown()).optional(),
  model_provider: z.string().optional(),
  model_providers: z
    .record(z.string(), z.object({ env_key: z.string().optional(), requires_openai_auth: z.boolean().optional() }))
    .optional(),
  projects: z.record(z.string(), z.object({ trust_level: z.string().optional() })).optional(),
});

export const homeOf = (env: Environment): string => env.CODEX_HOME || path.join(env.HOME || homedir(), '.codex');

/** Null for a file that cannot be understood. Codex will say what is wrong with it. */
export function configOf(env: Environment): z.output<typeof userConfig> | null {
  try {
    return userConfig.parse(parse(readText(path.join(homeOf(env), 'config.toml'))));
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ENOENT' ? {} : null;
  }
}

export async function trusts(repository: string, env: Environment): Promise<boolean> {
  const config = configOf(env);
  const names = [repository, await realpath(repository).catch(() => repository)];
  return config === null || names.some((name) => config.projects?.[name]?.trust_level === 'trusted');
}

export function isReadOnlyByChoice(env: Environment): boolean {
  const config = configOf(env);
  return (config?.default_permissions ?? config?.sandbox_mode ?? '').endsWith('read-only');
}

/** A repository that the file names already is left as the person has it. */
export const trusting: Agent['trusting'] = (repository, env) => ({
  file: path.join(homeOf(env), 'config.toml'),
  withTrust: (text) =>
    userConfig.parse(parse(text)).projects?.[repository]
      ? null
      : `${text}\n[projects.${JSON.stringify(repository)}]\ntrust_level = "trusted"\n`,
});
