import { hours, minutes } from '@steward/core';
import fc from 'fast-check';
import { DateTime } from 'luxon';
import { expect, test } from 'vitest';
import { dueEditions, lastOccurrence } from './due.ts';

const [BERLIN, NEW_YORK, SANTIAGO, LORD_HOWE] = [
  'Europe/Berlin',
  'America/New_York',
  'America/Santiago',
  'Australia/Lord_Howe',
];
const at = (time, zone = BERLIN) => DateTime.fromISO(`2026-${time}`, { zone }).toMillis();

function projectOf(createdAt, zones, digestTime = '09:00') {
  const readers = zones.map((zone, index) => ({ id: `person ${index}`, zone, joinedAt: createdAt }));
  const project = { settings: { enabled: true, digestTime }, createdAt, readers, editions: [] };
  return Object.assign(project, {
    sweep(now) {
      const due = dueEditions(project, now);
      project.editions = [...due, ...project.editions].sort((a, b) => b.to - a.to);
      return due;
    },
  });
}
const dates = (editions) => editions.map(({ localDate }) => localDate);

test('it is due at the digest time in each zone, and not before', () => {
  const project = projectOf(at('06-01T08:00'), [BERLIN, NEW_YORK, BERLIN]);
  expect(project.sweep(at('06-01T08:59:59'))).toEqual([]);
  expect(project.sweep(at('06-01T09:00:20'))).toEqual([
    {
      kind: 'daily',
      zone: BERLIN,
      localDate: '2026-06-01',
      from: at('06-01T08:00'),
      to: at('06-01T09:00'),
      readers: ['person 0', 'person 2'],
    },
  ]);
  expect(project.sweep(at('06-01T09:00', NEW_YORK))).toMatchObject([
    { from: at('06-01T08:00'), readers: ['person 1'] },
  ]);
});

test('moving the time gives a day its first digest, and never a second', () => {
  const project = projectOf(at('06-01T14:00:30'), [BERLIN]);
  expect(project.sweep(at('06-01T14:01'))).toEqual([]);
  project.settings.digestTime = '14:02';
  expect(dates(project.sweep(at('06-01T14:02')))).toEqual(['2026-06-01']);
  project.settings.digestTime = '18:00';
  expect(project.sweep(at('06-01T18:00'))).toEqual([]);
});

test('after days asleep there is one late digest, which covers them all', () => {
  const project = projectOf(at('06-01T08:00'), [BERLIN]);
  project.sweep(at('06-01T09:00'));
  expect(project.sweep(at('06-05T07:00'))).toMatchObject([
    { localDate: '2026-06-04', from: at('06-01T09:00'), to: at('06-05T07:00') },
  ]);
});

test('there is none while Steward is off', () => {
  const project = projectOf(at('05-01T08:00'), [BERLIN]);
  project.settings.enabled = false;
  expect(project.sweep(at('06-01T09:00'))).toEqual([]);
});

test('someone who moves gets a bridge into a zone in use, and starts a new zone where they left off', () => {
  const project = projectOf(at('06-01T08:00'), [BERLIN, NEW_YORK, BERLIN]);
  project.sweep(at('06-01T09:00'));
  project.sweep(at('06-01T09:00', NEW_YORK));
  project.readers[0].zone = NEW_YORK;
  project.readers[2].zone = LORD_HOWE;
  expect(project.sweep(at('06-02T09:00', LORD_HOWE))).toMatchObject([
    { kind: 'daily', from: at('06-01T09:00'), readers: ['person 2'] },
  ]);
  expect(project.sweep(at('06-02T09:00', NEW_YORK))).toMatchObject([
    { kind: 'daily', from: at('06-01T09:00', NEW_YORK), readers: ['person 1'] },
    { kind: 'bridge', from: at('06-01T09:00'), readers: ['person 0'] },
  ]);
});

test('a newcomer to an old project begins with the last day, not with all its past', () => {
  const project = projectOf(at('01-01T08:00'), [BERLIN]);
  project.sweep(at('06-01T09:00'));
  project.readers.push({ id: 'newcomer', zone: NEW_YORK, joinedAt: at('06-01T12:00') });
  expect(project.sweep(at('06-01T09:00', NEW_YORK))).toMatchObject([
    { from: at('06-01T09:00'), readers: ['newcomer'] },
  ]);
});

