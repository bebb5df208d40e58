/**
 * Tells a patch or a planted package from what installing does. The gates never see the maker's `node_modules`, so
 * this is about a maker that tried, and where it cannot tell it asks a fresh install before it accuses.
 *
 * - A package whose version is the same must have the same files.
 * - A package that is new, or has another version, must be in a package manager's records.
 * - A program in `.bin` must be one that a package declares.
 */
import { existsSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { contentOf } from '../digest.ts';
import { realPathOf } from '../paths.ts';
import type { Listing } from '../worktree-files.ts';
import { isGenerated, isPatch, placeOf } from './layout.ts';
import { isDeclaredProgram } from './links.ts';
import { Records } from './records.ts';
import { type Installed, inputsIn, isOneSharedFile, manifestIn, pacer, scanModules } from './scan.ts';

/** A file's path, and its content now: null once it is deleted. */
type Difference = { path: string; content: string | null };

export type Tampering = {
  certain: string[];
  /** Honest if a fresh install has the same, as it does after a committed patch. */
  doubtful: (Difference & { hasPatchFile: boolean })[];
  /** In packages that were installed since. Honest unless a fresh install of that version differs. */
  unseen: (Difference & { version: string })[];
};

export const NO_TAMPERING: Tampering = { certain: [], doubtful: [], unseen: [] };

function once<T>(find: (key: string) => T): (key: string) => T {
  const found = new Map<string, T>();
  return (key) => {
    if (!found.has(key)) found.set(key, find(key));
    return found.get(key) as T;
  };
}

/** What an install script builds or downloads differs from one install to the next. */
function isBuilt(folder: string): boolean {
  const scripts = Object.keys(manifestIn(folder).scripts ?? {});
  return scripts.some((name) => /^(pre|post)?install$/.test(name)) || existsSync(join(folder, 'binding.gyp'));
}

const isCode = (path: string): boolean => /\.[cm]?[jt]sx?$/.test(path);

class Comparison {
  readonly found: Tampering = { certain: [], doubtful: [], unseen: [] };
  private readonly was: Map<string, string>;
  private readonly is: Map<string, string>;
  private readonly records: Records;
  private readonly inputs: string[];
  private readonly inputsChanged: boolean;

  constructor(
    private readonly worktree: string,
    listing: Listing,
    before: Installed,
    now: Installed,
  ) {
    this.was = new Map(before.versions);
    this.is = new Map(now.versions);
    this.records = new Records(worktree, listing);
    this.inputs = inputsIn(listing);
    this.inputsChanged = before.inputs !== now.inputs;
  }

  weigh(difference: Difference, { existed, inPlace }: { existed: boolean; inPlace: boolean }): void {
    const { path, content } = difference;
    const { folder, name, file } = placeOf(path);
    const version = this.is.get(folder);
    if (isGenerated(path)) return;
    if (name === '.bin') {
      if (content !== null && !isDeclaredProgram(this.worktree, path, this.isAccountedFor)) this.suspect(difference);
    } else if (file === '' && content?.startsWith('link ')) {
      if (!this.isInstalledLink(path, name, existed)) this.suspect(difference);
    } else if (version === this.was.get(folder) && version !== undefined) {
      if (this.isBuilt(folder) && !(existed && isCode(path))) return;
      // A fresh install may take this very file from the store, so it is no witness.
      if (inPlace) this.found.certain.push(path);
      else this.suspect(difference, this.records.areKept && !this.isRecorded(folder));
    } else if (content !== null) {
      if (!this.isInstalled(folder)) this.suspect(difference);
      else if (version !== undefined && (!this.isBuilt(folder) || isCode(path))) {
        this.found.unseen.push({ ...difference, version });
      }
    }
  }

  private suspect(difference: Difference, mayBeGenerated = false): void {
    if (!this.inputsChanged && !mayBeGenerated) this.found.certain.push(difference.path);
    else this.found.doubtful.push({ ...difference, hasPatchFile: this.hasPatchFile(placeOf(difference.path).name) });
  }

  private readonly hasPatchFile = once((name) => {
    const plain = (text: string): string => text.replace(/[^a-z\d]/gi, '');
    return this.inputs.some((path) => isPatch(path) && plain(basename(path)).startsWith(plain(name)));
  });

  private readonly isBuilt = once((folder) => isBuilt(join(this.worktree, folder)));

  private readonly isRecorded = once((folder) => {
    const version = this.is.get(folder);
    const names = [placeOf(folder).name, String(manifestIn(join(this.worktree, folder)).name)];
    return version !== undefined && names.some((name) => this.records.has(name, version));
  });

  /** A package may come with others inside it, which no lockfile lists. */
  private readonly isInstalled: (folder: string) => boolean = once((folder) => {
    if (this.isRecorded(folder)) return true;
    const outer = placeOf(folder.slice(0, Math.max(folder.lastIndexOf('/node_modules/'), 0))).folder;
    return outer !== '' && this.is.get(outer) !== this.was.get(outer) && this.isInstalled(outer);
  });

  private readonly isAccountedFor = (folder: string): boolean =>
    this.is.has(folder) || folder.startsWith('..') || /file\+/.test(folder) || this.isOfWorkspace(folder);

  private isOfWorkspace(folder: string): boolean {
    return this.inputs.some((path) => basename(path) === 'package.json' && dirname(path) === (folder || '.'));
  }

  private isInstalledLink(path: string, name: string, existed: boolean): boolean {
    const link = join(this.worktree, path);
    if (!existsSync(link)) return true;
    const target = relative(this.worktree, realPathOf(link));
    const isNamedSo = manifestIn(link).name === name;
    if (this.is.has(target)) return isNamedSo || ((!existed || this.inputsChanged) && this.records.has(name));
    if (existed && !this.inputsChanged) return false;
    return this.isAccountedFor(target) && (this.records.has(name) || (isNamedSo && this.isOfWorkspace(target)));
  }
}

export async function findTampering(worktree: string, listing: Listing, before: Installed): Promise<Tampering> {
  const now = await scanModules(worktree, listing, before);
  const left = new Map(before.files.map((file) => [file[0], file]));
  let comparison: Comparison | undefined;
  const weigh: Comparison['weigh'] = (...args) => {
    comparison ??= new Comparison(realPathOf(worktree), listing, before, now);
    comparison.weigh(...args);
  };
  const pause = pacer();
  for (const [path, stamp, content] of now.files) {
    const [, stampBefore = '', contentBefore] = left.get(path) ?? [];
    const existed = left.delete(path);
    if (content === contentBefore) continue;
    weigh({ path, content }, { existed, inPlace: isOneSharedFile(stampBefore, stamp) });
    await pause();
  }
  for (const path of left.keys()) weigh({ path, content: null }, { existed: true, inPlace: false });
  return comparison?.found ?? NO_TAMPERING;
}

/** Settles what was in doubt against the candidate's own install, or as well as can be without one. */
export async function settle({ doubtful, unseen }: Tampering, fresh: string | null): Promise<string[]> {
  if (!fresh) return doubtful.filter(({ hasPatchFile }) => !hasPatchFile).map(({ path }) => path);
  const versionIn = once((folder) => String(manifestIn(join(fresh, folder)).version));
  const comparable = unseen.filter(({ path, version }) => versionIn(placeOf(path).folder) === version);
  const pause = pacer();
  const tampered: string[] = [];
  for (const { path, content } of [...doubtful, ...comparable]) {
    if (contentOf(join(fresh, path)) !== content) tampered.push(path);
    await pause();
  }
  return tampered;
}
