/** The changed lines of as many files as the limits allow. */
import { DIFF_LIMITS, type DiffFile, type DiffLine, type Hunk, isLockFile, startOf } from '@steward/core';
import type { Git } from '../host/git.ts';
import { type Change, SUBMODULE } from './changes.ts';
import { QUICKLY } from './scratch.ts';

/** A patch is at most twice its files' size, and must fit what `spawn` keeps of an output. */
const BYTES_COMPARED = 30 * 1024 * 1024;
const FILE_START = 'diff --git a/';
const HUNK_START = /^@@ -(\d+)\S* \+(\d+)\S* @@ ?(.*)/s;

function readLine(sign: DiffLine['sign'], whole: string): DiffLine {
  const text = startOf(whole, DIFF_LIMITS.lineChars);
  return text === whole ? { sign, text } : { sign, text, cut: whole.length - text.length };
}

/** Each file's hunks, by the number that stands for its name. */
function readPatch(patch: string): Map<number, Hunk[]> {
  const files = new Map<number, Hunk[]>();
  let number = 0;
  let lines: DiffLine[] | undefined;
  for (const printed of patch.split('\n')) {
    const sign = printed.charAt(0);
    if (printed.startsWith(FILE_START)) {
      number = Number.parseInt(printed.slice(FILE_START.length), 10);
      lines = undefined;
    } else if (sign === '@') {
      const [, oldStart, newStart, heading = ''] = printed.match(HUNK_START) ?? [];
      lines = [];
      if (!files.has(number)) files.set(number, []);
      files.get(number)?.push({ oldStart: Number(oldStart), newStart: Number(newStart), heading, lines });
    } else if (sign === '\\') Object.assign(lines?.at(-1) ?? {}, { unended: true });
    else if (sign === '+' || sign === '-' || sign === ' ') lines?.push(readLine(sign, printed.slice(1)));
  }
  return files;
}

/** The files are compared as two trees in which they are numbered, so no name has to be passed to git or read back. */
async function compare(git: Git, changes: Change[], context: number): Promise<Map<number, Hunk[]>> {
  const treeOf = (side: 'old' | 'new'): Promise<string> => {
    const entries = changes.map((change, number) => {
      const id = change[`${side}Id`];
      const kind = change.file[`${side}Mode`] === SUBMODULE ? `${SUBMODULE} commit` : '100644 blob';
      return id ? `${kind} ${id}\t${number}\n` : '';
    });
    return git.run(['mktree', '--missing'], { ...QUICKLY, input: entries.join('') });
  };
  const trees = await Promise.all([treeOf('old'), treeOf('new')]);
  const how = [`--unified=${context}`, '--no-ext-diff', '--no-textconv', '--ignore-submodules=none'];
  return readPatch(await git.run(['diff-tree', '--patch', ...how, ...trees, '--'], QUICKLY));
}

/** Takes what fits in turn, so one large file does not keep out the small ones after it. */
function fitting<Item>(items: Item[], room: number, sizeOf: (item: Item) => number): Item[] {
  let left = room;
  return items.filter((item) => {
    const size = sizeOf(item);
    if (size > left) return false;
    left -= size;
    return true;
  });
}

export async function withHunks(git: Git, changes: Change[], whole: boolean): Promise<DiffFile[]> {
  const wanted = changes
    .filter(({ file, oldId, newId }) => !file.omitted && oldId !== newId)
    .toSorted((a, b) => Number(isLockFile(a.file.path)) - Number(isLockFile(b.file.path)));
  const few = fitting(wanted, DIFF_LIMITS.lines, ({ file }) => file.added + file.removed);
  const compared = fitting(few, BYTES_COMPARED, ({ bytes }) => bytes);
  const patch = await compare(git, compared, whole ? DIFF_LIMITS.fileLines : 3);

  const hunks = new Map(compared.map((change, number) => [change, patch.get(number) ?? []]));
  const linesOf = (change: Change): DiffLine[] => hunks.get(change)?.flatMap(({ lines }) => lines) ?? [];
  const short = fitting(compared, DIFF_LIMITS.lines, (change) => linesOf(change).length);
  const sent = fitting(short, DIFF_LIMITS.chars, (change) =>
    linesOf(change).reduce((chars, { text }) => chars + text.length, 0),
  );
  return changes.map((change) => {
    if (sent.includes(change)) return { ...change.file, hunks: hunks.get(change) ?? [] };
    return wanted.includes(change) ? { ...change.file, omitted: whole ? 'too_large' : 'later' } : change.file;
  });
}
