import { expect, test } from 'vitest';
import { resetTimeIn } from './reset-time.ts';

test.each([
  ['usage limit reached|1766502000', '2025-12-22T15:33Z', '2025-12-23T15:00Z'],
  ['You will regain access on 2027-01-01 at 00:00 UTC.', '2026-12-25T05:00Z', '2027-01-01T00:00Z'],
  ['resets 3:45pm', '2026-11-04T12:00Z', '2026-11-04T14:45Z'],
  ['resets 15:45 (Mars/Olympus)', '2026-11-04T12:00Z', '2026-11-04T14:45Z'],
  ['resets 12am (UTC)', '2026-11-04T12:00Z', '2026-11-05T00:00Z'],
  ['resets 4am (America/New_York)', '2026-11-01T04:30Z', '2026-11-01T09:00Z'],
  ['resets 11:50pm (UTC)', '2026-07-10T00:10Z', '2026-07-09T23:50Z'],
  ['resets 10am (UTC)', '2026-07-10T11:30Z', '2026-07-11T10:00Z'],
  ['resets Jan 2, 9am (America/New_York)', '2026-12-30T15:00Z', '2027-01-02T14:00Z'],
  ['resets Mon 9am (UTC)', '2026-12-25T05:00Z', '2026-12-28T09:00Z'],
  ['resets in 2h 30m', '2026-12-25T05:00Z', '2026-12-25T07:30Z'],
])('"%s", seen in Paris at %s, means %s', (banner, now, reset) => {
  expect(resetTimeIn(banner, { now: Date.parse(now), timeZone: 'Europe/Paris' })).toBe(Date.parse(reset));
});

test.each(['monthly spend limit', 'resets soon', 'resets 31:00', 'resets Feb 31, 9am'])(
  '"%s" names no time',
  (banner) => {
    expect(resetTimeIn(banner, { now: 0, timeZone: 'UTC' })).toBeNull();
  },
);
