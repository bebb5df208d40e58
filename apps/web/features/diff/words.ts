import { DIFF_LIMITS, type Diff, type DiffFile, type FileFlag } from '@steward/core';
import { counted } from '../../ui/text.tsx';

export const FLAG_WORDS: Record<FileFlag, string> = { test: 'Test', ci: 'CI' };

const MODE_WORDS: Record<string, string> = {
  100644: 'file',
  100755: 'executable',
  120000: 'symbolic link',
  160000: 'submodule',
};

/** What kind of thing it is, unless it is a plain file and was one. */
export function describeMode({ oldMode, newMode }: DiffFile): string | null {
  const [before, after] = [oldMode, newMode].map((mode) => mode && (MODE_WORDS[mode] ?? mode));
  if (before && after && before !== after) return `${before} → ${after}`;
  return (after ?? before) === 'file' ? null : (after ?? before ?? null);
}

const OMISSION_WORDS: Record<NonNullable<DiffFile['omitted']>, string> = {
  binary: 'A binary file, which is not shown.',
  too_large: `Too large to show: the limits are ${DIFF_LIMITS.fileBytes / 2 ** 20} MB and ${counted(DIFF_LIMITS.fileLines, 'changed line')} in a file. Read it on the host.`,
  later: 'Not fetched with the rest, because the whole change is very large.',
  repository: 'A git repository of its own, which is not looked into.',
};

/** Why a file shows no lines. */
export function describeNoLines({ omitted, change }: DiffFile): string {
  if (omitted) return OMISSION_WORDS[omitted];
  return change === 'added' || change === 'deleted' ? 'An empty file.' : 'Its content is unchanged.';
}

/** "3 test files changed, 1 of them deleted" */
export function describeFlagged(files: DiffFile[], flag: FileFlag): string | null {
  const flagged = files.filter((file) => file.flag === flag);
  const deleted = flagged.filter(({ change }) => change === 'deleted').length;
  if (flagged.length === 0) return null;
  const all = counted(flagged.length, flag === 'ci' ? 'CI file' : 'test file');
  if (deleted === flagged.length) return `${all} deleted`;
  return `${all} changed${deleted > 0 ? `, ${deleted} of them deleted` : ''}`;
}

export function describeSides({ source, commit, uncommitted, base }: Diff, adopted: boolean): string {
  const at = `\`${commit.slice(0, 7)}\``;
  const work = {
    candidate: `Candidate ${at}`,
    worktree: `The work so far (${at}${uncommitted ? ' and what is uncommitted' : ''})`,
    branch: `Its branch at ${at}`,
  }[source];
  const own = adopted ? ' This session was adopted, so some of it may be older than the card, or your own.' : '';
  return `${work} against ${base.branch} at \`${base.commit.slice(0, 7)}\`.${own}`;
}
