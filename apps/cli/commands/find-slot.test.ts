import { expect, test } from 'vitest';
import { findSlot } from './find-slot.ts';

const slot = (id, paneId, target, more = {}) => ({
  id,
  type: 'slot',
  runner: { id: 'local', name: 'build-2' },
  pane: { id: paneId, target },
  ...more,
});
const SESSIONS = [
  slot('a', '%1', 'work:0.0'),
  slot('b', '%2', 'work:1.0'),
  slot('c', '%3', 'review:0.0'),
  slot('d', '%3', 'other-server:0.0', { runner: { id: 'far', name: 'build-3' } }),
  slot('e', '%5', 'review:0.1', { endedAt: '2026-01-01T00:00:00Z' }),
  slot('f', '%6', 'taken:0.0', { type: 'round', task: { number: 7 } }),
  { id: 'g', type: 'run', pane: null },
];

test.each([
  ['b', 'b'],
  ['%1', 'a'],
  ['work:1.0', 'b'],
  ['work:1', 'b'],
  ['review', 'c'],
])('%s names slot %s', (name, id) => {
  expect(findSlot(name, SESSIONS).session.id).toBe(id);
});

test.each([
  ['work', 'Name one of: work:0.0 (%1, id a), work:1.0 (%2, id b).', false],
  ['%3', 'Name one of: review:0.0 on build-2 (%3, id c), other-server:0.0 on build-3 (%3, id d).', false],
  ['taken', 'It is card #7 already.', false],
  ['wor', 'No slot has this name. Choose from: work:0.0', true],
  ['%5', 'No slot has this name.', true],
  ['g', 'No slot has this name.', true],
])('%s is refused', (name, words, mayAppear) => {
  expect(findSlot(name, SESSIONS)).toEqual({ refusal: expect.stringContaining(words), mayAppear });
});