test.each([
  [NEW_YORK, '03-08', '02:30', '2026-03-08T07:30Z'],
  [NEW_YORK, '11-01', '01:30', '2026-11-01T05:30Z'],
  [SANTIAGO, '09-06', '00:00', '2026-09-06T04:00Z'],
  [SANTIAGO, '04-04', '23:30', '2026-04-05T02:30Z'],
  [LORD_HOWE, '10-04', '02:15', '2026-10-03T15:45Z'],
  [LORD_HOWE, '04-05', '01:45', '2026-04-04T14:45Z'],
])('in %s on %s, the clock change puts %s at %s', (zone, day, time, utc) => {
  const due = Date.parse(utc);
  expect(lastOccurrence(time, zone, due + hours(2))).toEqual({ at: due, localDate: `2026-${day}` });
  expect(lastOccurrence(time, zone, due - 1).at).toBeLessThan(due - hours(20));
});

const ZONES = [NEW_YORK, SANTIAGO, LORD_HOWE];
const aZone = fc.constantFrom(...ZONES);
const aTime = fc.constantFrom('00:00', '00:30', '01:30', '01:45', '02:15', '02:30', '09:00', '23:30');
/** Two days before each of their clock changes. */
const aStart = fc.constantFrom('03-06', '10-30', '04-03', '09-04', '10-02').map((day) => at(`${day}T12:00:30`, 'UTC'));
const isChained = (editions) =>
  editions.every(({ from, to }, n) => from < to && from === (editions[n - 1]?.to ?? from));

test('awake through a clock change, each zone gets every date once, on time', () => {
  const property = fc.property(aStart, aTime, (start, time) => {
    const project = projectOf(start, ZONES, time);
    for (let now = start - 30_000; now < start + hours(4 * 24 + 2); now += minutes(15)) project.sweep(now);
    for (const zone of ZONES) {
      const own = project.editions.filter((edition) => edition.zone === zone).toReversed();
      const first = DateTime.fromISO(own[0].localDate, { zone: 'UTC' });
      expect(dates(own).slice(0, 4)).toEqual([0, 1, 2, 3].map((days) => first.plus({ days }).toISODate()));
      const clocks = own.map(({ to }) => DateTime.fromMillis(to, { zone }).toFormat('HH:mm'));
      expect(clocks.filter((clock) => clock !== time).length).toBeLessThanOrEqual(1);
      expect(own[0].from === start && isChained(own)).toBe(true);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 15 });
});

// The rule keeps nothing in memory, so a restart is a sweep that is missed, like a sleep. A second worker is a sweep
// that runs on what the first has stored, by a clock that may lag.
const aStep = fc.record({
  passMs: fc.oneof(
    { weight: 8, arbitrary: fc.integer({ min: 1, max: hours(7) }) },
    { weight: 1, arbitrary: fc.integer({ min: hours(20), max: hours(80) }) },
  ),
  secondLagsMs: fc.option(fc.integer({ min: 0, max: minutes(3) })),
  newTime: fc.oneof({ weight: 6, arbitrary: fc.constant(null) }, { weight: 1, arbitrary: aTime }),
  move: fc.oneof(
    { weight: 4, arbitrary: fc.constant(null) },
    { weight: 1, arbitrary: fc.tuple(fc.constantFrom(1, 2), aZone) },
  ),
});

test('through sleeps, two workers, changed times and moves, nobody misses or repeats a moment', () => {
  let bridges = 0;
  const steps = fc.array(aStep, { minLength: 20, maxLength: 40 });
  const property = fc.property(aStart, aTime, fc.tuple(aZone, aZone, aZone), steps, (start, time, zones, plan) => {
    const project = projectOf(start, zones, time);
    let now = start;
    for (const { passMs, secondLagsMs, newTime, move } of plan) {
      now += passMs;
      if (newTime) project.settings.digestTime = newTime;
      if (move) project.readers[move[0]].zone = move[1];
      project.sweep(now);
      if (secondLagsMs !== null) expect(project.sweep(now - secondLagsMs)).toEqual([]);
    }
    project.sweep(now + hours(50));

    const all = project.editions.toReversed();
    const daily = all.filter(({ kind }) => kind === 'daily');
    bridges += all.length - daily.length;
    expect(new Set(daily.map(({ zone, localDate }) => zone + localDate)).size).toBe(daily.length);
    // The first person never moves, so their zone is always in use.
    expect(isChained(daily.filter(({ zone }) => zone === zones[0]))).toBe(true);
    for (const { id } of project.readers) {
      const own = all.filter(({ readers }) => readers.includes(id));
      expect(own[0].from === start && isChained(own) && own.at(-1).to > now).toBe(true);
    }
  });
  fc.assert(property, { seed: 2, numRuns: 120 });
  expect(bridges).toBeGreaterThan(50);
});
