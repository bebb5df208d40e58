import { expect, test } from 'vitest';
import { applies, consequenceOf } from './actions.ts';
import { nextAfter, rowsOf, stepFrom } from './rows.ts';

const item = (key, column = 'needs_you') => ({ key, since: key, type: 'card', card: { column } });
const [a, b, c, review] = [item('a'), item('b'), item('c'), item('0', 'review')];
const drawn = (rows) => rows.map(({ item, gone }) => (gone ? `(${item.key})` : item.key)).join(' ');

test('an item that leaves under the cursor keeps its place, so no other comes under a key', () => {
  expect(drawn(rowsOf([a, c, review], b))).toBe('a (b) c 0');
  expect(drawn(rowsOf([a, review], c))).toBe('a (c) 0');
  expect(drawn(rowsOf([a], review))).toBe('a (0)');
  expect(drawn(rowsOf([a, c], c))).toBe('a c');
});

test('steps stop at the ends, and lead off a row that is gone', () => {
  const step = (items, cursor, by) => stepFrom(rowsOf(items, cursor), cursor, by);
  expect([step([a, b], a, 1), step([a, b], b, 1), step([a, b], a, -1), step([a, b], null, -1)]).toEqual([b, b, a, a]);
  expect([step([a, c], b, 1), step([a, c], b, -1), step([a], b, 1), step([], b, 1)]).toEqual([c, a, a, null]);
});

test('after an action the cursor finishes its own group first', () => {
  const next = (cursor, ...handled) =>
    nextAfter(rowsOf([a, b, c, review], cursor), cursor, (key) => handled.includes(key));
  expect([next(a, 'a', 'b'), next(c, 'c'), next(c, 'a', 'b', 'c')]).toEqual([c, b, review]);
  expect(next(review, 'a', 'b', 'c', '0')).toBeNull();
});

test('a card that waits for its runner takes no second command', () => {
  const blocked = (pending) => ({ type: 'card', card: { status: 'blocked', verbs: ['retry'], pending } });
  expect([applies('retry', blocked(null)), applies('retry', blocked('retry'))]).toEqual([true, false]);
});

test('Retry asks first only when it would end a live round', () => {
  expect(consequenceOf('retry', [{ status: 'blocked' }])).toBeUndefined();
  expect(consequenceOf('retry', [{ status: 'blocked' }, { status: 'running' }])).toContain('round is ended');
});
