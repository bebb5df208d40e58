/** What a gate and a set-up get of the environment. Both run the candidate's code. */
import type { Environment } from '@steward/agents';
import { redact } from '@steward/core';
import { withGitConfig } from '../../host/git.ts';

const SECRET_NAME =
  /SECRET|TOKEN(?!IZER)|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|(API|ACCESS|PRIVATE)_?KEY|(^|_)(KEYS?|PASS|PWD|PAT|O?AUTH|AUTHORIZATION|CREDS|DSN|JWT|COOKIE|BEARER|WEBHOOK)(_|$)/i;
/** A folder's name can look like a key. */
const VITAL = /^(PATH|HOME|TMPDIR)$/;
const AGENTS_OWN = /^(ANTHROPIC|CLAUDE|OPENAI|CODEX|GLM|ZAI|ZHIPU|STEWARD)_/;
/** These are no secrets, but lead to some. */
const WAY_IN =
  /^(SSH_|GPG_AGENT_INFO$|GIT_(ASKPASS|SSH|CONFIG_(COUNT|KEY|VALUE|PARAMETERS))|SUDO_ASKPASS$|VSCODE_GIT_|KUBECONFIG$|KRB5CCNAME$|NETRC$|OP_SESSION|BW_SESSION$|AWS_PROFILE$)/;
/** These would point the gate's git at another repository. */
const ELSEWHERE = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES)$/;
/** What an install reaches private packages with. */
const FOR_INSTALLING =
  /^(NPM_|NODE_AUTH_TOKEN$|YARN_|PNPM_|BUN_|COREPACK_|PIP_|PIPENV_|UV_|POETRY_|CARGO_REGISTR|BUNDLE_|COMPOSER_AUTH$|HEX_|GOPROXY$|NUGET_|MAVEN_|ORG_GRADLE_|ARTIFACTORY_|CODEARTIFACT_|NETRC$|SSH_AUTH_SOCK$|GIT_(SSH|CONFIG_)|(HTTPS?|ALL)_PROXY$)/i;

/** A long run of mixed capitals, small letters and digits, which no path, version or commit is. */
const looksRandom = (value: string): boolean =>
  /^[\w+=][\w+/=-]{31,}$/.test(value) &&
  [/[a-z][A-Z]/, /[A-Z]\d|\d[A-Z]/, /[a-z]\d|\d[a-z]/].every((mix) => mix.test(value));

const isSecret = (name: string, value: string): boolean =>
  !VITAL.test(name) && (SECRET_NAME.test(name) || redact(value) !== value || looksRandom(value));

const keeping = (env: Environment, keep: (name: string, value: string) => boolean): Environment =>
  Object.fromEntries(Object.entries(env).filter(([name, value]) => keep(name, value)));

const isBarred = (name: string): boolean => AGENTS_OWN.test(name) || ELSEWHERE.test(name);
const isHarmless = (name: string, value: string): boolean => !WAY_IN.test(name) && !isSecret(name, value);

export const reachesGates = (name: string, value = ''): boolean => !isBarred(name) && isHarmless(name, value);

/** `CI` keeps test runners from waiting for changes, and from writing snapshots. */
export function gateEnvironment(env: Environment): Environment {
  const kept = keeping(env, reachesGates);
  return withGitConfig({ CI: 'true', ...kept, GIT_TERMINAL_PROMPT: '0' }, [['credential.helper', '']]);
}

/** `installSettings` is the text of files such as `.npmrc`, which may name any variable as a registry's token. */
export function setupEnvironment(env: Environment, installSettings: string): Environment {
  const named = new Set(installSettings.match(/(?<=\$\{)\w+/g));
  const isNeeded = (name: string): boolean => FOR_INSTALLING.test(name) || named.has(name);
  const kept = keeping(env, (name, value) => !isBarred(name) && (isNeeded(name) || isHarmless(name, value)));
  return { ...kept, GIT_TERMINAL_PROMPT: '0' };
}

const SHORTEST_SECRET = 8;

/** Masks the environment's own secrets, whatever their shape. A gate may have read one from a file. */
export const withoutSecretsOf = (env: Environment, text: string): string =>
  Object.entries(env)
    .filter(([name, value]) => value.length >= SHORTEST_SECRET && !WAY_IN.test(name) && isSecret(name, value))
    .reduce((masked, [, value]) => masked.replaceAll(value, '[redacted]'), text);
