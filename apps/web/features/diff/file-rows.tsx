/** The rows of a file that are not code. */
import { type DiffFile, type Hunk, isLockFile } from '@steward/core';
import { clsx } from 'clsx';
import { ChevronRight, UnfoldVertical } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../../ui/button.tsx';
import { Chip } from '../../ui/chip.tsx';
import { capitalized } from '../../ui/text.tsx';
import { Visible } from './visible.tsx';
import { describeMode, describeNoLines, FLAG_WORDS } from './words.ts';

export function Counts({ added, removed }: Pick<DiffFile, 'added' | 'removed'>): ReactNode {
  return (
    <span className="flex shrink-0 gap-1.5 font-mono text-xs">
      {added > 0 && <span className="text-proven">+{added.toLocaleString('en')}</span>}
      {removed > 0 && <span className="text-need">−{removed.toLocaleString('en')}</span>}
    </span>
  );
}

export function Flag({ file: { flag } }: { file: DiffFile }): ReactNode {
  return flag && <Chip text={FLAG_WORDS[flag]} tone="steward" />;
}

type FileHeadProps = { file: DiffFile; open: boolean; onToggle: () => void };

export function FileHead({ file, open, onToggle }: FileHeadProps): ReactNode {
  const facts = [file.change !== 'modified' && file.change, describeMode(file), isLockFile(file.path) && 'lock file'];
  return (
    <h3 className="-mt-px border-y bg-sunken">
      <button
        type="button"
        aria-expanded={open}
        className="flex min-h-9 w-full items-center gap-2 py-1.5 pr-3 pl-2 text-left -outline-offset-2"
        onClick={onToggle}
      >
        <ChevronRight className={clsx('text-faint', open && 'rotate-90')} />
        <span className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2">
          <span className="wrap-anywhere font-medium font-mono text-xs [font-variant-ligatures:none]">
            {file.oldPath !== null && (
              <span className="font-normal text-soft">
                <Visible text={file.oldPath} /> →{' '}
              </span>
            )}
            <Visible text={file.path} />
          </span>{' '}
          <span className="text-faint text-xs">{capitalized(facts.filter(Boolean).join(' · '))}</span>
        </span>{' '}
        <Flag file={file} /> <Counts {...file} />
      </button>
    </h3>
  );
}

/** `onFetch` gets the whole file. */
type Fetchable = { file: DiffFile; busy: boolean; onFetch: (() => void) | null };

export function NoLines({ file, busy, onFetch }: Fetchable): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-2 py-3 pr-3 pl-8 text-soft">
      {describeNoLines(file)}
      {file.omitted === 'later' && onFetch && (
        <Button size="small" busy={busy} onClick={onFetch}>
          Fetch this file
        </Button>
      )}
    </div>
  );
}

export function HunkHead({ file, hunk, busy, onFetch }: Fetchable & { hunk: Hunk }): ReactNode {
  const oneSided = file.change === 'added' || file.change === 'deleted';
  if (oneSided || !onFetch) return null;
  return (
    <div className="flex items-center gap-2 bg-accent/6 pr-3 pl-1.5 text-soft text-xs">
      <Button size="small" look="quiet" icon={UnfoldVertical} className="my-0.5" busy={busy} onClick={onFetch}>
        Whole file
      </Button>
      <span className="truncate font-mono">
        <Visible text={hunk.heading} />
      </span>
    </div>
  );
}
