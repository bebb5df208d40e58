import { expect, test } from 'vitest';
import { holdsAPlace } from '../queue.ts';
import { READINGS, WatchedRound } from '../round.fixture.ts';
import { hours, minutes, seconds } from '../time.ts';

const spentRound = (settings = {}, spent = 'budget_spent') => Object.assign(new WatchedRound(settings), { spent });
const refilled = (round) => Object.assign(round, { spent: null });

test('a nudge is withheld and told once, and is the first of two once there is budget', () => {
  const round = spentRound().endsTurn('error').after(hours(1));
  expect([round.actions, round.told]).toEqual([[], ['api_error budget_spent']]);
  refilled(round).look();
  expect(round.subject.actions).toMatchObject([{ action: 'nudge', attempt: 1 }]);
  expect(round.moves().chip).toBe('Working');
});

test('a resume is withheld, and its round keeps its place', () => {
  const round = spentRound({}, 'ceiling_spent').dies().dies().dies();
  expect([round.actions, round.told]).toEqual([[], ['session_ended ceiling_spent']]);
  expect(holdsAPlace(round.task, round.subject.incident)).toBe(true);
  expect(refilled(round).dies().subject.actions).toMatchObject([{ action: 'resume', attempt: 1 }]);
});

test('a dialog is still dismissed, which costs nothing', () => {
  expect(spentRound().shows('survey').after(seconds(8)).actions).toEqual(['dismiss']);
});

test.each(['quota', 'idle'])('continue at reset waits for budget, with the screen at %s', (screen) => {
  const round = spentRound({ continueAtReset: true });
  round.reading = { ...READINGS.quota, resetsAt: hours(1) };
  round.look().shows(screen).after(hours(2));
  expect([round.actions, round.told]).toEqual([[], ['quota usage_limit', 'quota budget_spent']]);
  expect(refilled(round).look().done).toMatchObject([{ occasion: 'reset' }]);
});

test('continue after an outage waits for budget, however long, and says so once', () => {
  const round = new WatchedRound({ continueAfterOutage: true });
  round.endsTurn('error').endsTurn('error').after(minutes(2)).endsTurn('error');
  round.spent = 'budget_spent';
  round.after(hours(7));
  expect([round.actions.length, round.told]).toEqual([2, ['api_error limit_reached', 'api_error budget_spent']]);
  refilled(round).look().endsTurn('error').after(hours(1));
  expect(round.done.slice(2)).toMatchObject([{ occasion: 'outage_probe' }]);
});
