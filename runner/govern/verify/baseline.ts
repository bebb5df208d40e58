/** The worktree as it was before the maker started, so that only what the maker did is held against it. */
import { join } from 'node:path';
import { z } from 'zod';
import { replaceFile } from '../../host/files.ts';
import type { Git } from '../../host/git.ts';
import { readStored } from '../../host/stored.ts';
import { installed, scanModules } from './modules/scan.ts';
import { statsOf } from './paths.ts';
import { WorktreeFiles } from './worktree-files.ts';

const baseline = z.object({
  version: z.literal(1),
  at: z.number(),
  /** Untracked files and ignored entries. */
  others: z.array(z.string()),
  /** Tracked files that were not there, as in a sparse checkout. */
  absent: z.array(z.string()),
  modules: installed,
});
export type Baseline = z.output<typeof baseline>;

const fileIn = (folder: string): string => join(folder, 'baseline.json');

export const readBaseline = (folder: string): Baseline | null => readStored(fileIn(folder), baseline);

/** Once, after the worktree's set-up and before the maker starts. */
export async function noteBaseline({
  git,
  worktree,
  folder,
}: {
  git: Git;
  worktree: string;
  folder: string;
}): Promise<void> {
  const at = Date.now() + 1;
  const listing = await WorktreeFiles.use(git, worktree, async (files) => files.listing);
  const noted: Baseline = {
    version: 1,
    at,
    others: [...listing.untracked, ...listing.ignored],
    absent: listing.tracked.filter((path) => !statsOf(join(worktree, path))),
    modules: await scanModules(worktree, listing),
  };
  replaceFile(fileIn(folder), JSON.stringify(noted));
}
