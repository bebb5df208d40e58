import { describe, expect, test } from 'vitest';
import { holdFrom, holdOn } from './account.ts';
import { newTask, READINGS, WatchedRound } from './round.fixture.ts';
import { DEFAULT_SETTINGS } from './settings.ts';
import { hours, minutes, seconds } from './time.ts';

function hostOf(count, settings) {
  const rounds = Array.from({ length: count }, () => new WatchedRound(settings));
  for (const round of rounds) round.host = rounds;
  /** `reply` is how the API answers each nudge. */
  function pass(ms, reply = () => {}) {
    for (let left = ms; left > 0; left -= 1000) {
      for (const round of rounds) {
        const before = round.done.length;
        round.look();
        if (round.done.length === before) continue;
        reply(round);
        round.now -= 1000;
      }
    }
  }
  return { rounds, pass };
}

const continued = (round) => round.done.filter(({ occasion }) => occasion);
const failsAgain = (round) => round.endsTurn('error');

describe('continue at reset', () => {
  const limited = (round, mayType = true) =>
    Object.assign(round, { reading: { ...READINGS.quota, resetsAt: hours(1), mayType } });

  test('nudges each session once after the reset, a few seconds apart', () => {
    const { rounds, pass } = hostOf(3, { continueAtReset: true });
    rounds.forEach((round) => void limited(round));
    pass(hours(2), (round) => round.look());
    const times = rounds.flatMap(continued).map(({ at }) => at - hours(1));
    expect(times).toEqual([seconds(10), seconds(15), seconds(20)]);
    expect(rounds.map(({ told }) => told)).toEqual(Array(3).fill(['quota usage_limit']));
  });

  test('is off by default, and leaves alone a CLI that is waiting by itself', () => {
    const rounds = [limited(new WatchedRound()), limited(new WatchedRound({ continueAtReset: true }), false)];
    expect(rounds.flatMap((round) => round.after(hours(2)).done)).toEqual([]);
  });

  test('takes a vanished banner for neither recovery nor silence', () => {
    const round = limited(new WatchedRound({ continueAtReset: true }))
      .look()
      .shows('idle')
      .after(minutes(50));
    expect([round.chip, round.told]).toEqual(['Stuck: quota · needs you', ['quota usage_limit']]);
    expect(continued(round.after(minutes(20)))).toHaveLength(1);
    expect(round.moves().chip).toBe('Working');
  });
});

describe('continue after an outage', () => {
  function outage(settings = { continueAfterOutage: true }) {
    const host = hostOf(3, settings);
    for (const round of host.rounds) round.endsTurn('error').endsTurn('error');
    host.pass(minutes(3), failsAgain);
    return host;
  }

  test('tries one session every ten minutes for six hours, and tells a person once', () => {
    const { rounds, pass } = outage();
    pass(hours(8), failsAgain);
    const times = rounds
      .flatMap(continued)
      .map(({ at }) => at)
      .sort((a, b) => a - b);
    expect(times).toHaveLength(35);
    expect(Math.min(...times.slice(1).map((at, index) => at - times[index]))).toBeGreaterThanOrEqual(minutes(10));
    expect(rounds.filter((round) => continued(round).length > 0).length).toBeGreaterThan(1);
    expect(rounds.map(({ told }) => told)).toEqual(Array(3).fill(['api_error limit_reached']));
  });

  test('continues the rest once when that works', () => {
    const { rounds, pass } = outage();
    pass(minutes(10), (round) => round.moves());
    expect(rounds.map((round) => continued(round).map(({ occasion }) => occasion))).toEqual([
      ['outage_probe'],
      ['outage_over'],
      ['outage_over'],
    ]);
    expect(rounds.map(({ chip }) => chip)).toEqual(Array(3).fill('Working'));
  });

  test('is off by default', () => {
    const { rounds, pass } = outage({});
    pass(hours(1), failsAgain);
    expect(rounds.flatMap(continued)).toEqual([]);
  });
});

describe('an account', () => {
  const incident = (fields) => ({
    status: 'escalated',
    since: 0,
    taskId: 't1',
    kind: 'quota',
    resetsAt: null,
    ...fields,
  });
  const loggedOut = incident({ kind: 'api_error', reason: 'login_needed' });

  test('is limited until the reset, even when the card that showed it is gone', () => {
    const hold = holdFrom([incident({ resetsAt: hours(2) })], null, 0, 1);
    expect([hold.kind, holdFrom([], hold, 0, hours(1)), holdFrom([], hold, 0, hours(2))]).toEqual([
      'limited',
      hold,
      null,
    ]);
  });

  test('is logged out until some session gets an answer, and a slot’s old error does not count', () => {
    const kinds = [
      holdFrom([loggedOut], null, 5, hours(1)),
      holdFrom([loggedOut], null, minutes(5), hours(1)),
      holdFrom([{ ...loggedOut, taskId: null }], null, 0, 1),
    ];
    expect(kinds.map((hold) => hold?.kind)).toEqual(['logged_out', undefined, undefined]);
  });

  test('that is held lets a person’s Retry through', () => {
    const account = { hold: holdFrom([loggedOut], null, 0, 1), allowance: null };
    const retried = { ...newTask(), next: { cause: 'retry', at: 9 } };
    expect([newTask(), retried].map((task) => holdOn(task, account, DEFAULT_SETTINGS, 10)?.kind)).toEqual([
      'logged_out',
      undefined,
    ]);
  });

  test.each([
    [30, 70, 1, 'reserve'],
    [30, 69, 1, undefined],
    [30, 70, hours(1), undefined],
    [0, 100, 1, undefined],
  ])('with a reserve of %i and %i used, at %i, holds by %s', (reservePercent, usedPercent, now, kind) => {
    const account = {
      hold: null,
      allowance: { fiveHour: null, weekly: { usedPercent, resetsAt: hours(1) }, reportedAt: 0 },
    };
    expect(holdOn(newTask(), account, { ...DEFAULT_SETTINGS, reservePercent }, now)?.kind).toBe(kind);
  });
});
