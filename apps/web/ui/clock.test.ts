import { expect, test } from 'vitest';
import { clockTime } from './clock.ts';

const local = (time) => new Date(time).getTime();

test.each([
  ['2026-03-06T23:59', '23:59'],
  ['2026-03-06T03:10', '03:10'],
  ['2026-03-07T00:05', 'Sat 00:05'],
  ['2026-03-13T03:10', 'Mar 13 03:10'],
  ['2026-03-05T23:00', 'Mar 5 23:00'],
])('on a Friday night, %s reads %s', (at, words) => {
  expect(clockTime(local(at), local('2026-03-06T22:00'))).toBe(words);
});
