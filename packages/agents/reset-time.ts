import { hours, type Instant } from '@steward/core';
import { DateTime, IANAZone } from 'luxon';

/** When a banner was first seen, and the zone of the host that showed it. */
export type Sighting = { now: Instant; timeZone: string };

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const WEEKDAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];

const EPOCH = /\|(\d{10})\b/;
const UTC_DATE = /\b(\d{4}-\d\d-\d\d) at (\d\d:\d\d) UTC/;
const DELAY = /\b(?:resets?|again) in (?=\d+ ?[dhm])(?:(\d+) ?d[a-z]*,? ?)?(?:(\d+) ?h[a-z]*,? ?)?(?:(\d+) ?m)?/i;
const CLOCK = new RegExp(
  [
    String.raw`\b(?:resets?|automatically|again)(?: at| on)? `,
    `(?:(?<weekday>${WEEKDAYS.join('|')})[a-z]*,? )?`,
    String.raw`(?:(?<month>${MONTHS.join('|')})[a-z]* (?<day>\d\d?)(?:st|nd|rd|th)?(?:,? (?<year>\d{4}))?,? ?)?`,
    String.raw`(?:(?:at )?(?<hour>\d\d?)(?=:\d\d| ?[ap]m)(?::(?<minute>\d\d))? ?(?<half>[ap]m)?)?`,
    String.raw`(?: ?\((?<zone>[\w/+ -]+)\))?`,
  ].join(''),
  'gi',
);

/** A time of day that passed longer ago than this means tomorrow's. */
const JUST_PASSED_MS = hours(1);

function resolveClock(parts: Record<string, string | undefined>, { now, timeZone }: Sighting): Instant | undefined {
  const zone = [parts.zone?.replaceAll(' ', ''), timeZone].find((name) => name && IANAZone.isValidZone(name));
  const today = DateTime.fromMillis(now, { zone: zone ?? 'UTC' });
  const [shownHour, half] = [Number(parts.hour ?? 0), parts.half?.toLowerCase()];
  const hour = half ? (shownHour % 12) + (half === 'pm' ? 12 : 0) : shownHour;
  const time = { hour, minute: Number(parts.minute ?? 0), second: 0, millisecond: 0 };
  if (!today.isValid || time.hour > 23 || time.minute > 59) return undefined;

  if (parts.month) {
    const date = { month: MONTHS.indexOf(parts.month.toLowerCase()) + 1, day: Number(parts.day) };
    const years = parts.year ? [Number(parts.year)] : [today.year - 1, today.year, today.year + 1];
    return years
      .map((year) => DateTime.fromObject({ year, ...date, ...time }, { zone: today.zone }).toMillis())
      .filter(Number.isFinite)
      .sort((a, b) => Math.abs(a - now) - Math.abs(b - now))[0];
  }
  const weekday = WEEKDAYS.indexOf(parts.weekday?.toLowerCase() ?? '') + 1;
  return Array.from({ length: 9 }, (_, index) => today.plus({ days: index - 1 }).set(time))
    .find((day) => day.toMillis() >= now - JUST_PASSED_MS && (weekday === 0 || day.weekday === weekday))
    ?.toMillis();
}

/** When the limit in a banner resets: by its epoch, else in its own zone, else in the host's. */
export function resetTimeIn(banner: string, sighting: Sighting): Instant | null {
  const epoch = EPOCH.exec(banner);
  if (epoch) return Number(epoch[1]) * 1000;
  const date = UTC_DATE.exec(banner);
  if (date) return Date.parse(`${date[1]}T${date[2]}Z`) || null;
  const delay = DELAY.exec(banner);
  if (delay)
    return sighting.now + hours(Number(delay[1] ?? 0) * 24 + Number(delay[2] ?? 0) + Number(delay[3] ?? 0) / 60);
  const clocks = [...banner.matchAll(CLOCK)].map((match) => match.groups ?? {});
  const clock = clocks.find((parts) => parts.hour ?? parts.month);
  return (clock && resolveClock(clock, sighting)) ?? null;
}
