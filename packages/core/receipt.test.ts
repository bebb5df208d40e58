import { expect, test } from 'vitest';
import { describeReceipt, describeWindow } from './digest-wording.ts';
import { fixesIn, lengthOf, stalledMs } from './receipt.ts';

const window = { from: 100, to: 200 };
const incident = (changes) => ({ kind: 'api_error', since: 50, earlier: [], resolvedAt: null, ...changes });

test.each([
  ['one that spans the window', {}, null, 100],
  ['one that healed inside it', { resolvedAt: 130 }, null, 30],
  ['one that healed before it', { resolvedAt: 90 }, null, 0],
  ['a session that ended', {}, 110, 10],
  ['a held push', { kind: 'trailer' }, null, 0],
  [
    'an error that became a question',
    { kind: 'question', since: 150, earlier: [{ kind: 'quota', since: 120 }] },
    null,
    30,
  ],
])('the time lost to %s', (_, changes, sessionEnd, lost) => {
  expect(stalledMs(incident(changes), sessionEnd, window)).toBe(lost);
});

test('a fix counts if it took, in the window that it was made in', () => {
  const actions = [
    [99, 'succeeded'],
    [100, 'succeeded'],
    [150, 'failed'],
    [160, 'shadowed'],
    [200, 'succeeded'],
  ];
  expect(fixesIn({ actions: actions.map(([at, result]) => ({ at, result })) }, window)).toBe(1);
});

test('time that overlaps counts once', () => {
  expect(
    lengthOf([
      { from: 5, to: 20 },
      { from: 0, to: 10 },
      { from: 6, to: 7 },
      { from: 30, to: 31 },
    ]),
  ).toBe(21);
});

test('the receipt is one line, which keeps what is known apart from what is not', () => {
  const calm = { fixes: 1, stalledMinutes: 0, unwatchedMinutes: 0, unwatched: [] };
  expect(describeReceipt(calm)).toBe('1 fix made · 0 min lost to stalls · watched throughout');
  const unwatched = [
    { runner: 'laptop', cause: 'asleep', minutes: 185 },
    { runner: 'build-2', cause: 'unreported', minutes: 60 },
  ];
  expect(describeReceipt({ fixes: 2, stalledMinutes: 14, unwatchedMinutes: 185, unwatched })).toBe(
    '2 fixes made · 14 min lost to stalls · nobody was watching for 3 h 5 min (laptop was asleep) · build-2 has not reported for 1 h, so news may be missing',
  );
});

test('a window is told in its own zone', () => {
  const night = { from: '2026-06-01T22:00:00Z', to: '2026-06-02T07:00:00Z' };
  expect(describeWindow(night, 'America/New_York')).toBe('Jun 1, 18:00 – Jun 2, 03:00');
  expect(describeWindow(night, 'Europe/Berlin')).toBe('Jun 2, 00:00 – 09:00');
});
