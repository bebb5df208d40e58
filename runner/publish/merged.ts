/** Whether a branch's work is in its base: merged, rebased or squashed, and whatever has happened to those files since. */
import type { Git } from '../host/git.ts';

const COMMITS_SEARCHED = 200;

const filesBetween = (git: Git, from: string, to: string): Promise<string[]> =>
  git.list(['diff-tree', '-r', '-z', '--name-only', '--no-renames', from, to]);

/** `searchedUpTo` is an earlier tip of the base that is known not to hold it. */
export async function isMerged(git: Git, commit: string, baseTip: string, searchedUpTo?: string): Promise<boolean> {
  if (await git.isAncestor(commit, baseTip)) return true;
  const fork = await git.ask(['merge-base', commit, baseTip]);
  const touched = new Set(fork ? await filesBetween(git, fork, commit) : []);
  if (!fork || touched.size === 0) return false;

  const range = [baseTip, `^${fork}`, ...(searchedUpTo ? [`^${searchedUpTo}`] : [])];
  for (const landed of await git.list(['rev-list', '--first-parent', `--max-count=${COMMITS_SEARCHED}`, ...range])) {
    const changedThere = await filesBetween(git, fork, landed);
    if (!changedThere.some((file) => touched.has(file))) return false;
    const differing = await filesBetween(git, commit, landed);
    if (!differing.some((file) => touched.has(file))) return true;
    // Others changed the same files. It is merged if merging it again would add nothing (git 2.38 and later can tell).
    const remerged = await git.ask(['merge-tree', '--write-tree', landed, commit]);
    if (remerged && remerged === (await git.run(['rev-parse', `${landed}^{tree}`]))) return true;
  }
  return false;
}
