/**
 * One commit's files in a folder, byte for byte. The maker can write its repository's hooks, settings, attributes and
 * replace refs, so only objects and the names of refs are borrowed from it. A gate can write the `.git` that it is
 * given, so the files are watched from a second one.
 */
import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readablePath, unquote } from '../../diff/quoted-path.ts';
import { asOwnerOf, userOf } from '../../host/agent-user.ts';
import { findProgram } from '../../host/environment.ts';
import { makeTemporary, pathIn } from '../../host/files.ts';
import { Git, withGitConfig } from '../../host/git.ts';
import { contentOf } from './digest.ts';
import { statsOf } from './paths.ts';

const SUBMODULE = /^160000 (\w+) \d\t(.*)$/;

async function settingsFor(source: Git, common: string): Promise<[string, string][]> {
  const settings: [string, string][] = [
    ['core.attributesFile', '/dev/null'],
    ['core.commitGraph', 'false'],
  ];
  if (!existsSync(join(common, 'lfs')) || !(await findProgram('git-lfs', source.env))) return settings;
  return [...settings, ['filter.lfs.process', 'git-lfs filter-process'], ['lfs.storage', join(common, 'lfs')]];
}

/** An empty repository in `own` that reads the source's objects, and has `folder` as its working tree. */
async function borrowing(source: Git, own: string, folder: string): Promise<Git> {
  const where = ['rev-parse', '--path-format=absolute', '--git-common-dir', '--show-object-format'];
  const [common = '', format] = await source.list(where);
  const plain = { PATH: source.env.PATH ?? '', GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
  await new Git(own, plain).run(['init', '--quiet', '--template=', `--object-format=${format}`]);
  const gitDir = join(own, '.git');
  asOwnerOf(own, () => {
    writeFileSync(join(gitDir, 'objects/info/alternates'), `${join(common, 'objects')}\n`, { flag: 'wx' });
    if (existsSync(join(common, 'shallow'))) cpSync(join(common, 'shallow'), join(gitDir, 'shallow'));
  });
  const env = { ...plain, GIT_ATTR_NOSYSTEM: '1', GIT_DIR: gitDir, GIT_WORK_TREE: folder };
  return new Git(folder, withGitConfig(env, await settingsFor(source, common)));
}

/** A submodule's address may be relative to this one. */
async function lendOrigin(source: Git, git: Git): Promise<void> {
  const address = await source.ask(['config', 'remote.origin.url']);
  if (address) await git.run(['config', '--', 'remote.origin.url', address.replace(/^(https?:\/\/)[^/]*@/, '$1')]);
}

export class ExactTree {
  private readonly submodules = new Map<string, ExactTree>();

  private constructor(private readonly git: Git) {}

  /** `workingCopies` are where this host may have the submodules already. One that is in none of them stays empty. */
  static async place(
    source: Git,
    commit: string,
    { folder, yard, workingCopies }: { folder: string; yard: string; workingCopies: string[] },
  ): Promise<ExactTree> {
    asOwnerOf(folder, () => mkdirSync(folder, { recursive: true }));
    const own = makeTemporary(yard, 'git-');
    const [git, refs] = await Promise.all([
      borrowing(source, own, folder),
      // For gates that run `git describe`, or compare with a branch.
      source.list([
        'for-each-ref',
        '--format=create %(refname) %(objectname)',
        'refs/tags',
        'refs/remotes',
        'refs/heads',
      ]),
    ]);
    await git.run(['update-ref', '--no-deref', 'HEAD', commit]);
    await git.ask(['update-ref', '--stdin'], { input: refs.map((line) => `${line}\n`).join('') });
    await git.run(['read-tree', '--reset', '-u', commit]);

    const tree = new ExactTree(git);
    const hasSubmodules = existsSync(join(folder, '.gitmodules'));
    if (hasSubmodules) await lendOrigin(source, git);
    asOwnerOf(folder, () =>
      cpSync(join(own, '.git'), join(folder, '.git'), { recursive: true, preserveTimestamps: true }),
    );
    for (const entry of hasSubmodules ? await git.list(['ls-files', '--stage']) : []) {
      const [, pinned, printed = ''] = entry.match(SUBMODULE) ?? [];
      if (pinned) await tree.placeSubmodule(source, readablePath(printed), pinned, yard, workingCopies);
    }
    return tree;
  }

  private async placeSubmodule(
    source: Git,
    path: string,
    commit: string,
    yard: string,
    outer: string[],
  ): Promise<void> {
    const workingCopies = outer
      .map((copy) => join(copy, path))
      .filter((copy) => userOf(copy) === userOf(yard) && existsSync(join(copy, '.git')));
    for (const copy of workingCopies.map((folder) => source.in(folder))) {
      if (!(await copy.commitOf(commit))) continue;
      const folder = pathIn(this.git.folder, path);
      this.submodules.set(path, await ExactTree.place(copy, commit, { folder, yard, workingCopies }));
      return;
    }
  }

  /** Puts back every tracked file that is no longer the commit's, and names them. */
  async restore(): Promise<string[]> {
    const { git } = this;
    asOwnerOf(git.folder, () => mkdirSync(git.folder, { recursive: true }));
    const touched = await git.list(['diff-files', '--name-only', '--ignore-submodules=all']);
    const stateOf = (printed: string): string => {
      const path = Buffer.concat([Buffer.from(`${git.folder}/`), unquote(printed)]);
      return `${(statsOf(path)?.mode ?? 0) & 0o100} ${contentOf(path)}`;
    };
    // Git also lists a file that was written again as it was, and one whose line ends it would have stored otherwise.
    const found = touched.map(stateOf);
    if (touched.length > 0) {
      await git.run(['checkout-index', '--force', '--index', '--stdin'], { input: `${touched.join('\n')}\n` });
    }
    const changed = touched.filter((printed, index) => stateOf(printed) !== found[index]).map(readablePath);
    for (const [path, submodule] of this.submodules) {
      changed.push(...(await submodule.restore()).map((inner) => `${path}/${inner}`));
    }
    return changed;
  }
}
