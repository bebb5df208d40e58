import { hours, type Instant } from '@steward/core';

const CLOCK = new Intl.DateTimeFormat('en', { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' });
const WEEKDAY = new Intl.DateTimeFormat('en', { weekday: 'short' });
const DATE = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric' });

/** Further off than this, or in the past, a weekday could be taken for another week's. */
const WEEKDAY_IS_CLEAR_MS = hours(5 * 24);

/** "03:10" today, "Sat 03:10" in the next days, and otherwise "Jan 2 03:10", all in the reader's zone. */
export function clockTime(at: Instant, now: Instant): string {
  if (new Date(at).toDateString() === new Date(now).toDateString()) return CLOCK.format(at);
  const day = at > now && at - now < WEEKDAY_IS_CLEAR_MS ? WEEKDAY : DATE;
  return `${day.format(at)} ${CLOCK.format(at)}`;
}
