/**
 * An agent can write its repository's settings, and settings can name programs: external diffs, textconv, filters, hooks
 * and fsmonitor. So a diff is made in a scratch repository that has none, and only borrows the objects. Whatever git
 * writes there goes with it, and the agent's index is only copied.
 */
import { cpSync, existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Environment } from '@steward/agents';
import { DIFF_LIMITS, seconds } from '@steward/core';
import { asOwnerOf, userOf } from '../host/agent-user.ts';
import { makeTemporary, removePath } from '../host/files.ts';
import { Git, withGitConfig } from '../host/git.ts';

export const QUICKLY = { timeoutMs: seconds(20) };

/** These say which files count as changed, and can run nothing. */
const BORROWED_SETTINGS = '^core\\.(excludesfile|autocrlf|eol|filemode|symlinks|ignorecase|precomposeunicode)$';

async function borrowSettings(git: Git): Promise<[string, string][]> {
  const found = (await git.ask(['config', '-z', '--get-regexp', BORROWED_SETTINGS])) ?? '';
  return found
    .split('\0')
    .filter(Boolean)
    .map((setting) => {
      const [key = '', value = 'true'] = setting.split('\n');
      return [key, value];
    });
}

/** Git tells by an index's own time which of its entries to distrust. */
function copyFile(from: string, to: string): void {
  if (existsSync(from) && statSync(from).isFile()) cpSync(from, to, { preserveTimestamps: true, dereference: true });
}

function furnish(folder: string, own: string, common: string): void {
  mkdirSync(join(folder, 'info'));
  writeFileSync(join(folder, 'objects/info/alternates'), `${join(common, 'objects')}\n`, { flag: 'wx' });
  // Otherwise a line in .gitattributes could pass a file off as binary, and hide its change.
  writeFileSync(join(folder, 'info/attributes'), '* !diff\n', { flag: 'wx' });
  copyFile(join(common, 'info/exclude'), join(folder, 'info/exclude'));
  for (const name of readdirSync(own).filter((entry) => /^(index$|sharedindex\.)/.test(entry))) {
    copyFile(join(own, name), join(folder, name));
  }
}

export async function inScratch<T>(source: Git, env: Environment, work: (git: Git) => Promise<T>): Promise<T> {
  const where = ['rev-parse', '--path-format=absolute', '--git-dir', '--git-common-dir', '--show-object-format'];
  const [[own = '', common = '', format], borrowed] = await Promise.all([source.list(where), borrowSettings(source)]);
  const agents = userOf(source.folder)?.env;
  const folder = makeTemporary(agents?.TMPDIR ?? tmpdir(), 'steward-diff-');
  try {
    const { PATH = '', HOME = '', XDG_CONFIG_HOME = '' } = agents ?? env;
    const bare = { PATH, HOME, XDG_CONFIG_HOME, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
    await new Git(folder, bare).run(['init', '--quiet', '--bare', '--template=', `--object-format=${format}`]);
    asOwnerOf(folder, () => furnish(folder, own, common));
    const settings: [string, string][] = [
      ...borrowed,
      ['core.bare', 'false'],
      ['core.bigFileThreshold', String(DIFF_LIMITS.fileBytes)],
    ];
    const scratch = { ...bare, GIT_DIR: folder, GIT_WORK_TREE: source.folder };
    return await work(new Git(source.folder, withGitConfig(scratch, settings)));
  } finally {
    removePath(folder);
  }
}
