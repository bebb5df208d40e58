import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Git } from '../../host/git.ts';

export const EXAMPLE = `version: 1
goal: Make the parser tests pass          # for \`govern run\`; a card's brief replaces it
maker: claude                             # codex, glm, or { argv: [...] }; --maker overrides
setup: [{ argv: [npm, ci] }]              # optional; replaces the checkout's own set-up
gates: [{ name: test, argv: [npm, test], timeoutSeconds: 600 }]
reviews: [{ name: judge, agent: codex, rubric: ... }]
limits: { iterations: 8, noProgress: 2, runUsd: 5 }       # also runTokens, minutes
forbiddenPaths: [".github/**"]
ack: never                                # on_pass, each_iteration
`;

/** A repository with one commit, and nothing else of a sandbox. */
export function repositoryWith(files) {
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), 'steward-contract-')));
  onTestFinished(() => rmSync(cwd, { recursive: true, force: true }));
  const env = { PATH: process.env.PATH, HOME: cwd, GIT_CONFIG_NOSYSTEM: '1' };
  const run = (...args) => execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@test', ...args], { cwd, env });
  function commit(changes) {
    for (const [path, content] of Object.entries(changes)) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), content);
    }
    run('add', '--all');
    run('commit', '--quiet', '--allow-empty', '--message', 'Change');
  }
  run('init', '--quiet', '--template=', '--initial-branch=main');
  commit(files);
  return { git: new Git(cwd, env), commit, cwd, env };
}
