import { expect, test } from 'vitest';
import { describeTime, isQuiet } from './hours.ts';

const NIGHT = { from: '22:00', until: '07:00' };

test.each([
  [NIGHT, '2026-01-10T02:59Z', false],
  [NIGHT, '2026-01-10T03:00Z', true],
  [NIGHT, '2026-01-10T11:59Z', true],
  [NIGHT, '2026-01-10T12:00Z', false],
  // The clocks went forward in the night.
  [NIGHT, '2026-03-08T11:00Z', false],
  [{ from: '12:00', until: '13:00' }, '2026-01-10T17:30Z', true],
  [{ from: '12:00', until: '13:00' }, '2026-01-10T12:30Z', false],
  [null, '2026-01-10T05:00Z', false],
])('in New York, %o at %s is quiet: %s', (hours, at, quiet) => {
  expect(isQuiet(hours, 'America/New_York', Date.parse(at))).toBe(quiet);
});

test('a time has its date only when that is not the reader’s today', () => {
  const [now, at] = ['2026-01-10T23:00Z', '2026-01-11T01:00Z'].map(Date.parse);
  expect(describeTime(at, 'America/New_York', now)).toBe('20:00 EST');
  expect(describeTime(at, 'UTC', now)).toBe('Sun 11 Jan 01:00 UTC');
});
