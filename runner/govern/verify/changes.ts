import { readablePath } from '../../diff/quoted-path.ts';
import type { Git } from '../../host/git.ts';

export type Change = { path: string; how: 'added' | 'deleted' | 'modified' };

const HOW: Record<string, Change['how']> = { A: 'added', D: 'deleted' };

/** A rename is a deletion and an addition, so both of its names count. A change of mode or type is a modification. */
export async function changesBetween(git: Git, base: string, candidate: string): Promise<Change[]> {
  const how = ['-r', '--name-status', '--no-renames', '--ignore-submodules=none'];
  const lines = await git.list(['diff-tree', ...how, '--end-of-options', base, candidate, '--']);
  return lines.map((line) => ({ path: readablePath(line.slice(2)), how: HOW[line.charAt(0)] ?? 'modified' }));
}

export const treeOf = (git: Git, commit: string): Promise<string> =>
  git.run(['rev-parse', '--verify', '--end-of-options', `${commit}^{tree}`]);
