/** The small signs that a card carries wherever it is shown. */
import type { Column, Verb } from '@steward/core';
import {
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleDot,
  Contrast,
  LoaderCircle,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Time } from '../../ui/time.tsx';
import { VERB_WORDS } from './words.ts';

const COLUMN_ICONS: Record<Column, LucideIcon> = {
  backlog: CircleDashed,
  working: Contrast,
  needs_you: CircleAlert,
  review: CircleDot,
  done: CircleCheck,
};

export function ColumnIcon({ column, calm }: { column: Column; calm?: boolean }): ReactNode {
  const Icon = COLUMN_ICONS[column];
  return <Icon className={column === 'needs_you' && !calm ? 'text-need' : 'text-faint'} />;
}

export function Pending({ verb }: { verb: Verb }): ReactNode {
  return (
    <span title="Waiting for the runner" className="inline-flex items-center gap-1 py-0.5 text-soft text-xs">
      <LoaderCircle className="size-3 animate-spin" />
      {VERB_WORDS[verb]} pending
    </span>
  );
}

/** The end of a row in a list that spans projects. */
export function WhereAndWhen({ project, at }: { project: { name: string } | null; at: string }): ReactNode {
  return (
    <span className="flex gap-3">
      {project && <span className="max-w-32 truncate">{project.name}</span>}
      <Time at={at} className="relative sm:w-13 sm:text-right" />
    </span>
  );
}

export function CardName({ card }: { card: { number: number | null; title: string } }): ReactNode {
  if (card.number === null) return card.title;
  return (
    <>
      <span className="font-normal text-faint">#{card.number}</span> {card.title}
    </>
  );
}
