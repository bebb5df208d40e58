import { expect, test } from 'vitest';
import { WatchedRound } from './round.fixture.ts';
import { belongsToOrchestrator } from './slot.ts';
import { hours, minutes, seconds } from './time.ts';

const newSlot = () => Object.assign(new WatchedRound(), { isSlot: true });

test.each([
  ['idle', []],
  ['interrupted', []],
  ['working', ['silent no_activity']],
  ['background', ['background long_wait']],
  ['error', ['api_error server_error']],
  ['survey', ['dialog survey']],
])('a slot that shows %s for hours gets no action, and a person hears %j', (screen, told) => {
  const slot = newSlot().shows(screen).after(hours(3));
  expect([slot.done, slot.told]).toEqual([[], told]);
});

test('a slot that ended its turn with a question waits on a person at once', () => {
  const slot = newSlot().shows('idle', { endsWithQuestion: true });
  expect([slot.chip, slot.told]).toEqual(['Question · needs you', ['question asked_in_prose']]);
  expect(slot.shows('working', { endsWithQuestion: false }).chip).toBe('Working');
});

test('nobody is told while a person is typing in the session', () => {
  const slot = Object.assign(newSlot(), { typing: true }).shows('permission').after(minutes(5));
  expect(slot.told).toEqual([]);
  expect(Object.assign(slot, { typing: false }).after(seconds(1)).told).toHaveLength(1);
});

test.each([
  ['worker-*', 'worker-12', true],
  ['worker-*', 'my-worker-12', false],
  ['a?c, *bot*', 'the-bot', true],
  ['a?c', 'ac', false],
  ['(a+)+', 'aaaa', false],
  [null, 'any', false],
])('the pattern %s and the session %s: %s', (slotPattern, session, matches) => {
  expect(belongsToOrchestrator({ session }, { slotPattern })).toBe(matches);
});
