import { expect, test } from 'vitest';
import { holdsAPlace, nextToStart } from './queue.ts';
import { newTask, WatchedRound } from './round.fixture.ts';
import { minutes } from './time.ts';

test('tasks start by priority, then first come, as far as there are places', () => {
  const queued = [
    newTask('late', {}, 3),
    newTask('low', { priority: -1 }, 1),
    newTask('urgent', { priority: 5 }, 4),
    newTask('early', {}, 2),
  ];
  const started = (places) => nextToStart(queued, places).map(({ id }) => id);
  expect([started(8), started(2), started(-1)]).toEqual([['urgent', 'early', 'late', 'low'], ['urgent', 'early'], []]);
});

test.each([
  ['working', true],
  ['quota', true],
  ['permission', false],
  ['question', false],
  ['idle', false],
])('a round that shows %s holds a place: %s', (screen, holds) => {
  const round = new WatchedRound().shows(screen).after(minutes(screen === 'idle' ? 11 : 1));
  expect(holdsAPlace(round.task, round.subject.incident)).toBe(holds);
});

test.each([
  ['Fix the café’s login!', 'steward/fix-the-cafe-s-login-t1'],
  ['--force; rm -rf ..', 'steward/force-rm-rf-t1'],
  ['修正', 'steward/t1'],
])('the title %s gives the branch %s', (title, branch) => {
  expect(newTask('t1', { title }).branch).toBe(branch);
});
