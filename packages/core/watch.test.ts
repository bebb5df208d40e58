import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { made } from './decision.ts';
import { describeAction } from './incident-wording.ts';
import { READINGS, WatchedRound } from './round.fixture.ts';
import { hours, minutes, seconds } from './time.ts';

describe('an API error', () => {
  test('is nudged at once, again two minutes after that, and then goes to a person', () => {
    const round = new WatchedRound().endsTurn('error');
    expect(round.chip).toBe('Stuck: API error · nudged 1/2');
    expect(round.endsTurn('error').after(seconds(118)).actions).toEqual(['nudge']);
    expect(round.after(seconds(1)).chip).toBe('Stuck: API error · nudged 2/2');
    expect(round.endsTurn('error').after(hours(1)).chip).toBe('Stuck: API error · needs you');
    expect([round.actions, round.told, round.incidents.size]).toEqual([
      ['nudge', 'nudge'],
      ['api_error limit_reached'],
      1,
    ]);
  });

  test('resolves when the model answers, not when the error leaves the screen', () => {
    const round = new WatchedRound().endsTurn('error').shows('working').after(minutes(3));
    expect(round.chip).toBe('Stuck: API error · nudged 1/2');
    expect([round.moves().chip, round.told]).toEqual(['Working', []]);
  });

  test('has two nudges in a round, however many incidents they fall in, and the master switch refills none', () => {
    const round = new WatchedRound().endsTurn('error').moves().after(minutes(3)).endsTurn('error');
    expect(round.chip).toBe('Stuck: API error · nudged 2/2');
    round.settings.enabled = false;
    expect(round.endsTurn('error').chip).toBe('Working');
    round.settings.enabled = true;
    expect(round.after(minutes(5)).told).toEqual(['api_error limit_reached']);
  });

  test('that is still there after its nudge is not nudged again', () => {
    const round = new WatchedRound().endsTurn('error').after(minutes(5));
    expect([round.actions, round.told]).toEqual([['nudge'], ['api_error action_failed']]);
  });

  test.each([
    ['loggedOut', {}, 'api_error login_needed'],
    ['errorUnderDraft', {}, 'api_error cannot_type'],
    ['error', { nudge: false }, 'api_error action_off'],
  ])('%s with %o gets no key and escalates once', (screen, settings, told) => {
    const round = new WatchedRound(settings).endsTurn(screen).after(hours(1));
    expect([round.actions, round.told]).toEqual([[], [told]]);
  });
});

describe('a dialog', () => {
  test('on the list is dismissed once, and escalates if it stays', () => {
    const round = new WatchedRound().shows('survey').after(minutes(1));
    expect([round.actions, round.told]).toEqual([['dismiss'], ['dialog limit_reached']]);
  });

  test('is left to a person who is attached', () => {
    const round = Object.assign(new WatchedRound(), { attached: true }).shows('survey').after(seconds(50));
    expect(round.chip).toBe('Working');
    expect([round.after(minutes(1)).actions, round.told]).toEqual([[], ['dialog survey']]);
  });

  test.each(['menu', 'permission', 'question', 'quota', 'unknown'])('%s escalates once, untouched', (screen) => {
    const round = new WatchedRound().shows(screen).after(hours(1));
    expect([round.actions, round.told.length]).toEqual([[], 1]);
    expect(round.moves().chip).toBe('Working');
  });

  test('over an error is the same incident, and its changed reason is told again', () => {
    const round = new WatchedRound().endsTurn('loggedOut').shows('menu').after(minutes(1));
    expect([round.incidents.size, round.told]).toEqual([1, ['api_error login_needed', 'dialog unlisted_dialog']]);
  });
});

describe('silence', () => {
  test('follows a prompt that was denied, and a panel on a silent round: neither is the work moving', () => {
    const denied = new WatchedRound().shows('permission').after(seconds(5)).endsTurn('interrupted').after(minutes(1));
    expect([denied.chip, denied.told]).toEqual(['Stuck: silent · needs you', ['permission_prompt permission_prompt']]);
    const stalled = new WatchedRound().endsTurn('idle').after(minutes(11)).shows('survey', { fingerprint: 'panel' });
    stalled.after(seconds(3)).shows('idle', { fingerprint: '' }).after(minutes(1));
    expect([stalled.chip, stalled.actions, stalled.incidents.size]).toEqual([
      'Stuck: silent · needs you',
      ['dismiss'],
      1,
    ]);
  });

  test('names the draft that keeps an answer from the agent', () => {
    const round = new WatchedRound();
    round.round.owed = 'answer';
    expect(round.endsTurn('draft').after(hours(1)).told).toEqual(['silent cannot_type']);
  });

  test('is the threshold with no activity, and ends with some', () => {
    const round = new WatchedRound().after(minutes(10) - seconds(1));
    expect(round.told).toEqual([]);
    expect(round.after(seconds(2)).told).toEqual(['silent no_activity']);
    expect(round.shows('working', { fingerprint: 'more text' }).chip).toBe('Working');
  });

  test('does not count a sleeping host, a background wait or a question', () => {
    const asking = new WatchedRound();
    asking.round.phase = 'asking';
    const rounds = [
      new WatchedRound().look().look(hours(8)),
      new WatchedRound().shows('background').after(minutes(59)),
      asking.after(hours(2)),
    ];
    expect(rounds.flatMap(({ told }) => told)).toEqual([]);
  });

  test('is not ended by a restart', () => {
    const round = new WatchedRound().after(minutes(11));
    round.pulse = null;
    expect([round.after(minutes(20)).chip, round.told.length]).toEqual(['Stuck: silent · needs you', 1]);
  });
});

