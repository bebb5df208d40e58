/** Which stretch of time "last night" and the other periods are, for one person. */
import { hours, type Instant, type Period } from '@steward/core';
import { LONGEST_PERIOD_MS, type NightRequest, type NightView } from '@steward/protocol';
import { DateTime } from 'luxon';
import { Refusal } from '../refusal.ts';

const EVENING_HOUR = 18;
const MORNING_HOUR = 9;
const LENGTHS_MS = { hour: hours(1), day: hours(24), week: hours(7 * 24) };

export type Window = Period & { basis: NightView['basis'] };
/** `away` is their latest time away, which ends now if they still are. */
export type Sleeper = { zone: string; away: Period | null };

/** Their time away if it ended in the last day, and otherwise from the latest 18:00 until now or 09:00. */
function lastNight({ zone, away }: Sleeper, now: Instant): Window {
  if (away && away.to > now - hours(24)) {
    return { basis: 'away', from: Math.max(away.from, away.to - LONGEST_PERIOD_MS), to: away.to };
  }
  const local = DateTime.fromMillis(now, { zone });
  const at = (day: DateTime, hour: number): Instant => day.set({ hour }).startOf('hour').toMillis();
  if (now > at(local, EVENING_HOUR)) return { basis: 'evening', from: at(local, EVENING_HOUR), to: now };
  const from = at(local.minus({ days: 1 }), EVENING_HOUR);
  return { basis: 'night', from, to: Math.min(at(local, MORNING_HOUR), now) };
}

function chosen({ period, ...given }: NightRequest, now: Instant): Window {
  const refuse = (why: string): Refusal => new Refusal('BAD_REQUEST', why);
  if (period) throw refuse('Give either period, or from and to.');
  if (!given.from) throw refuse('to needs a from. Give both, or only from.');
  const [from, to] = [Date.parse(given.from), Math.min(given.to ? Date.parse(given.to) : now, now)];
  if (from >= to) throw refuse('from must be in the past, and before to. Choose an earlier start.');
  if (to - from > LONGEST_PERIOD_MS) throw refuse('A timeline covers at most 8 days. Choose a shorter period.');
  return { basis: 'chosen', from, to };
}

export function windowFor(request: NightRequest, sleeper: Sleeper, now: Instant): Window {
  const { period = 'night', from, to } = request;
  if (from || to) return chosen(request, now);
  return period === 'night' ? lastNight(sleeper, now) : { basis: period, from: now - LENGTHS_MS[period], to: now };
}
