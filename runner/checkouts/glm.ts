/** GLM is Claude Code with a home, an address and a token of its own, and nothing of the user's Claude account. */
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '@steward/agents';
import { z } from 'zod';
import { readIfPresent, replaceFile } from '../host/files.ts';
import { readTokenFile } from './token-file.ts';

export type GlmSettings = { baseUrl: string; tokenFile: string };

const USERS_ACCOUNT = /^(ANTHROPIC_|CLAUDE_CODE_(OAUTH_|USE_|API_KEY_|SUBAGENT_MODEL$)|CLAUDE_SECURESTORAGE_)/;

const stateFile = z.looseObject({
  hasCompletedOnboarding: z.boolean().optional(),
  projects: z.record(z.string(), z.looseObject({ hasTrustDialogAccepted: z.boolean().optional() })).default({}),
});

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

/** Adding a project is the person's word that they trust it. Running sessions write this file too, so it is rarely touched. */
export function prepareGlmHome(home: string, repository: string): void {
  const file = join(home, '.claude.json');
  const state = stateFile.parse(JSON.parse(readIfPresent(file)?.toString() || '{}'));
  const key = realpathSync(repository).normalize();
  if (state.hasCompletedOnboarding && state.projects[key]?.hasTrustDialogAccepted) return;
  state.projects[key] = { ...state.projects[key], hasTrustDialogAccepted: true };
  replaceFile(file, JSON.stringify({ ...state, hasCompletedOnboarding: true }, null, 2));
}
