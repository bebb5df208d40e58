import { expect, test } from 'vitest';
import { afterRunEnded, afterRunFailed, DEFAULT_SETTINGS, hours, minutes, observeRun, seconds } from './index.ts';

const ON = DEFAULT_SETTINGS;
const OFF = { ...ON, enabled: false };
const RUN = { projectId: 'shop', kind: 'planner', startedAt: 0, endedAt: 100, exitCode: 1, signal: null };
const QUOTA = { kind: 'quota', reason: 'usage_limit', resetsAt: hours(5) };
const recorded = { trouble: QUOTA, at: 0, certain: true };
const quoted = { ...recorded, certain: false };

const gist = ({ verdict, trouble, resolution }) => trouble?.kind ?? resolution ?? verdict;
const look = (sight, { incident = null, settings = ON, now = hours(1) } = {}) =>
  gist(observeRun(incident, { failure: null, activeAt: null, quietMs: 0, ...sight }, settings, now));

test('a run is silent at the project’s threshold, until it does something', () => {
  expect(look({ quietMs: minutes(10) - 1 })).toBe('carry_on');
  expect(look({ quietMs: minutes(10) })).toBe('silent');
  expect(look({ quietMs: minutes(10) }, { settings: { ...ON, silenceMinutes: 11 } })).toBe('carry_on');
  const incident = { kind: 'silent', since: 500 };
  expect(look({ activeAt: 400 }, { incident })).toBe('carry_on');
  expect(look({ activeAt: 600 }, { incident })).toBe('moved');
});

test('a live run’s failure is told unless it is retried at once, and mere words only with silence', () => {
  expect(look({ failure: recorded }, { now: seconds(9) })).toBe('carry_on');
  expect(look({ failure: recorded }, { now: seconds(10) })).toBe('quota');
  expect(look({}, { incident: { kind: 'quota', since: 0 } })).toBe('moved');
  expect(look({ failure: quoted })).toBe('carry_on');
  expect(look({ failure: quoted, quietMs: minutes(10) })).toBe('quota');
});

test.each([
  [{ exitCode: 0 }, quoted, 'moved'],
  [{ exitCode: 0 }, recorded, 'quota'],
  [{ exitCode: 1 }, quoted, 'quota'],
  [{ exitCode: 1 }, null, 'session_over'],
  [{ exitCode: null, signal: 'SIGKILL' }, null, 'session_ended'],
  [{ exitCode: null }, null, 'session_ended'],
  [{ exitCode: null, signal: 'SIGINT' }, recorded, 'session_over'],
])('ending with %j after %j means %s, and nothing with Steward off', (ending, failure, meaning) => {
  expect(gist(afterRunEnded({ ...RUN, ...ending }, failure, ON))).toBe(meaning);
  expect(gist(afterRunEnded({ ...RUN, ...ending }, failure, OFF))).toBe('switched_off');
});

test('with Steward off a live run has no incident', () => {
  const sight = { failure: recorded, quietMs: hours(1) };
  expect(look(sight, { settings: OFF })).toBe('carry_on');
  expect(look(sight, { settings: OFF, incident: { kind: 'quota' } })).toBe('switched_off');
});

test('only a later success of the same kind and project, or a day, ends a failure', () => {
  const after = (success, now = 300) =>
    gist(afterRunFailed(RUN, success && { ...RUN, startedAt: 200, ...success }, ON, now));
  expect(after({})).toBe('moved');
  for (const other of [{ kind: 'design' }, { projectId: 'blog' }, { startedAt: 50 }])
    expect(after(other)).toBe('carry_on');
  expect(after(null, hours(24))).toBe('carry_on');
  expect(after(null, hours(24) + 100)).toBe('session_over');
});
