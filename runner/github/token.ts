/** A host's token, from the file that runner.yaml names or from `gh`. It is read afresh each time, and stored nowhere. */
import type { Environment } from '@steward/agents';
import { seconds } from '@steward/core';
import { readTokenFile } from '../checkouts/token-file.ts';
import { spawn } from '../host/spawn.ts';
import { isGitHubsOwn } from './address.ts';

export type HostSettings = { host: string; api?: string; tokenFile?: string };

const ENTERPRISE_TOKENS = ['GH_ENTERPRISE_TOKEN', 'GITHUB_ENTERPRISE_TOKEN'];

const without = (env: Environment, names: string[]): Environment =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !names.includes(name)));

export const withoutGitHubTokens = (env: Environment): Environment =>
  without(env, ['GH_TOKEN', 'GITHUB_TOKEN', ...ENTERPRISE_TOKENS]);

export async function findToken(host: string, own: HostSettings | undefined, env: Environment): Promise<string | null> {
  if (own?.tokenFile) return readTokenFile(own.tokenFile);
  // gh answers with its Enterprise variable for any host at all, and the token would go to a stranger.
  const isMeant = own !== undefined || env.GH_HOST?.toLowerCase() === host;
  const { exitCode, stdout } = await spawn({
    argv: ['gh', 'auth', 'token', '--hostname', host],
    env: isMeant ? env : isGitHubsOwn(host) ? without(env, ENTERPRISE_TOKENS) : withoutGitHubTokens(env),
    cwd: '/',
    timeoutMs: seconds(10),
  });
  return exitCode === 0 && /^[!-~]+$/.test(stdout.trim()) ? stdout.trim() : null;
}

export function describeMissingToken(host: string, own: HostSettings | undefined): string {
  if (own?.tokenFile) return `${own.tokenFile} does not hold a token. Put one there, on a line of its own.`;
  return `The runner has no token for ${host}. Run \`gh auth login --hostname ${host}\` on its host, or name a tokenFile under \`github\` in runner.yaml.`;
}
