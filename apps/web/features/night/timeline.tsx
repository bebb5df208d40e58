import type { NightRow } from '@steward/protocol';
import Link from 'next/link';
import { type KeyboardEvent, memo, type ReactNode, useState } from 'react';
import type { Axis } from './axis.ts';
import { LANE, Lane } from './lane.tsx';
import { describeWhen, momentsOf, pathOf, summarize } from './moments.ts';
import { RowName } from './signs.tsx';

type TimelineProps = { rows: NightRow[]; axis: Axis };

const StillLane = memo(Lane);

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const links = [...event.currentTarget.querySelectorAll('a')];
  const here = links.indexOf(event.target as HTMLAnchorElement);
  const next = { ArrowUp: here - 1, ArrowDown: here + 1, Home: 0, End: links.length - 1 }[event.key];
  if (next === undefined) return;
  event.preventDefault();
  links[next]?.focus();
}

/** However many rows it has, it is one stop for the Tab key. */
export function Timeline({ rows, axis }: TimelineProps): ReactNode {
  const [focused, setFocused] = useState<string>();
  const tabStop = rows.find(({ key }) => key === focused) ?? rows[0];
  return (
    <div>
      <div
        aria-hidden="true"
        className={`${LANE} sticky top-0 z-10 rounded-t-lg border-b bg-raised text-faint text-xs`}
      >
        <span className="max-sm:hidden">Session</span>
        <div className="relative h-8">
          {axis.ticks.map(({ percent, label }) => (
            <span
              key={percent}
              className="absolute top-2 -translate-x-1/2 whitespace-nowrap"
              style={{ left: `${percent}%` }}
            >
              {label}
            </span>
          ))}
        </div>
      </div>
      <ul aria-label="Timeline" className="py-1" onKeyDown={moveFocus}>
        {rows.map((row) => (
          <StillLane key={row.key} row={row} axis={axis} isTabStop={row === tabStop} onFocus={setFocused} />
        ))}
      </ul>
    </div>
  );
}

/** The same in words. Work is in each session's totals, so only what interrupted it has a line. */
export function TimelineText({ rows, axis }: TimelineProps): ReactNode {
  return (
    <ul aria-label="Timeline as text" className="divide-y">
      {rows.map((row) => (
        <li key={row.key} className="wrap-anywhere px-4 py-2.5">
          <Link href={pathOf(row)} prefetch={false} className="font-medium hover:underline">
            <RowName row={row} />
          </Link>
          <p className="text-faint text-xs">{[row.project?.name, summarize(row)].filter(Boolean).join(' · ')}</p>
          {momentsOf(row)
            .filter(({ state }) => state !== 'working')
            .map((moment) => (
              <p key={moment.key} className="mt-1 flex gap-x-3 max-sm:flex-col">
                <span className="shrink-0 text-faint sm:w-36">{describeWhen(moment, axis)}</span>
                <span className="min-w-0">
                  {moment.title}
                  {moment.state !== 'action' && <span className="text-soft"> · {moment.detail}</span>}
                </span>
              </p>
            ))}
        </li>
      ))}
    </ul>
  );
}
