import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { z } from 'zod';
import type { Agent, Environment } from '../agent.ts';
import { parseJson, readJson } from '../json-files.ts';
import { readText } from '../opening.ts';

const trustList = z.object({
  projects: z.record(z.string(), z.object({ hasTrustDialogAccepted: z.boolean().optional() })).default({}),
});
const login = z.object({ oauthAccount: z.object({}), primaryApiKey: z.undefined().optional() });
/** Each of these goes before a login. */
const PAID_BY_TOKEN = /^(ANTHROPIC_(API_KEY|AUTH_TOKEN)|CLAUDE_CODE_USE_(BEDROCK|VERTEX|FOUNDRY))$/;
const editorSetting = z.object({ editorMode: z.string() });

const homeOf = (env: Environment): string => env.HOME || homedir();
const stateFileOf = (env: Environment): string => path.join(env.CLAUDE_CONFIG_DIR || homeOf(env), '.claude.json');

export const configFolderOf = (env: Environment): string => env.CLAUDE_CONFIG_DIR || path.join(homeOf(env), '.claude');

/** The CLI keys trust by a repository's real path. A trusted folder above a repository does not cover it. */
export async function trusts(repository: string, env: Environment): Promise<boolean> {
  try {
    const { projects } = trustList.parse(parseJson(readText(stateFileOf(env))));
    return projects[(await realpath(repository)).normalize()]?.hasTrustDialogAccepted === true;
  } catch (error) {
    const { code, path: missing } = error as NodeJS.ErrnoException;
    return !(code === 'ENOENT' && missing === stateFileOf(env));
  }
}

/** The user's key bindings for the input box. Older versions keep the choice in the state file. */
export async function editorModeOf(env: Environment): Promise<string | undefined> {
  for (const file of [path.join(configFolderOf(env), 'settings.json'), stateFileOf(env)]) {
    const { data } = editorSetting.safeParse(await readJson(file));
    if (data) return data.editorMode;
  }
  return undefined;
}

/** A login to the Console leaves a key beside its account, and pays by the token. */
export async function hasSubscription(env: Environment): Promise<boolean> {
  if (Object.entries(env).some(([name, value]) => value && PAID_BY_TOKEN.test(name))) return false;
  if (env.CLAUDE_CODE_OAUTH_TOKEN) return true;
  return login.safeParse(await readJson(stateFileOf(env))).success;
}

const stateFile = z.looseObject({
  oauthAccount: z.unknown().optional(),
  customApiKeyResponses: z
    .looseObject({ approved: z.array(z.string()).default([]), rejected: z.array(z.string()).default([]) })
    .optional(),
  projects: z.record(z.string(), z.looseObject({})).default({}),
});

/** It also skips the first start's questions. A key is approved only where there is no login that it would go before. */
export const trusting: Agent['trusting'] = (repository, env) => ({
  file: stateFileOf(env),
  withTrust(text) {
    const state = stateFile.parse(JSON.parse(text || '{}'));
    const { approved = [], rejected = [] } = state.customApiKeyResponses ?? {};
    const key = env.ANTHROPIC_API_KEY?.slice(-20);
    const isNewKey = key && !state.oauthAccount && ![...approved, ...rejected].includes(key);
    if (state.hasCompletedOnboarding && state.projects[repository]?.hasTrustDialogAccepted && !isNewKey) return null;
    const projects = {
      ...state.projects,
      [repository]: { ...state.projects[repository], hasTrustDialogAccepted: true },
    };
    const keys = isNewKey && { customApiKeyResponses: { approved: [...approved, key], rejected } };
    return JSON.stringify({ ...state, ...keys, projects, hasCompletedOnboarding: true }, null, 2);
  },
});
