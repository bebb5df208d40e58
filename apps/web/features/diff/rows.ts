/** A diff as one flat list of rows, of which only those in view are drawn. */
import type { DiffFile, DiffLine, Hunk, LineComment } from '@steward/core';

/** A line in its place. `partner` is the line that it replaces, or that replaces it. */
export type Line = DiffLine & {
  hunk: Hunk;
  index: number;
  oldNumber: number | null;
  newNumber: number | null;
  partner?: string;
};

export type Comment = LineComment & { id: string };

export type Row = { key: string; file: DiffFile } & (
  | { kind: 'file' }
  | { kind: 'note' }
  | { kind: 'hunk'; hunk: Hunk }
  /** One line when unified. When split, the old side and the new, either of which may be empty. */
  | { kind: 'lines'; lines: (Line | null)[] }
  | { kind: 'comment'; comment: Comment }
);

export const placeOf = ({ oldNumber, newNumber }: Line): Pick<LineComment, 'side' | 'line'> =>
  newNumber === null ? { side: 'old', line: oldNumber ?? 0 } : { side: 'new', line: newNumber };

/** Runs of removed lines with the added ones that follow them. An unchanged line is on both sides of a run of its own. */
function runsOf(hunk: Hunk): [Line[], Line[]][] {
  let { oldStart: oldNumber, newStart: newNumber } = hunk;
  const runs: [Line[], Line[]][] = [];
  hunk.lines.forEach((given, index) => {
    const { sign } = given;
    const line: Line = {
      ...{ ...given, hunk, index },
      oldNumber: sign === '+' ? null : oldNumber++,
      newNumber: sign === '-' ? null : newNumber++,
    };
    const before = hunk.lines[index - 1]?.sign;
    if (sign === ' ' || (before !== sign && before !== '-')) runs.push([[], []]);
    if (sign !== '+') runs.at(-1)?.[0].push(line);
    if (sign !== '-') runs.at(-1)?.[1].push(line);
  });
  return runs;
}

function layOut([before, after]: [Line[], Line[]], split: boolean): (Line | null)[][] {
  const unchanged = before[0] === after[0];
  if (!unchanged && before.length === after.length) {
    before.forEach((line, index) => {
      line.partner = after[index]?.text;
      Object.assign(after[index] ?? {}, { partner: line.text });
    });
  }
  if (!split) return (unchanged ? before : [...before, ...after]).map((line) => [line]);
  const length = Math.max(before.length, after.length);
  return Array.from({ length }, (_, index) => [before[index] ?? null, after[index] ?? null]);
}

/** Keys hold for one layout of one file's lines. A file that exists on one side only has nothing to put on the other. */
export function bodyOf(file: DiffFile, split: boolean): Row[] {
  if (file.hunks.length === 0) return [{ kind: 'note', key: `note ${file.path}`, file }];
  const twoSided = split && file.change !== 'added' && file.change !== 'deleted';
  return file.hunks.flatMap((hunk): Row[] => [
    { kind: 'hunk', key: `hunk ${hunk.oldStart} ${hunk.newStart} ${file.path}`, file, hunk },
    ...runsOf(hunk)
      .flatMap((run) => layOut(run, twoSided))
      .map((lines): Row => {
        const numbers = lines.map((line) => `${line?.oldNumber}/${line?.newNumber}`);
        return { kind: 'lines', key: `${numbers} ${file.path}`, file, lines };
      }),
  ]);
}

/** A comment stays under its line for as long as that line says what it said. */
export function withComments(body: Row[], comments: Comment[]): Row[] {
  if (comments.length === 0) return body;
  const isOn = (comment: Comment, line: Line | null): boolean =>
    line?.text === comment.code && placeOf(line).side === comment.side && placeOf(line).line === comment.line;
  return body.flatMap((row): Row[] => {
    const here = row.kind === 'lines' ? comments.filter((each) => row.lines.some((line) => isOn(each, line))) : [];
    return [row, ...here.map((comment): Row => ({ kind: 'comment', key: comment.id, file: row.file, comment }))];
  });
}
