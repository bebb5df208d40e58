/** GLM is Claude Code with a home, an address and a token of its own, and nothing of the user's Claude account. */
import type { Environment } from '@steward/agents';
import { readTokenFile } from './token-file.ts';

export type GlmSettings = { baseUrl: string; tokenFile: string };

const USERS_ACCOUNT = /^(ANTHROPIC_|CLAUDE_CODE_(OAUTH_|USE_|API_KEY_|SUBAGENT_MODEL$)|CLAUDE_SECURESTORAGE_)/;

export const glmToken = (settings: GlmSettings | undefined): string | null =>
  settings ? readTokenFile(settings.tokenFile) : null;

export function glmEnvironment(env: Environment, home: string, settings: GlmSettings | undefined): Environment {
  const token = glmToken(settings);
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !USERS_ACCOUNT.test(name))),
    CLAUDE_CONFIG_DIR: home,
    ...(settings && token ? { ANTHROPIC_BASE_URL: settings.baseUrl, ANTHROPIC_AUTH_TOKEN: token } : {}),
  };
}
