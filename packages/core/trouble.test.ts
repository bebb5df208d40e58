import { expect, test } from 'vitest';
import { READINGS, WatchedRound } from './round.fixture.ts';
import { minutes } from './time.ts';
import { continueStands } from './trouble.ts';

const withNoRecords = (settings) => new WatchedRound(settings).shows('working', { promptedAt: null });

test('a session with no records is over its error once a later turn ends well on screen', () => {
  const round = withNoRecords().shows('error', { fingerprint: 'error' });
  expect(round.shows('working', { fingerprint: 'nudge' }).chip).toBe('Stuck: API error · nudged 1/2');
  expect(round.shows('idle', { fingerprint: 'reply' }).chip).toBe('Working');

  const recorded = new WatchedRound().endsTurn('error');
  expect(recorded.shows('idle', { fingerprint: 'cleared' }).chip).toBe('Stuck: API error · nudged 1/2');
});

test('with no records, a limit whose banner has gone still lasts until its reset', () => {
  const round = withNoRecords();
  round.reading = { ...READINGS.quota, resetsAt: minutes(5) };
  expect(round.look().shows('idle', { fingerprint: 'gone' }).chip).toBe('Stuck: quota · needs you');
  expect(round.after(minutes(5)).chip).toBe('Working');
});

test('a Continue stands only until the session goes on', () => {
  const standsAfter = (round, name, progress) => {
    const { incident } = round.subject;
    const continuedAt = round.now;
    round.shows(name, progress);
    return continueStands({ ...round.round, continuedAt }, incident, round);
  };
  const stuck = () => new WatchedRound().endsTurn('loggedOut');
  expect([
    standsAfter(stuck(), 'loggedOut', {}),
    standsAfter(stuck(), 'idle', {}),
    standsAfter(stuck(), 'loggedOut', { promptedAt: 2500 }),
    standsAfter(stuck(), 'idle', { movedAt: 2500 }),
    standsAfter(withNoRecords().shows('loggedOut'), 'idle', { fingerprint: 'reply' }),
  ]).toEqual([true, true, false, false, false]);
});

test('a clock that is set back tells of each trouble once', () => {
  const setBack = (round) => Object.assign(round, { now: round.now - minutes(60) });
  const late = () => Object.assign(new WatchedRound(), { now: minutes(120) }).look();
  expect(setBack(late().moves()).after(minutes(15)).told).toEqual(['silent no_activity']);

  const nudged = late().endsTurn('error');
  expect(setBack(nudged).endsTurn('loggedOut').after(minutes(1)).told).toEqual(['api_error login_needed']);
});
