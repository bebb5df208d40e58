/** What a fresh worktree of a repository needs before an agent can work in it. */
import { existsSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { LIMITS } from '@steward/core';
import type { Git } from '../host/git.ts';
import type { SetupStep } from './config.ts';

const COPIED_FILE_BYTES = 1024 * 1024;

/** The first row whose files are all present wins. Each command installs without changing its lockfile. */
const INSTALLS: [files: string[], argv: SetupStep['argv']][] = [
  [['pnpm-lock.yaml'], ['pnpm', 'install', '--frozen-lockfile']],
  [['bun.lock'], ['bun', 'install', '--frozen-lockfile']],
  [['bun.lockb'], ['bun', 'install', '--frozen-lockfile']],
  [
    ['yarn.lock', '.yarnrc.yml'],
    ['yarn', 'install', '--immutable'],
  ],
  [['yarn.lock'], ['yarn', 'install', '--frozen-lockfile']],
  [['package-lock.json'], ['npm', 'ci']],
  [['npm-shrinkwrap.json'], ['npm', 'ci']],
  [['uv.lock'], ['uv', 'sync', '--frozen']],
  [['poetry.lock'], ['poetry', 'install']],
  [['Pipfile.lock'], ['pipenv', 'sync']],
  [['Gemfile.lock'], ['bundle', 'install']],
  [['composer.lock'], ['composer', 'install']],
  [['mix.lock'], ['mix', 'deps.get']],
  [['Cargo.lock'], ['cargo', 'fetch', '--locked']],
  [['go.sum'], ['go', 'mod', 'download']],
];

const LOCAL_SETTINGS =
  /(^|\/)(\.env[^/]*|[^/]+\.env|\.dev\.vars|\.npmrc|\.tool-versions|CLAUDE\.local\.md|\.claude\/settings\.local\.json|config\/master\.key)$/;

/** A lockfile that is not committed would be missing from a worktree. */
export async function proposeInstall(git: Git): Promise<SetupStep | null> {
  const committed = (await git.ask(['ls-tree', '--name-only', 'HEAD']))?.split('\n') ?? [];
  const match = INSTALLS.find(([files]) => files.every((file) => committed.includes(file)));
  return match ? { argv: match[1] } : null;
}

export async function proposeCopies(git: Git): Promise<string[]> {
  // An ignored folder is listed as one entry, so nothing under node_modules is looked at.
  const ignored = await git.list(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
  const candidates = ignored.map((path) => (path === '.claude/' ? '.claude/settings.local.json' : path));
  const isSmallFile = (path: string): boolean => {
    const stats = existsSync(join(git.folder, path)) && lstatSync(join(git.folder, path));
    return stats && !stats.isDirectory() && stats.size <= COPIED_FILE_BYTES;
  };
  return [...new Set(candidates)]
    .filter((path) => LOCAL_SETTINGS.test(path) && !/\p{Cc}/u.test(path) && isSmallFile(path))
    .slice(0, LIMITS.copiedFiles);
}
