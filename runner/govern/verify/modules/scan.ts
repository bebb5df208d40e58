/** Every installed file of a worktree, with its content's digest. Only a file whose inode has changed is read again. */
import type { Stats } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import { listFolder, readBytes } from '../../../host/files.ts';
import { contentOf, sha256Of } from '../digest.ts';
import { orNull, statsOf, withFolders } from '../paths.ts';
import type { Listing } from '../worktree-files.ts';
import { decidesInstall, isFixture, isPassedOver, placeOf } from './layout.ts';

/** The runner has sessions to watch meanwhile. */
const SLICE_MS = 15;

export const installed = z.object({
  /** A digest of the manifests, lockfiles and patches. */
  inputs: z.string(),
  files: z.array(z.tuple([z.string(), z.string(), z.string()])),
  versions: z.array(z.tuple([z.string(), z.string()])),
});

/** Each file is its path, its stamp and its content. Each version is that of the package in a folder. */
export type Installed = z.output<typeof installed>;

type Manifest = { name?: string; version?: string; bin?: string | Record<string, string>; scripts?: object };

export const manifestIn = (folder: string): Manifest =>
  orNull(() => JSON.parse(readBytes(join(folder, 'package.json')).toString().trimStart())) ?? {};

/** No program can set a file's ctime back. */
const stampOf = ({ ino, nlink, size, ctimeMs }: Stats): string =>
  `${nlink > 1 ? 'shared' : 'own'}-${ino} ${size} ${ctimeMs}`;

/** Whether both stamps are of one file that has other names too, as each file in pnpm's store has. */
export const isOneSharedFile = (before: string, now: string): boolean =>
  before.startsWith('shared') && before.split(' ')[0] === now.split(' ')[0];

/** Gives a function to await between small pieces of work, which lets the event loop turn now and then. */
export function pacer(): () => Promise<void> | undefined {
  let since = performance.now();
  return () => {
    if (performance.now() - since < SLICE_MS) return undefined;
    return setImmediate().then(() => {
      since = performance.now();
    });
  };
}

export const inputsIn = ({ tracked, untracked }: Listing): string[] =>
  [...tracked, ...untracked].filter(decidesInstall).sort();

/** Node would find one beside any file, and not only beside a manifest. */
export function moduleFoldersIn(worktree: string, { tracked, untracked }: Listing): string[] {
  const parents = new Set([...tracked, ...untracked].map((path) => dirname(path)));
  return [...new Set(['.', ...[...parents].flatMap(withFolders)])]
    .filter((folder) => !folder.split('/').includes('node_modules'))
    .map((folder) => join(folder, 'node_modules'))
    .filter((folder) => !isFixture(folder) && statsOf(join(worktree, folder)));
}

export async function scanModules(worktree: string, listing: Listing, earlier?: Installed): Promise<Installed> {
  const known = new Map(earlier?.files.map((file) => [file[0], file]));
  const inputs = inputsIn(listing).map((path) => [path, contentOf(join(worktree, path))]);
  const found: Installed = { inputs: sha256Of(JSON.stringify(inputs)), files: [], versions: [] };
  const pause = pacer();
  const folders = moduleFoldersIn(worktree, listing);
  for (const folder of folders) {
    for (const name of orNull(() => listFolder(`${worktree}/${folder}`)) ?? []) {
      await pause();
      const path = `${folder}/${name}`;
      const stats = statsOf(`${worktree}/${path}`);
      if (!stats || isPassedOver(basename(folder), name, stats.isDirectory())) continue;
      if (stats.isDirectory()) {
        folders.push(path);
        continue;
      }
      const stamp = stampOf(stats);
      const before = known.get(path);
      found.files.push(before?.[1] === stamp ? before : [path, stamp, contentOf(`${worktree}/${path}`, stats) ?? '']);
      if (name === 'package.json' && placeOf(path).folder === folder) {
        found.versions.push([folder, String(manifestIn(`${worktree}/${folder}`).version)]);
      }
    }
  }
  return found;
}
