/** What is in the maker's folder, as a git sees it that the maker's index, settings and `info/exclude` have no say in. */
import { join } from 'node:path';
import { readablePath } from '../../diff/quoted-path.ts';
import { inScratch } from '../../diff/scratch.ts';
import { listFolder, makeFolder } from '../../host/files.ts';
import { Git } from '../../host/git.ts';
import { orNull, statsOf } from './paths.ts';

const OTHERS = ['ls-files', '--others', '--exclude-per-directory=.gitignore', '--exclude=node_modules'];
const FILES_PER_FOLDER = 10_000;

/** An ignored folder is one entry, which ends in a slash. `node_modules` is always ignored. */
export type Listing = { tracked: string[]; untracked: string[]; ignored: string[] };

const asInput = (lines: string[]): { input: string } => ({ input: lines.map((line) => `${line}\n`).join('') });

export class WorktreeFiles {
  private constructor(
    private readonly git: Git,
    private readonly printed: string[],
    readonly head: string,
    readonly listing: Listing,
  ) {}

  static async use<T>(git: Git, worktree: string, work: (files: WorktreeFiles) => Promise<T>): Promise<T> {
    const makers = git.in(worktree);
    const head = await makers.run(['rev-parse', '--verify', 'HEAD^{commit}']);
    return inScratch(makers, git.env, async (scratch) => {
      await scratch.run(['read-tree', head]);
      const asked = [['ls-files'], OTHERS, [...OTHERS, '--ignored', '--directory']];
      const printed = await Promise.all(asked.map((args) => scratch.list(args)));
      const [tracked = [], untracked = [], ignored = []] = printed.map((paths) => paths.map(readablePath));
      return work(new WorktreeFiles(scratch, printed[0] ?? [], head, { tracked, untracked, ignored }));
    });
  }

  /** Which of the chosen tracked files differ from HEAD. No other file is read. */
  async uncommitted(isChosen: (path: string) => boolean): Promise<string[]> {
    const { git } = this;
    const others = this.printed.filter((printed) => !isChosen(readablePath(printed)));
    await git.run(['update-index', '--force-remove', '--stdin'], asInput(others));
    await git.ask(['update-index', '-q', '--ignore-submodules', '--refresh']);
    return (await git.list(['diff-files', '--name-only', '--ignore-submodules=all'])).map(readablePath);
  }

  /** Which of these the `.gitignore` files of a commit would ignore, whatever the maker has done to them since. */
  async ignoredAt(commit: string, entries: string[]): Promise<Set<string>> {
    if (entries.length === 0) return new Set();
    const folder = join(this.git.env.GIT_DIR ?? '', 'ignores');
    makeFolder(folder);
    const git = new Git(folder, { ...this.git.env, GIT_WORK_TREE: folder, GIT_INDEX_FILE: `${folder}.index` });
    await git.run(['read-tree', commit]);
    const ignores = await git.list(['ls-files', '--', ':(glob)**/.gitignore']);
    await git.run(['checkout-index', '--stdin'], asInput(ignores));
    // With `./` in front, no name is read as a pathspec's magic.
    const input = entries.map((entry) => `./${entry}\0`).join('');
    const ignored = (await git.ask(['check-ignore', '--no-index', '-z', '--stdin'], { input })) ?? '';
    return new Set(ignored.split('\0').map((entry) => entry.slice(2)));
  }
}

/** The files that an entry of a listing stands for. Links are not followed. */
export function filesOf(worktree: string, entry: string): string[] {
  const files: string[] = [];
  const waiting = [entry.replace(/\/$/, '')];
  for (const path of waiting) {
    if (files.length >= FILES_PER_FOLDER) break;
    if (!statsOf(join(worktree, path))?.isDirectory()) files.push(path);
    else {
      const names = orNull(() => listFolder(join(worktree, path))) ?? [];
      for (const name of names) if (name !== 'node_modules' && name !== '.git') waiting.push(`${path}/${name}`);
    }
  }
  return files;
}
