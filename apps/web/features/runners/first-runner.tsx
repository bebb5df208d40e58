import Link from 'next/link';
import type { ReactNode } from 'react';
import { buttonClass } from '../../ui/button.tsx';
import { ROWS } from '../../ui/section.tsx';
import { ADD_RUNNER_PATH } from './use-runners.ts';

const STEP = 'flex items-center gap-3 p-4 max-sm:flex-wrap';
const NUMBER = 'grid size-6 shrink-0 place-items-center self-start rounded-full bg-hover font-medium text-xs';

/** A project is a repository on some runner, so without one there is nothing to add yet. */
export function FirstRunner(): ReactNode {
  return (
    <ol className={ROWS}>
      <li className={STEP}>
        <span className={NUMBER}>1</span>
        <p className="min-w-0 flex-1 basis-2/3 text-soft">
          <b className="block font-medium text-ink">Connect a work host</b>
          Agents run there, under a runner. Adding one takes a single line.
        </p>
        <Link href={ADD_RUNNER_PATH} className={`${buttonClass('primary')} max-sm:ml-9`}>
          Add a runner
        </Link>
      </li>
      <li className={`${STEP} text-faint`}>
        <span className={NUMBER}>2</span>
        <p className="min-w-0 flex-1">
          <b className="block font-medium">Choose a repository on it</b>
          It becomes a project, with a board for its cards.
        </p>
      </li>
    </ol>
  );
}
