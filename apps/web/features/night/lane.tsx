/** One row of the timeline. It is one link, and pointing, touching or the arrow keys pick what it explains. */
import type { NightRow } from '@steward/protocol';
import { clsx } from 'clsx';
import Link from 'next/link';
import { type KeyboardEvent, type MouseEvent, type ReactNode, useMemo, useRef, useState } from 'react';
import type { Axis } from './axis.ts';
import { describeWhen, type Moment, momentAt, momentsOf, pathOf, STATE_WORDS, summarize } from './moments.ts';
import { BAND_CLASS, markClass, RowName } from './signs.tsx';

export const LANE = 'grid items-center gap-x-3 px-4 sm:grid-cols-[13rem_minmax(0,1fr)]';
const REACH_PX = { mouse: 5, touch: 14 };
const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

function Sign({ moment, axis, picked }: { moment: Moment; axis: Axis; picked: boolean }): ReactNode {
  const [start, end] = [axis.percentOf(moment.from), axis.percentOf(moment.to)];
  const place = clsx('absolute top-1/2 -translate-y-1/2', picked && 'outline-2 outline-accent-ink outline-offset-1');
  if (moment.state === 'action') {
    const look = clsx(place, markClass(moment.took), 'z-2 -mt-2.5 ml-px -translate-x-1/2');
    return <span data-state="action" className={look} style={{ left: `${start}%` }} />;
  }
  const isTrouble = moment.state === 'stuck' || moment.state === 'waiting';
  return (
    <span
      data-state={moment.state}
      className={clsx(place, BAND_CLASS[moment.state], 'min-w-0.75', isTrouble && '@container z-1 flex items-center')}
      style={{ left: `${start}%`, width: `${end - start}%` }}
    >
      {isTrouble && <span className="@min-[3.75rem]:block hidden pl-2 text-xs">{STATE_WORDS[moment.state]}</span>}
    </span>
  );
}

type TipProps = { row: NightRow; moment: Moment; axis: Axis; touched: boolean };

function Tip({ row, moment, axis, touched }: TipProps): ReactNode {
  const middle = axis.percentOf((moment.from + moment.to) / 2);
  return (
    <div
      className={clsx(
        'wrap-anywhere absolute top-full z-20 mt-1 w-64 rounded-lg border bg-raised px-3 py-2 shadow-float',
        !touched && 'pointer-events-none',
      )}
      style={{ left: `clamp(0px, ${middle}% - 8rem, 100% - 16rem)` }}
    >
      <p className="font-medium">{moment.title}</p>
      {moment.detail && <p className="text-soft">{moment.detail}</p>}
      <p className="mt-1 text-faint text-xs">
        {[describeWhen(moment, axis), row.project?.name, row.ending].filter(Boolean).join(' · ')}
      </p>
      {touched && <p className="mt-1 py-1 font-medium text-accent-ink">Open {row.task ? 'the card' : 'in Fleet'}</p>}
    </div>
  );
}

type LaneProps = { row: NightRow; axis: Axis; isTabStop: boolean; onFocus: (key: string) => void };

export function Lane({ row, axis, isTabStop, onFocus }: LaneProps): ReactNode {
  const moments = useMemo(() => momentsOf(row), [row]);
  const [pick, setPick] = useState<{ key: string | undefined; touched?: boolean } | null>(null);
  const picked = moments.find(({ key }) => key === pick?.key);
  const track = useRef<HTMLDivElement>(null);
  const isTouch = useRef(false);

  function pickUnder({ target, clientX }: MouseEvent, touched: boolean): boolean {
    if (!track.current?.contains(target as Node)) return false;
    const { left, width } = track.current.getBoundingClientRect();
    const msPerPx = (axis.to - axis.from) / width;
    const reachMs = REACH_PX[touched ? 'touch' : 'mouse'] * msPerPx;
    setPick({ key: momentAt(moments, axis.from + (clientX - left) * msPerPx, reachMs)?.key, touched });
    return true;
  }

  function step(event: KeyboardEvent): void {
    isTouch.current = false;
    if (event.key === 'Escape') setPick(null);
    const by = STEPS[event.key];
    if (!by || event.altKey || event.metaKey) return;
    event.preventDefault();
    setPick({ key: (moments[picked ? moments.indexOf(picked) + by : 0] ?? picked)?.key });
  }

  return (
    <li className="relative">
      <Link
        href={pathOf(row)}
        prefetch={false}
        tabIndex={isTabStop ? 0 : -1}
        className={`${LANE} scroll-mt-10 scroll-mb-28 -outline-offset-2 hover:bg-hover max-sm:pt-1.5`}
        onKeyDown={step}
        onFocus={({ currentTarget }) => {
          onFocus(row.key);
          const first = moments.find(({ state }) => state !== 'working') ?? moments[0];
          if (currentTarget.matches(':focus-visible')) setPick({ key: first?.key });
        }}
        onBlur={() => setPick(null)}
        onPointerDown={({ pointerType }) => {
          isTouch.current = pointerType === 'touch';
        }}
        onPointerMove={(event) => event.pointerType === 'touch' || pickUnder(event, false) || setPick(null)}
        onPointerLeave={({ pointerType }) => pointerType === 'touch' || setPick(null)}
        onClick={(event) => {
          if (!isTouch.current || !track.current?.contains(event.target as Node)) return;
          // A finger cannot hover, so it is told first. Safari gives a touched link no focus, and so no blur.
          event.preventDefault();
          event.currentTarget.focus({ preventScroll: true });
          pickUnder(event, true);
        }}
      >
        <p className="truncate font-medium" title={row.name}>
          <RowName row={row} />
        </p>
        <span className="sr-only">{summarize(row)}</span>
        <div className="relative">
          <div ref={track} aria-hidden="true" data-track className="relative h-8.5">
            {axis.ticks.map(({ percent }) => (
              <span key={percent} className="absolute inset-y-0 border-l" style={{ left: `${percent}%` }} />
            ))}
            {moments.map((moment) => (
              <Sign key={moment.key} moment={moment} axis={axis} picked={moment === picked} />
            ))}
          </div>
          <div aria-live="polite">
            {picked && <Tip row={row} moment={picked} axis={axis} touched={pick?.touched ?? false} />}
          </div>
        </div>
      </Link>
    </li>
  );
}
