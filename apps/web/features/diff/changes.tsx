/** A diff that has been fetched: what it compares, its file tree, and its lines. */
import { DIFF_LIMITS, type Diff, FILE_FLAGS } from '@steward/core';
import type { CardDetail } from '@steward/protocol';
import { clsx } from 'clsx';
import { FileCheck, ListTree, RotateCw, TriangleAlert } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { type ReactNode, useCallback, useRef, useState, useSyncExternalStore } from 'react';
import { toast } from 'sonner';
import { changeQuery } from '../../ui/address.tsx';
import { Button, IconButton } from '../../ui/button.tsx';
import { Copyable } from '../../ui/copyable.tsx';
import { Segments } from '../../ui/segments.tsx';
import { Empty } from '../../ui/states.tsx';
import { counted, Sentence } from '../../ui/text.tsx';
import './diff.css';
import { type ReviewDraft, reviewIn } from './draft.ts';
import { Counts } from './file-rows.tsx';
import { useFiles } from './files.ts';
import { List } from './list.tsx';
import { type Line, placeOf } from './rows.ts';
import { Tree } from './tree.tsx';
import { describeFlagged, describeSides } from './words.ts';

const ROOMY = '(min-width: 48rem)';

function onResize(listener: () => void): () => void {
  const query = matchMedia(ROOMY);
  query.addEventListener('change', listener);
  return () => query.removeEventListener('change', listener);
}

type ChangesProps = {
  card: CardDetail;
  diff: Diff;
  draft: ReviewDraft;
  mayComment: boolean;
  /** While the review is open beside the lines, comments are edited there. */
  reviewing: boolean;
  fetching: boolean;
  onComment: () => void;
  onRefetch: () => void;
};

function Cautions({ diff: { files, unlisted, command } }: { diff: Diff }): ReactNode {
  const flagged = FILE_FLAGS.flatMap((flag) => describeFlagged(files, flag) ?? []);
  const cutShort = files.some(
    ({ omitted, hunks }) => omitted === 'too_large' || hunks.some(({ lines }) => lines.some(({ cut }) => cut)),
  );
  return (
    <>
      {flagged.length > 0 && (
        <p role="note" className="flex gap-2 border-b bg-watch-wash px-4 py-1.5 text-watch sm:px-6">
          <TriangleAlert className="mt-0.5" /> {flagged.join(' · ')}
        </p>
      )}
      {(unlisted > 0 || cutShort) && (
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1 border-b px-4 py-1.5 text-soft sm:px-6">
          {unlisted > 0
            ? `${counted(unlisted, 'more file')} changed, past the limit of ${DIFF_LIMITS.files.toLocaleString('en')}.`
            : 'Some of this is too large to show.'}{' '}
          On the host: <Copyable label="Command for the host" text={command} />
        </div>
      )}
    </>
  );
}

export function Changes(props: ChangesProps): ReactNode {
  const { card, diff, draft, mayComment, reviewing, fetching, onRefetch } = props;
  const params = useSearchParams();
  const roomy = useSyncExternalStore(onResize, () => matchMedia(ROOMY).matches);
  const split = roomy && params.get('diff') === 'split';
  const files = useFiles({ cardId: card.id, diff, split, comments: draft.comments, onStale: onRefetch });
  const current = params.get('file');
  const [target, setTarget] = useState(current === null ? null : { path: current });
  const [browsing, setBrowsing] = useState(false);

  // Thousands of lines and the tree are drawn again only if these two change, so they do not.
  const latest = useRef({ ...props, files });
  latest.current = { ...props, files };
  const pick = useCallback((path: string): void => {
    latest.current.files.setOpen(path, true);
    changeQuery({ file: path }, 'replaceState');
    setTarget({ path });
    setBrowsing(false);
  }, []);
  const comment = useCallback((path: string, line: Line): void => {
    const { draft, diff, onComment } = latest.current;
    if (reviewIn(draft).comments.length >= DIFF_LIMITS.comments) {
      toast.error(`A review holds ${DIFF_LIMITS.comments} comments at most. Send these first.`);
    } else {
      onComment();
      draft.add({ path, ...placeOf(line), code: line.text, commit: diff.commit, uncommitted: diff.uncommitted });
    }
  }, []);

  const total = (sign: 'added' | 'removed'): number => diff.files.reduce((sum, file) => sum + file[sign], 0);
  const count = counted(diff.files.length + diff.unlisted, 'file');
  return (
    <div className="flex min-h-0 min-w-0 flex-1 flex-col">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1 border-b py-2 pr-2.5 pl-4 sm:pl-6">
        <Button icon={ListTree} aria-expanded={browsing} className="lg:hidden" onClick={() => setBrowsing(!browsing)}>
          {count}
        </Button>
        <span className="font-medium max-lg:hidden">{count}</span>
        <Counts added={total('added')} removed={total('removed')} />
        <p className="min-w-0 text-soft text-xs max-lg:order-last max-lg:w-full lg:flex-1">
          <Sentence text={describeSides(diff, card.worktree?.state === 'adopted')} />
        </p>
        <div className="ml-auto flex items-center gap-2">
          {roomy && (
            <Segments
              {...{ label: 'Layout', off: 'Unified', on: 'Split', value: split }}
              onValue={(on) => changeQuery({ diff: on ? 'split' : null }, 'replaceState')}
            />
          )}
          <IconButton
            icon={RotateCw}
            label="Load the diff again"
            className={clsx(fetching && '[&>svg]:animate-spin')}
            onClick={onRefetch}
          />
        </div>
      </div>
      <Cautions diff={diff} />
      {diff.files.length === 0 ? (
        <Empty icon={FileCheck} title={diff.source === 'worktree' ? 'No changes yet' : 'No changes'}>
          This work is the same as its base.
        </Empty>
      ) : (
        <div className="relative flex min-h-0 flex-1">
          <nav
            aria-label="Files"
            className={clsx(
              'shrink-0 overflow-y-auto bg-surface p-2 lg:w-72 lg:border-r',
              browsing ? 'max-lg:absolute max-lg:inset-0 max-lg:z-2' : 'max-lg:hidden',
              reviewing && 'max-2xl:hidden',
            )}
          >
            <Tree files={diff.files} current={current} onPick={pick} />
          </nav>
          <List
            files={files}
            draft={reviewing ? { ...draft, editing: null } : draft}
            target={target}
            onComment={mayComment && !draft.sent ? comment : undefined}
          />
        </div>
      )}
    </div>
  );
}
