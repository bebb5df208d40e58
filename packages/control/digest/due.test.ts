import { hours, minutes } from '@steward/core';
import fc from 'fast-check';
import { DateTime } from 'luxon';
import { expect, test } from 'vitest';
import { dueDigest } from './due.ts';

const zone = 'Europe/Berlin';
const at = (time, where = zone) => DateTime.fromISO(`2026-${time}`, { zone: where }).toMillis();
const history = (created, { digestTime = '09:00', enabled = true, last = null } = {}) => ({
  settings: { enabled, digestTime },
  createdAt: at(created),
  last: last && { zone, to: at(last), localDate: `2026-${last.slice(0, 5)}` },
});
const dateDue = (project, now) => dueDigest(project, zone, at(now))?.localDate ?? null;

test('it is due at the digest time, and not before', () => {
  const project = history('06-01T08:00');
  expect(dateDue(project, '06-01T08:59:59')).toBeNull();
  expect(dueDigest(project, zone, at('06-01T09:00:20'))).toEqual({
    localDate: '2026-06-01',
    from: at('06-01T08:00'),
    to: at('06-01T09:00'),
  });
});

test('a project added after the digest time waits for tomorrow’s, unless the time is moved ahead', () => {
  expect(dateDue(history('06-01T14:00:30'), '06-01T14:01')).toBeNull();
  expect(dateDue(history('06-01T14:00:30'), '06-02T09:00')).toBe('2026-06-02');
  expect(dateDue(history('06-01T14:00:30', { digestTime: '14:01' }), '06-01T14:01')).toBe('2026-06-01');
});

test('moving the time gives a day no second digest', () => {
  expect(dateDue(history('05-01T08:00', { digestTime: '14:01', last: '06-01T09:00' }), '06-01T14:01')).toBeNull();
});

test('after days away there is one late digest, which covers them all', () => {
  const due = dueDigest(history('05-01T08:00', { last: '06-01T09:00' }), zone, at('06-05T07:00'));
  expect(due).toEqual({ localDate: '2026-06-04', from: at('06-01T09:00'), to: at('06-05T07:00') });
});

test('there is none while Steward is off', () => {
  expect(dateDue(history('05-01T08:00', { enabled: false }), '06-01T09:00')).toBeNull();
});

test('around clock changes every date gets one digest, with no gap or overlap', () => {
  const changes = fc.constantFrom(
    ['Europe/Berlin', '03-27'],
    ['Europe/Berlin', '10-23'],
    ['America/Santiago', '09-04'],
    ['America/Santiago', '04-03'],
  );
  const times = fc.constantFrom('00:00', '00:30', '02:30', '09:00', '23:30');
  const property = fc.property(changes, times, ([zone, day], digestTime) => {
    const createdAt = at(`${day}T12:00`, zone);
    const digests = [];
    for (let now = createdAt; now < createdAt + hours(4 * 24 + 6); now += minutes(30)) {
      const last = digests.length > 0 ? { ...digests.at(-1), zone } : null;
      const due = dueDigest({ settings: { enabled: true, digestTime }, createdAt, last }, zone, now);
      if (due) digests.push(due);
    }
    const first = DateTime.fromISO(digests[0].localDate, { zone: 'UTC' });
    expect(digests.map(({ localDate }) => localDate)).toEqual(
      [0, 1, 2, 3].map((days) => first.plus({ days }).toISODate()),
    );
    expect(digests.map(({ from }) => from)).toEqual([createdAt, ...digests.slice(0, -1).map(({ to }) => to)]);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});
