import type { DiffFile } from '@steward/core';
import { clsx } from 'clsx';
import { ChevronRight, FileDiff, FileMinus, FilePlus, FileSymlink } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { Counts, Flag } from './file-rows.tsx';
import { Visible } from './visible.tsx';

const CHANGE_ICONS = { added: FilePlus, deleted: FileMinus, modified: FileDiff, renamed: FileSymlink };
const ITEM =
  'flex h-7 w-full items-center gap-1.5 rounded-md px-1.5 -outline-offset-2 hover:bg-hover pointer-coarse:h-9';

type TreeProps = { files: DiffFile[]; current: string | null; onPick: (path: string) => void };

/** The folders that all of these paths are in, with the last slash. */
function sharedFolder(files: DiffFile[]): string {
  const [first = '', last = ''] = [files[0]?.path, files.at(-1)?.path];
  let length = 0;
  while (length < first.length && first[length] === last[length]) length++;
  return first.slice(0, first.slice(0, length).lastIndexOf('/') + 1);
}

/** `files` are in tree order, and all lie in `folder`. Folders that hold only a folder are one row. */
function Branch({ files, folder, current, onPick }: TreeProps & { folder: string }): ReactNode {
  const groups = new Map<string, DiffFile[]>();
  for (const file of files) {
    const name = file.path.slice(folder.length).match(/^[^/]*\/?/)?.[0] ?? '';
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name)?.push(file);
  }
  return (
    <ul className={clsx(folder && 'ml-3.5 border-l pl-0.5')}>
      {[...groups].map(([name, inside]) => {
        const [file] = inside;
        if (name.endsWith('/') || !file) {
          const inner = sharedFolder(inside);
          return (
            <li key={name}>
              <details open className="[&[open]>summary>svg]:rotate-90">
                <summary className={clsx(ITEM, 'text-soft')}>
                  <ChevronRight className="text-faint" />
                  <span className="truncate">
                    <Visible text={inner.slice(folder.length, -1)} />
                  </span>
                </summary>
                <Branch files={inside} folder={inner} current={current} onPick={onPick} />
              </details>
            </li>
          );
        }
        const Icon = CHANGE_ICONS[file.change];
        return (
          <li key={name}>
            <button
              type="button"
              title={file.path}
              aria-current={file.path === current || undefined}
              className={clsx(ITEM, 'aria-[current]:bg-hover')}
              onClick={() => onPick(file.path)}
            >
              <Icon role="img" aria-label={file.change} className="text-faint" />{' '}
              <span className={clsx('mr-auto truncate', file.change === 'deleted' && 'line-through')}>
                <Visible text={name} />
              </span>{' '}
              <Flag file={file} /> <Counts {...file} />
            </button>
          </li>
        );
      })}
    </ul>
  );
}

export const Tree = memo(function Tree(props: TreeProps): ReactNode {
  return <Branch {...props} folder="" />;
});
