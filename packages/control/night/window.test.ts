import { expect, test } from 'vitest';
import { windowFor } from './window.ts';

const at = (time) => Date.parse(time);
const lastNight = (now, away = null) => windowFor({}, { zone: 'America/New_York', away }, at(now));

test.each([
  ['2026-06-02T03:00-04:00', 'night', '2026-06-01T18:00-04:00', '2026-06-02T03:00-04:00'],
  ['2026-06-02T14:00-04:00', 'night', '2026-06-01T18:00-04:00', '2026-06-02T09:00-04:00'],
  ['2026-06-02T22:00-04:00', 'evening', '2026-06-02T18:00-04:00', '2026-06-02T22:00-04:00'],
  ['2026-11-01T12:00-05:00', 'night', '2026-10-31T18:00-04:00', '2026-11-01T09:00-05:00'],
])('at %s it is the %s from %s to %s', (now, basis, from, to) => {
  expect(lastNight(now)).toEqual({ basis, from: at(from), to: at(to) });
});

test('a time away is last night for a day after it ends', () => {
  const away = { from: at('2026-06-01T23:00Z'), to: at('2026-06-02T07:00Z') };
  expect(lastNight('2026-06-03T06:59Z', away)).toEqual({ basis: 'away', ...away });
  expect(lastNight('2026-06-03T07:01Z', away).basis).toBe('night');
});
