/** How each state and action is drawn, in the timeline and in its legend. Shape tells them apart as well as colour. */
import { BAND_STATES, type BandState } from '@steward/core';
import type { NightRow } from '@steward/protocol';
import type { ReactNode } from 'react';
import { capitalized } from '../../ui/text.tsx';
import { STATE_WORDS } from './moments.ts';

export const BAND_CLASS: Record<BandState, string> = {
  working: 'h-1.5 rounded-xs bg-faint/55',
  stuck: 'h-4.5 rounded-xs border-watch-fill border-l-3 bg-watch-fill/22 text-watch',
  waiting: 'h-4.5 rounded-xs border-need border-l-3 bg-need/14 text-need',
  unwatched:
    'h-4.5 rounded-xs border border-line-strong bg-[repeating-linear-gradient(135deg,var(--color-line-strong)_0_1px,transparent_1px_5px)]',
};

export const markClass = (took: boolean): string =>
  `size-2 rotate-45 rounded-[1px] border-[1.5px] border-ink ring-2 ring-raised ${took ? 'bg-ink' : 'bg-raised'}`;

const MEANINGS: Partial<Record<BandState, string>> = { stuck: 'Stuck, Steward on it', waiting: 'Waiting for a person' };

export function Legend({ rows }: { rows: NightRow[] }): ReactNode {
  const states = BAND_STATES.filter((state) => state !== 'unwatched' || rows.some((row) => row.totalMs.unwatched > 0));
  const hasHollow = rows.some(({ marks }) => marks.some(({ result }) => result !== 'succeeded'));
  const signs = [
    ...states.map((state) => [`w-4 max-h-3 ${BAND_CLASS[state]}`, MEANINGS[state] ?? STATE_WORDS[state]]),
    [markClass(true), 'Steward’s fix'],
    ...(hasHollow ? [[markClass(false), 'Fix not confirmed']] : []),
  ];
  return (
    <ul aria-label="Legend" className="flex flex-wrap gap-x-4 gap-y-1 text-soft text-xs">
      {signs.map(([sign, words]) => (
        <li key={words} className="flex items-center gap-1.5">
          <span className={sign} />
          {words}
        </li>
      ))}
    </ul>
  );
}

export function RowName({ row: { type, name, task, round } }: { row: NightRow }): ReactNode {
  return (
    <>
      <span className="font-normal text-faint">{task ? `#${task.number}` : capitalized(type)}</span> {name}
      {round !== null && round > 1 && <span className="font-normal text-faint"> · round {round}</span>}
    </>
  );
}
