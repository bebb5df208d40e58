import { expect, test } from 'vitest';
import { describePeriod, makeAxis } from './axis.ts';

const labels = (from, to, zone) =>
  makeAxis({ from: Date.parse(from), to: Date.parse(to) }, zone).ticks.map(({ label }) => label);

test('ticks fall on round times of the person’s own clock, at any scale', () => {
  expect(labels('2026-06-01T10:00:05Z', '2026-06-01T10:01:05Z', 'UTC')).toEqual([
    ...['10:00:15', '10:00:30', '10:00:45', '10:01:00'],
  ]);
  expect(labels('2026-06-01T12:30Z', '2026-06-02T03:30Z', 'Asia/Kolkata')).toEqual([
    '21:00',
    '00:00',
    '03:00',
    '06:00',
  ]);
  expect(labels('2026-10-31T22:00Z', '2026-11-01T14:00Z', 'America/New_York')).toEqual([
    ...['21:00', '00:00', '03:00', '06:00'],
  ]);
});

test('a night of seconds has ticks, and a start that differs from its end', () => {
  const [from, to] = ['2026-06-01T10:00:13Z', '2026-06-01T10:00:28Z'];
  expect(labels(from, to, 'UTC')).toEqual(['10:00:15', '10:00:20', '10:00:25']);
  expect(describePeriod({ from, to }, 'Asia/Kolkata')).toBe('Jun 1, 15:30:13 – 15:30:28');
  expect(describePeriod({ from, to: '2026-06-01T12:00:00Z' }, 'UTC')).toBe('Jun 1, 10:00 – 12:00');
});
