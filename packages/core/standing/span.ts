import { hours, minutes, seconds } from '../time.ts';

export const SPAN_UNITS = { d: hours(24), h: hours(1), m: minutes(1), s: seconds(1) } as const;

const UNIT_WORDS = { d: 'd', h: 'h', m: 'min', s: 's' };

/** "5 min", in the largest unit that it is a whole number of. */
export function describeSpan(ms: number): string {
  const unit = (['d', 'h', 'm'] as const).find((each) => ms > 0 && ms % SPAN_UNITS[each] === 0) ?? 's';
  return `${Math.round(ms / SPAN_UNITS[unit])} ${UNIT_WORDS[unit]}`;
}

const ONE_UNIT = { d: 'day', h: 'hour', m: 'minute', s: 'second' } as const;

/** "every 5 min", "every day" */
export function describeEvery(ms: number): string {
  const unit = (['d', 'h', 'm', 's'] as const).find((each) => SPAN_UNITS[each] === ms);
  return `every ${unit ? ONE_UNIT[unit] : describeSpan(ms)}`;
}
