import { expect, test } from 'vitest';
import { Roll, SILENT_BEATS } from './roll.ts';

test('a runner belongs to the server that it dialled last, whichever spoke last', () => {
  const roll = new Roll();
  roll.note('east', [{ runnerId: 'build', connection: 8 }]);
  roll.note('west', [{ runnerId: 'build', connection: 7 }]);
  expect([roll.holderOf('build'), roll.holderOf('other')]).toEqual(['east', undefined]);
  expect(roll.strike('east')).toEqual(['build']);
  expect(roll.holderOf('build')).toBe('west');
});

test('only a peer that misses every beat is silent', () => {
  const roll = new Roll();
  for (const peer of ['killed', 'slow']) roll.note(peer, []);
  for (let count = 0; count < SILENT_BEATS; count++) expect(roll.beat()).toEqual([]);
  roll.note('slow', []);
  expect(roll.beat()).toEqual(['killed']);
});
