import { expect, test } from 'vitest';
import { holdsAll, offered, wordsOf } from './match.ts';

const entries = ['Stop #12', 'Pause web-shop', 'web-shop', 'web-shop › Budget settings', 'Sign out'].map((words) => ({
  words,
  quiet: /›|Sign/.test(words),
}));

test.each([
  ['', ['Stop #12', 'Pause web-shop', 'web-shop']],
  ['WEB-s', ['web-shop', 'web-shop › Budget settings', 'Pause web-shop']],
  ['budget shop', ['web-shop › Budget settings']],
  ['hop', []],
  ['#12', []],
])('%j offers %j', (search, expected) => {
  expect(offered(entries, search).map(({ words }) => words)).toEqual(expected);
});

test('an accent need not be typed', () => {
  expect(['cafe', 'CAFÉ', 'caff'].map((typed) => holdsAll('Beta café', wordsOf(typed)))).toEqual([true, true, false]);
});
