import { hours, type Instant, minutes, seconds } from '@steward/core';
import { type ReactNode, useEffect, useReducer } from 'react';

const RELATIVE = new Intl.RelativeTimeFormat('en', { style: 'narrow' });
const EXACT = new Intl.DateTimeFormat(undefined, { dateStyle: 'full', timeStyle: 'long' });
const SHORT = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: '2-digit',
});

export function relativeTime(at: Instant, now: Instant): string {
  const gap = at - now;
  if (Math.abs(gap) < minutes(1)) return 'just now';
  if (Math.abs(gap) < hours(1)) return RELATIVE.format(Math.trunc(gap / minutes(1)), 'minute');
  if (Math.abs(gap) < hours(24)) return RELATIVE.format(Math.trunc(gap / hours(1)), 'hour');
  return RELATIVE.format(Math.round(gap / hours(24)), 'day');
}

type TimeProps = { at: string; className?: string };

/** A relative time that keeps up, with the exact time on hover. */
export function Time({ at, className }: TimeProps): ReactNode {
  const [, tick] = useReducer((ticks: number) => ticks + 1, 0);
  useEffect(() => {
    const timer = setInterval(tick, seconds(20));
    return () => clearInterval(timer);
  }, []);
  return (
    <time dateTime={at} title={EXACT.format(new Date(at))} className={`whitespace-nowrap ${className ?? ''}`}>
      {relativeTime(Date.parse(at), Date.now())}
    </time>
  );
}

export const describePeriod = (from: string, to: string): string => SHORT.formatRange(new Date(from), new Date(to));
