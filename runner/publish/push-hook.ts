/**
 * Gives one session a pre-push hook, through its environment alone: the user's git config and hooks stay as they are.
 *
 * `core.hooksPath` replaces a repository's hooks, so every hook is handed on to the user's own. It is set only for the
 * task's worktree, so other repositories that the agent touches (its tests' fixtures, say) are not affected.
 */
import { join } from 'node:path';
import type { Environment } from '@steward/agents';
import { commandLine, quoteWord } from '@steward/core';
import { replaceFile } from '../host/files.ts';
import { Git, withGitConfig } from '../host/git.ts';

const HOOKS = [
  'applypatch-msg',
  'pre-applypatch',
  'post-applypatch',
  'pre-commit',
  'pre-merge-commit',
  'prepare-commit-msg',
  'commit-msg',
  'post-commit',
  'pre-rebase',
  'post-checkout',
  'post-merge',
  'post-rewrite',
  'pre-auto-gc',
  'reference-transaction',
  'post-index-change',
  'sendemail-validate',
];

/** The hook is a courtesy, and lets the push through when the runner is not there: the runner's own check is the guarantee. */
const ASK_RUNNER = `import { readFileSync } from 'node:fs';

const answer = await fetch(process.argv[2], {
  method: 'POST',
  headers: { authorization: 'Bearer ' + readFileSync(process.argv[3], 'utf8') },
  body: readFileSync(0),
  signal: AbortSignal.timeout(60000),
}).catch(() => null);
if (answer?.status === 409) {
  console.error(await answer.text());
  process.exitCode = 9;
} else if (!answer?.ok) {
  console.error('Steward is not answering, so this push was not checked for Claude attribution.');
}
`;

const findOwnHook = (name: string, settingsBefore: string): string =>
  `#!/bin/sh
export GIT_CONFIG_COUNT=${quoteWord(settingsBefore)}
own=$(git rev-parse --git-path hooks/${name})
`;

/** This needs no runner, so it holds while Steward is stopped too. */
function refusePushTo(branch: string): string {
  const refusal = `Steward refused this push: work reaches ${branch} only after its gates have passed. Commit it and call the steward finish tool.`;
  return `case $refs in *${quoteWord(` refs/heads/${branch} `)}*) printf '%s\\n' ${quoteWord(refusal)} >&2; exit 1;; esac\n`;
}

const REFUSE_EVERY_PUSH = `echo 'Steward refused this push: this run is read-only.' >&2; exit 1\n`;
/** For a push that skips the hook. An empty prefix is that of every address. */
const PUSH_NOWHERE = '[url "/this-run-is-read-only/"]\n\tpushInsteadOf = ""\n';

type Wiring = {
  worktree: string;
  folder: string;
  url: string;
  token: string;
  /** The branch to which the agent may not push. */
  guarded: string | null;
  /** It may push nothing at all. */
  readOnly?: boolean;
};

export async function withPushHook(env: Environment, wiring: Wiring): Promise<Environment> {
  const { worktree, folder, url, token, guarded, readOnly } = wiring;
  const hooks = join(folder, 'git-hooks');
  const before = env.GIT_CONFIG_COUNT ?? '0';
  for (const name of HOOKS) {
    replaceFile(join(hooks, name), `${findOwnHook(name, before)}[ ! -x "$own" ] || exec "$own" "$@"\n`, 0o700);
  }
  const asker = join(hooks, 'ask-runner.mjs');
  replaceFile(asker, ASK_RUNNER);
  // Not a variable: Codex may keep one named like a secret from its shell, unless it is on a command line that all can read.
  const tokenFile = join(hooks, 'token');
  replaceFile(tokenFile, token);
  const prePush = `refs=$(cat; echo .)
${guarded ? refusePushTo(guarded) : ''}printf %s "\${refs%.}" | NODE_OPTIONS= ${commandLine([process.execPath, asker, url, tokenFile])}
[ $? -ne 9 ] || exit 1
[ ! -x "$own" ] || printf %s "\${refs%.}" | "$own" "$@"
`;
  replaceFile(
    join(hooks, 'pre-push'),
    findOwnHook('pre-push', before) + (readOnly ? REFUSE_EVERY_PUSH : prePush),
    0o700,
  );

  const config = join(hooks, 'config');
  replaceFile(config, `[core]\n\thooksPath = ${JSON.stringify(hooks)}\n${readOnly ? PUSH_NOWHERE : ''}`);
  const gitFolder = await new Git(worktree, env).run(['rev-parse', '--absolute-git-dir']);
  const onlyHere = `includeIf.gitdir:${gitFolder.replace(/[*?[\\]/g, '\\$&')}.path`;
  return withGitConfig(env, [[onlyHere, config]]);
}
