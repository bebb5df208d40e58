import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Git } from '../../host/git.ts';
import { contractAt } from '../contract/index.ts';
import { noteBaseline, verifyCandidate, violationsIn } from './index.ts';

export const sh = (name: string, script: string, more = {}) => ({ name, argv: ['sh', '-c', script], ...more });

export function writeFiles(folder: string, files: Record<string, string>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content, { mode: content.startsWith('#!') ? 0o755 : 0o644 });
  }
}

/** Folders and an environment of a test's own. */
export function makeGround() {
  const root = realpathSync(mkdtempSync('/tmp/steward-verify-'));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const PATH = [join(root, 'bin'), dirname(process.execPath), '/usr/bin', '/bin'].join(':');
  const env = { PATH, HOME: join(root, 'home'), TMPDIR: join(root, 'tmp'), GIT_CONFIG_NOSYSTEM: '1' };
  writeFiles(root, { 'home/.gitconfig': '[user]\nname = T\nemail = t@test\n[init]\ndefaultBranch = main\n' });
  mkdirSync(env.TMPDIR);
  return { root, env };
}

/** A repository whose first commit holds a contract, and in which a test plays the maker. */
export async function makeWork(contract = {}, files = {}, { prepare = 'true', ground = makeGround() } = {}) {
  const { root, env } = ground;
  const worktree = join(root, 'work');
  const run = (script: string) =>
    execFileSync('sh', ['-ec', script], { cwd: worktree, env, encoding: 'utf8', stdio: 'pipe' }).trim();
  const commit = (script = 'true') =>
    run(`(${script}) >&2; git add -A; git commit -qm Change --allow-empty --no-verify; git rev-parse HEAD`);
  writeFiles(worktree, { 'loop-contract.yaml': JSON.stringify({ version: 1, ...contract }), ...files });
  const base = commit(`git init -q; ${prepare}`);
  const git = new Git(worktree, env);
  const job = {
    ...{ git, base, worktree, env, setup: [], copy: null, askReview: null, folder: join(root, 'loop') },
    pinned: await contractAt(git, base),
    signal: new AbortController().signal,
  };
  await noteBaseline(job);
  return {
    ...{ root, env, worktree, job, base, run, commit },
    write: (more: Record<string, string>) => writeFiles(worktree, more),
    verify: (more = {}) => verifyCandidate({ ...job, candidate: run('git rev-parse HEAD'), ...more }),
    violations: async () => byKind(await violationsIn(job)),
  };
}

export const byKind = (violations) => Object.fromEntries(violations.map(({ kind, paths }) => [kind, paths]));

export const endings = ({ gates }) =>
  Object.fromEntries(gates.map(({ name, status, detail }) => [name, detail ? `${status}: ${detail}` : status]));