describe('a death', () => {
  test('is resumed twice in a round', () => {
    const round = new WatchedRound().dies().moves().dies().moves().dies();
    expect([round.actions, round.told]).toEqual([['resume', 'resume'], ['session_ended limit_reached']]);
  });

  test('is not resumed after a person’s Esc, without its worktree, or with the switch off', () => {
    const rounds = [
      new WatchedRound().endsTurn('interrupted').dies(),
      new WatchedRound().dies(false),
      new WatchedRound({ resume: false }).dies(),
    ];
    expect(rounds.flatMap(({ actions }) => actions)).toEqual([]);
    expect(rounds.flatMap(({ told }) => told)).toEqual([
      'session_ended interrupted',
      'session_ended worktree_gone',
      'session_ended action_off',
    ]);
  });
});

test('a held push escalates when the agent’s next turn leaves the commits, and resolves when they are gone', () => {
  const round = new WatchedRound().endsTurn('idle');
  round.round.attribution = { commits: ['a'], held: true, toldAt: round.now + 1, asked: true };
  expect(round.after(seconds(5)).endsTurn('idle').moves().told).toEqual([]);
  expect(round.endsTurn('idle').after(hours(1)).moves().after(minutes(5)).told).toEqual(['trailer not_rewritten']);
  round.round.attribution = null;
  expect(round.moves().chip).toBe('Working');
});

test('shadow mode records what it would have done, once, and uses up no limit', () => {
  const round = new WatchedRound({ shadow: true }).endsTurn('error').after(hours(1));
  expect([round.done, round.told]).toEqual([[], ['api_error shadow']]);
  expect(round.subject.actions.map(describeAction)).toEqual(['would have nudged']);
  round.settings.shadow = false;
  expect(round.look().subject.actions.map(describeAction)).toEqual(['would have nudged', 'nudged 1/2']);
});

test('a background wait past its ceiling is reported as such, whatever a subagent does meanwhile', () => {
  const round = new WatchedRound().shows('background').after(minutes(61));
  round.shows('background', { movedAt: round.now + 1 }).after(hours(1));
  expect([round.chip, round.told]).toEqual(['Long background wait · needs you', ['background long_wait']]);
});

test('no sequence of screens, switches and restarts passes a limit or acts where it must not', () => {
  const screen = fc.constantFrom(...Object.keys(READINGS), 'error', 'error');
  const event = fc.oneof(
    screen.map((name) => (round) => round.endsTurn(name)),
    screen.map((name) => (round) => round.shows(name)),
    fc.constantFrom(seconds(3), minutes(2), minutes(11)).map((ms) => (round) => round.after(ms)),
    fc
      .constantFrom('enabled', 'nudge', 'dismiss', 'resume', 'shadow', 'continueAtReset', 'continueAfterOutage')
      .map((key) => (round) => {
        round.settings = { ...round.settings, [key]: !round.settings[key] };
      }),
    fc.constantFrom(
      (round) => round.moves(),
      (round) => round.endsTurn('error').after(minutes(2)).endsTurn('error').endsTurn('error'),
      (round) => Object.assign(round, { reading: { ...READINGS.quota, resetsAt: round.now } }),
      (round) => Object.assign(round, { typing: !round.typing }),
      (round) => round.dies(),
      (round) => Object.assign(round, { pulse: null }),
      (round) => Object.assign(round, { attached: !round.attached }),
    ),
  );
  const seen = new Set();
  const property = fc.property(fc.array(event, { minLength: 10, maxLength: 60 }), (events) => {
    const round = new WatchedRound({ continueAtReset: true, continueAfterOutage: true });
    for (const happen of events) happen(round);
    const of = (name) => round.done.filter(({ action, occasion }) => (occasion ?? action) === name);
    const [first, second, third] = of('nudge');
    expect([third, of('resume')[2]]).toEqual([undefined, undefined]);
    if (second) expect(second.at - first.at).toBeGreaterThanOrEqual(minutes(2));
    for (const [index, probe] of of('outage_probe').slice(1).entries()) {
      expect(probe.at - of('outage_probe')[index].at).toBeGreaterThanOrEqual(minutes(10));
    }
    for (const { action, occasion, reading, attached, settings, interrupted } of round.done) {
      seen.add(occasion ?? action);
      const ownSwitch = occasion ? (occasion === 'reset' ? 'continueAtReset' : 'continueAfterOutage') : action;
      expect(settings.enabled && !settings.shadow && settings[ownSwitch]).toBe(true);
      if (action === 'dismiss') expect([reading, attached]).toEqual([READINGS.survey, false]);
      else expect(interrupted).toBe(false);
      if (occasion === 'reset')
        expect(reading).toMatchObject({ mayType: true, state: expect.stringMatching(/quota|idle/) });
      else if (action === 'nudge') expect(reading).toBe(READINGS.error);
    }
    const incidents = [...round.incidents.values()];
    expect(incidents.filter(({ status }) => status !== 'resolved').length).toBeLessThanOrEqual(1);
    for (const { actions } of incidents) {
      expect([made(actions, 'dismiss')[1], made(actions, 'nudge', 'reset')[1]]).toEqual([undefined, undefined]);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
  expect([...seen].sort()).toEqual(['dismiss', 'nudge', 'outage_probe', 'reset', 'resume']);
});
