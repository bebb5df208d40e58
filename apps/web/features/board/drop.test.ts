import { expect, test } from 'vitest';
import { afterMove, cardsIn, dropInto, dropOnto } from './drop.ts';

const card = (id, fields = {}) => ({
  id,
  column: 'backlog',
  status: 'draft',
  verbs: ['run'],
  pending: null,
  ...fields,
});
const [a, b, c] = ['a', 'b', 'c'].map((id) => card(id));
const running = card('running', { column: 'working', status: 'running', verbs: ['stop'] });
const board = [a, running, b, c];
const order = (cards, column) => cardsIn(cards, column).map(({ id }) => id);

test.each([
  [a, 'b', ['b', 'a', 'c']],
  [a, 'c', ['b', 'c', 'a']],
  [c, 'a', ['c', 'a', 'b']],
  [c, 'b', ['a', 'c', 'b']],
])('a card takes the place of the one it is dropped on (%#)', (dragged, over, expected) => {
  expect(order(afterMove(board, dropOnto(board, dragged, over)), 'backlog')).toEqual(expected);
});

test('a card dropped on itself, or on one that has left the column, stays', () => {
  expect(dropOnto(board, a, 'a')).toBeNull();
  expect(dropOnto(board, a, 'running')).toBeNull();
});

test('a draft dropped into Working shows there as pending', () => {
  const moved = afterMove(board, dropInto(a, 'working'));
  expect(cardsIn(moved, 'working')).toMatchObject([{ id: 'a', pending: 'run' }, { id: 'running' }]);
});

test('a run still in flight does not hide what the server has already said', () => {
  const failed = [card('a', { column: 'needs_you', status: 'blocked', verbs: ['retry'] })];
  expect(afterMove(failed, dropInto(a, 'working'))).toEqual(failed);
});

test('Working retries a blocked card, and never ends the round of a stuck one', () => {
  const needing = (status) => card('x', { column: 'needs_you', status, verbs: ['retry'] });
  expect(dropInto(needing('blocked'), 'working')).toMatchObject({ kind: 'start', verb: 'retry' });
  expect(dropInto(needing('running'), 'working').kind).toBe('refusal');
});

test.each(['backlog', 'needs_you', 'review', 'done'])('nothing can be dropped into %s', (column) => {
  expect(dropInto(running, column).kind).toBe('refusal');
});
