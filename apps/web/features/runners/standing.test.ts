import { GB } from '@steward/core';
import { expect, test } from 'vitest';
import { chipOf, describeBytes, describeRunners, fits, inOrder, troublesOf } from './standing.ts';

const AT = '2026-01-01T00:00:00.000Z';
const AWAY = { connected: false, state: 'silent' };

const runner = (changes = {}, vitals = {}) => ({
  ...{ name: 'build-2', state: 'connected', connected: true, draining: false, laptop: false, outdated: false },
  ...{ heardAt: AT, silentSince: null, alarms: [], cards: 0, checkouts: [{ project: { name: 'shop' } }] },
  vitals: {
    ...{ host: 'ip-10-0-0-7', platform: 'linux x64', versions: { steward: '0.3.0' }, agents: [{ agent: 'codex' }] },
    ...{ rounds: { running: 0, queued: 0, atOnce: 4 }, disk: { freeBytes: 50 * GB } },
    ...{ configProblem: null, failedUpgrade: null, ...vitals },
  },
  ...changes,
});
const running = (count) => ({ rounds: { running: count, queued: 0, atOnce: 4 } });
const free = (gb) => ({ disk: { freeBytes: gb * GB } });

test.each([
  ['well', runner(), 'Connected', []],
  ['out of date', runner({ state: 'outdated', outdated: true }), 'Connected', []],
  ['restarting', runner(AWAY), 'Disconnected', []],
  ['silent', runner({ ...AWAY, silentSince: AT, cards: 2 }), 'Silent', ['2 cards are unwatched']],
  ['paired, and never heard', runner({ ...AWAY, heardAt: null, vitals: null }), 'Not started', []],
  ['asleep on a full disk', runner({ ...AWAY, state: 'asleep', silentSince: AT }, free(1)), 'Asleep', []],
  ['draining', runner({ state: 'drained' }, running(1)), 'Draining', []],
  ['drained', runner({ state: 'drained' }), 'Drained', []],
  ['revoked', runner({ ...AWAY, state: 'revoked', silentSince: AT }), 'Revoked', []],
  ['revoked too soon', runner({ ...AWAY, state: 'revoked', cards: 1 }), 'Revoked', ['1 unfinished card is left on it']],
  ['low on disk', runner({}, free(1.9)), 'Connected', ['Its disk is nearly full']],
  ['not yet clear of that', runner({ alarms: ['low_disk'] }, free(2.5)), 'Connected', ['Its disk is nearly full']],
  ['flapping', runner({ alarms: ['runner_silent'] }), 'Connected', ['It keeps falling silent']],
  [
    'badly set up',
    runner({}, { configProblem: 'Line 3.', failedUpgrade: 'It did not start.', agents: [] }),
    'Connected',
    ['Its runner.yaml was not taken', 'Its upgrade failed', 'No agent was found'],
  ],
])('a runner that is %s', (_, view, chip, troubles) => {
  expect([chipOf(view).text, troublesOf(view).map(({ brief }) => brief)]).toEqual([chip, troubles]);
});

test('those that need a person come first and the revoked last, and numbers count', () => {
  const runners = [
    runner({ name: 'a', ...AWAY, state: 'revoked' }),
    runner({ name: 'build-10' }),
    runner({ name: 'build-9' }),
    runner({ name: 'z' }, free(1)),
  ];
  expect(inOrder(runners).map(({ name }) => name)).toEqual(['z', 'build-9', 'build-10', 'a']);
});

test('room is counted only where a card could go', () => {
  const asleep = runner({ ...AWAY, state: 'asleep' }, running(2));
  expect(describeRunners([runner({}, running(1)), runner({ draining: true }, running(1)), asleep])).toBe(
    '2 runners connected, 1 asleep. 2 rounds running, with room for 3 more.',
  );
  expect(describeRunners([runner()])).toBe('1 runner connected. No rounds running, with room for 4.');
  expect(describeRunners([asleep])).toBe('No runners connected, 1 asleep.');
});

test('a search holds every word to what the row shows', () => {
  const found = ['Codex SHOP', 'ip-10', 'out of date', 'codex blog'].map((words) => fits(runner(), words));
  expect(found).toEqual([true, true, false, false]);
});

test('sizes keep their first digits', () => {
  expect([0, 0.5, 1.94, 212, 2048].map((gb) => describeBytes(gb * GB))).toEqual([
    ...['0 MB', '512 MB', '1.9 GB', '212 GB', '2.0 TB'],
  ]);
});
