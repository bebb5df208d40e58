/** What the package managers say that they installed: the lockfiles, and their own notes in `node_modules`. */
import { basename, dirname, join } from 'node:path';
import { pathIn, readBytes } from '../../../host/files.ts';
import { orNull } from '../paths.ts';
import type { Listing } from '../worktree-files.ts';
import { inputsIn, moduleFoldersIn } from './scan.ts';

const LOCKFILES = ['package-lock.json', 'npm-shrinkwrap.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock', 'deno.lock'];
const NOTES = ['.package-lock.json', '.pnpm/lock.yaml', '.yarn-integrity', '.yarn-state.yml'];
const ENTRY_CHARS = 600;

export class Records {
  private readonly locked: string;
  /** Where there is no lockfile that can be read, a name in a manifest or in Bun's binary one has to do. */
  private readonly named: string;

  constructor(worktree: string, listing: Listing) {
    const read = (paths: string[]): string =>
      paths.flatMap((path) => orNull(() => readBytes(pathIn(worktree, path)).toString()) ?? []).join('\n');
    const folders = moduleFoldersIn(worktree, listing);
    const beside = (names: string[]): string[] =>
      folders.flatMap((folder) => names.map((name) => join(dirname(folder), name)));
    this.locked = read([...beside(LOCKFILES), ...folders.flatMap((folder) => NOTES.map((note) => join(folder, note)))]);
    const manifests = this.locked ? [] : inputsIn(listing).filter((path) => basename(path) === 'package.json');
    this.named = read([...manifests, ...beside(['bun.lockb'])]);
  }

  get areKept(): boolean {
    return this.locked !== '';
  }

  /** In every format, an entry starts with the package's name, and its version is in that line or its first field. */
  has(name: string, version?: string): boolean {
    const { locked } = this;
    if (name === '') return false;
    for (let at = locked.indexOf(name); at >= 0; at = locked.indexOf(name, at + 1)) {
      const entry = locked.slice(at + name.length, at + name.length + ENTRY_CHARS);
      if (/[\w.-]/.test(locked.charAt(at - 1)) || !/^["'@:/]/.test(entry)) continue;
      const versions = [/^[@/](?:npm:)?(\d[\w.+-]*)/, /\bversion"?:? ["']?([\w.+-]+)/].map(
        (form) => entry.match(form)?.[1],
      );
      // Bun gives a tarball's or a repository's address, and no version.
      const byAddress = /^@[^"\s]*[:/][^"\s]*", \{/.test(entry);
      if (version === undefined || versions.includes(version) || byAddress) return true;
    }
    return this.named.includes(name);
  }
}
