/** Where a time falls on the timeline, and how it reads on the person's own clock. */
import {
  describeMinutes,
  describeWindow,
  hours,
  type Instant,
  minutes,
  type Period,
  seconds,
  wholeMinutes,
} from '@steward/core';
import { DateTime } from 'luxon';

const STEPS_MS = [
  ...[5, 15, 30].map(seconds),
  ...[1, 2, 5, 10, 15, 30].map(minutes),
  ...[1, 2, 3, 6, 12, 24, 48].map(hours),
];
const MOST_TICKS = 6;
/** A label this near an end would hang over it. */
const EDGE_PERCENT = 3;

export type Axis = Period & {
  ticks: { percent: number; label: string }[];
  percentOf(at: Instant): number;
  clock(at: Instant): string;
};

export function makeAxis({ from, to }: Period, zone: string): Axis {
  const local = (at: Instant): DateTime => DateTime.fromMillis(at, { zone, locale: 'en' });
  const length = to - from;
  const percentOf = (at: Instant): number => ((at - from) / length) * 100;
  const step = STEPS_MS.find((each) => length / each <= MOST_TICKS) ?? hours(48);

  const ticks: Axis['ticks'] = [];
  // Counted on the wall clock, so that ticks stay on round hours when the clocks change.
  const wall = from + minutes(local(from).offset);
  for (let next = Math.ceil(wall / step) * step; next <= wall + length + hours(1); next += step) {
    const time = DateTime.fromMillis(next, { zone: 'utc', locale: 'en' }).setZone(zone, { keepLocalTime: true });
    const percent = percentOf(time.toMillis());
    const isNewDay = step >= hours(6) && time.hour === 0;
    const label = time.toFormat(isNewDay ? 'ccc d' : step < minutes(1) ? 'HH:mm:ss' : 'HH:mm');
    if (percent > EDGE_PERCENT && percent < 100 - EDGE_PERCENT) ticks.push({ percent, label });
  }
  const format = length > hours(24) ? 'ccc HH:mm' : length > hours(1) ? 'HH:mm' : 'HH:mm:ss';
  return { from, to, ticks, percentOf, clock: (at) => local(at).toFormat(format) };
}

/** "12 s", "45 min", "7 h 5 min" */
export const describeLength = (ms: number): string =>
  ms < seconds(59.5) ? `${Math.max(Math.round(ms / 1000), 1)} s` : describeMinutes(Math.max(wholeMinutes(ms), 1));

/** Minutes alone would make a demo's night start and end at the same time. */
export function describePeriod(period: { from: string; to: string }, zone: string): string {
  const local = (time: string): DateTime => DateTime.fromISO(time, { zone, locale: 'en' });
  const [from, to] = [local(period.from), local(period.to)];
  if (to.diff(from).toMillis() >= minutes(2)) return describeWindow(period, zone);
  return `${from.toFormat('LLL d, HH:mm:ss')} – ${to.toFormat('HH:mm:ss')}`;
}
