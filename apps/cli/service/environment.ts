/**
 * What a service takes from the shell that installs it. The PATH and the settings by which agents, git and toolchains
 * find their files go into the unit. A secret never does: it stays behind unless it is named, and then goes into a private file.
 */
import { delimiter, dirname } from 'node:path';
import { redact } from '@steward/core';
import { Problem } from '../problem.ts';
import type { Service } from './record.ts';

type Variables = Record<string, string>;

const FAMILIES = 'ANTHROPIC|CLAUDE|CODEX|OPENAI|DISABLE|AWS|GOOGLE|CLOUD_ML|VERTEX|GIT|GH|SSL_CERT|LC';
const SETTING = new RegExp(
  `^(PATH|SHELL|LANG|TZ|TMPDIR|TMUX_TMPDIR|NODE_EXTRA_CA_CERTS|GNUPGHOME|NVM_DIR|GO(PATH|ROOT)|(${FAMILIES})_\\w+|\\w+_(HOME|ROOT|API_KEY)|GITHUB_\\w*TOKEN|(HTTPS?|ALL|NO)_PROXY|(https?|all|no)_proxy)$`,
);
/** These lead to an editor's window or an agent's session, which will be gone. */
const OF_THIS_TERMINAL =
  /^(GIT_(ASKPASS|EDITOR|PAGER)|CLAUDE_CODE_(ENTRYPOINT|SSE_PORT|\w*SESSION\w*)|CODEX_(SANDBOX|THREAD)\w*)$/;
const SECRET_NAME = /(^|_)(KEY|TOKEN|SECRET|PASS(WORD|PHRASE)?|HEADERS)(_|$)|^GIT_CONFIG_(COUNT|VALUE_|PARAMETERS)/;
/** An address with a password or a query. */
const SECRET_ADDRESS = /:[^\s/@]+@|^https?:.*[@?]/;
/** An agent that was started for one login, or that launchd hands to each job afresh. */
const PASSING_AGENT = /\/ssh-[^/]+\/agent\.|\/\.ssh\/agent\/|com\.apple\.launchd/;

/** Without these it would be another Steward, so they are kept unasked. */
const OWN_SETTINGS = {
  runner: /^STEWARD_(LOG_LEVEL|GITHUB_API|MODEL_URL)$/,
  up: /^(DATABASE_URL|REDIS_URL|STEWARD_(?!(HOME|URL|TOKEN|SERVICE|KEPT|DEV_PORT|ROUND_TOKEN)$)\w+)$/,
};

export const isSecret = (name: string, value: string): boolean =>
  SECRET_NAME.test(name) || SECRET_ADDRESS.test(value) || redact(value) !== value;

const settingsIn = (shell: NodeJS.ProcessEnv): [string, string][] =>
  Object.entries(shell).flatMap(([name, value]) =>
    value && SETTING.test(name) && !OF_THIS_TERMINAL.test(name) && !name.startsWith('STEWARD_') ? [[name, value]] : [],
  );

/** The secrets that an agent or git may need, and that a service has only if it is told to keep them. */
export const secretsIn = (shell: NodeJS.ProcessEnv): string[] =>
  settingsIn(shell)
    .flatMap(([name, value]) => (name !== 'PATH' && isSecret(name, value) ? [name] : []))
    .sort();

export function unitVariables(shell: NodeJS.ProcessEnv, node: string): Variables {
  const secrets = secretsIn(shell);
  const plain = settingsIn(shell).filter(([name, value]) => !secrets.includes(name) && !/\p{Cc}/u.test(value));
  const variables = Object.fromEntries(plain);
  // A version manager's folder may last only as long as its shell.
  variables.PATH = [...new Set([...(shell.PATH?.split(delimiter) ?? []), dirname(node)])]
    .filter(Boolean)
    .join(delimiter);
  // A forwarded agent would pass the check now, and fail the first push after the logout.
  const agent = shell.SSH_AUTH_SOCK;
  if (agent && !shell.SSH_CONNECTION && !PASSING_AGENT.test(agent)) variables.SSH_AUTH_SOCK = agent;
  return variables;
}

/** What was kept before stays, unless this shell has it anew. Setting it to nothing drops it. */
export function keptVariables(
  shell: NodeJS.ProcessEnv,
  role: Service['role'],
  before: Variables,
  named: string[],
): Variables {
  const missing = named.find((name) => !shell[name]);
  if (missing !== undefined) {
    // Whoever writes NAME=VALUE has just typed a secret, which is not repeated.
    throw new Problem(
      `--keep takes the name of an exported variable, and ${missing.replace(/=.*/s, '=…')} is not one.`,
    );
  }
  const names = [
    ...Object.keys(before),
    ...Object.keys(shell).filter((name) => OWN_SETTINGS[role].test(name)),
    ...named,
  ];
  return Object.fromEntries(
    names.map((name) => [name, shell[name] ?? before[name] ?? '']).filter(([, value]) => value),
  );
}
