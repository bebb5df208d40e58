import { expect, test } from 'vitest';
import { placeCard } from './placement.ts';

const berth = (name, changes = {}) => ({
  ...{ name, connected: true, draining: false, hindered: false, roundsAtOnce: 4, load: 0 },
  ...changes,
});

test.each([
  ['the first of equals', {}, {}, 'a'],
  ['the emptier', { load: 2 }, { load: 1 }, 'b'],
  ['one with room, however many it has', { roundsAtOnce: 1, load: 1 }, { roundsAtOnce: 32, load: 31 }, 'b'],
  ['with no room anywhere, the shortest queue', { load: 9 }, { load: 6 }, 'b'],
  ['a queue before a hindrance', { hindered: true }, { load: 20 }, 'b'],
  ['a queue before a runner that is away', { connected: false }, { load: 20 }, 'b'],
  ['a hindrance, which is told, before a runner that is away', { connected: false }, { hindered: true }, 'b'],
  ['a runner that is away before a drained one', { draining: true }, { connected: false }, 'b'],
  ['none when all are drained', { draining: true }, { draining: true }, undefined],
])('a card goes to %s', (_, a, b, name) => {
  expect(placeCard([berth('a', a), berth('b', b)])?.name).toBe(name);
});

test('many cards spread by what each runner can take', () => {
  const berths = [berth('a', { roundsAtOnce: 2 }), berth('b', { roundsAtOnce: 6 })];
  for (let card = 0; card < 16; card++) placeCard(berths).load++;
  expect(berths.map(({ load }) => load)).toEqual([4, 12]);
});
