import { type Diff, type DiffFile, isLockFile } from '@steward/core';
import { useMemo, useState } from 'react';
import { toast } from 'sonner';
import { client } from '../../api/client.ts';
import { messageOf } from '../../api/failure.ts';
import { bodyOf, type Comment, type Row, withComments } from './rows.ts';
import { describeNoLines } from './words.ts';

export type Files = {
  rows: Row[];
  isOpen(path: string): boolean;
  setOpen(path: string, open: boolean): void;
  isWhole(path: string): boolean;
  fetching: string | null;
  fetchWhole(path: string): Promise<void>;
};

type Reading = { cardId: string; diff: Diff; split: boolean; comments: Comment[]; onStale: () => void };

/** Which of a diff's files are folded or fetched whole, and the rows that this makes. */
export function useFiles({ cardId, diff, split, comments, onStale }: Reading): Files {
  const [opened, setOpened] = useState(new Map<string, boolean>());
  const [whole, setWhole] = useState(new Map<DiffFile, DiffFile>());
  const [fetching, setFetching] = useState<string | null>(null);
  const isOpen = (path: string): boolean => opened.get(path) ?? !isLockFile(path);

  const bodies = useMemo(
    () => diff.files.map((file) => ({ file, body: bodyOf(whole.get(file) ?? file, split) })),
    [diff.files, whole, split],
  );
  const rows = bodies.flatMap(({ file, body }): Row[] => {
    const own = comments.filter(({ path }) => path === file.path);
    return [{ kind: 'file', key: `file ${file.path}`, file }, ...(isOpen(file.path) ? withComments(body, own) : [])];
  });

  async function fetchWhole(path: string): Promise<void> {
    setFetching(path);
    try {
      const { tree, base, files } = await client.diffs.get({ id: cardId, file: path });
      const [part, file] = [diff.files.find((each) => each.path === path), files[0]];
      if (tree !== diff.tree || base.commit !== diff.base.commit) {
        toast('The work has changed, so the diff was loaded again.');
        onStale();
      } else if (file?.omitted) toast.error(describeNoLines(file));
      else if (part && file) setWhole((known) => new Map(known).set(part, file));
    } catch (error) {
      toast.error(messageOf(error));
    }
    setFetching(null);
  }

  return {
    ...{ rows, isOpen, fetching, fetchWhole },
    setOpen: (path, open) => setOpened((known) => new Map(known).set(path, open)),
    isWhole: (path) => diff.files.some((file) => file.path === path && whole.has(file)),
  };
}
