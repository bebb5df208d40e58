import { hours, type Instant, minutes, seconds } from '@steward/core';
import { type ReactNode, useEffect, useReducer } from 'react';
import { clockTime } from './clock.ts';

const RELATIVE = new Intl.RelativeTimeFormat('en', { style: 'narrow' });
const EXACT = new Intl.DateTimeFormat(undefined, { dateStyle: 'full', timeStyle: 'long' });

export function relativeTime(at: Instant, now: Instant): string {
  const gap = at - now;
  if (Math.abs(gap) < minutes(1)) return 'just now';
  if (Math.abs(gap) < hours(1)) return RELATIVE.format(Math.trunc(gap / minutes(1)), 'minute');
  if (Math.abs(gap) < hours(24)) return RELATIVE.format(Math.trunc(gap / hours(1)), 'hour');
  return RELATIVE.format(Math.round(gap / hours(24)), 'day');
}

type TimeProps = { at: string; className?: string };

const tickers = new Set<() => void>();
let timer: ReturnType<typeof setInterval> | undefined;

function tickAll(): void {
  for (const tick of tickers) tick();
}

/** One timer serves every time on the page, so hundreds of them are drawn again together. */
function useNow(): Instant {
  const [, tick] = useReducer((ticks: number) => ticks + 1, 0);
  useEffect(() => {
    if (tickers.size === 0) timer = setInterval(tickAll, seconds(20));
    tickers.add(tick);
    return () => {
      tickers.delete(tick);
      if (tickers.size === 0) clearInterval(timer);
    };
  }, []);
  return Date.now();
}

function Stamp({ at, className, children }: TimeProps & { children: string }): ReactNode {
  return (
    <time dateTime={at} title={EXACT.format(new Date(at))} className={`whitespace-nowrap ${className ?? ''}`}>
      {children}
    </time>
  );
}

/** A relative time that keeps up, with the exact time on hover. */
export function Time(props: TimeProps): ReactNode {
  return <Stamp {...props}>{relativeTime(Date.parse(props.at), useNow())}</Stamp>;
}

/** A time to plan around, as the reader's own clock will show it. */
export function Clock(props: TimeProps): ReactNode {
  return <Stamp {...props}>{clockTime(Date.parse(props.at), useNow())}</Stamp>;
}

/** "resets 03:10" */
export function Resets({ at }: { at: string }): ReactNode {
  const now = useNow();
  return (
    <span className="whitespace-nowrap">
      {Date.parse(at) > now ? 'resets' : 'reset'} <Clock at={at} />
    </span>
  );
}
