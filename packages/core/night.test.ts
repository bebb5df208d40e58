import fc from 'fast-check';
import { expect, test } from 'vitest';
import { INCIDENT_KINDS } from './incident.ts';
import { axisFor, bandsOf, joinBands, totalsOf } from './night.ts';
import { fateOf, healingIn, lossesIn } from './night-figures.ts';
import { lengthOf, stalledMs } from './receipt.ts';
import { minutes } from './time.ts';

const WINDOW = { from: 100, to: 900 };
const incidentOf = (changes) => ({
  ...{ kind: 'api_error', reason: 'server_error', status: 'resolved', resolution: 'moved', earlier: [] },
  ...{ openedAt: 200, since: 200, escalatedAt: null, resolvedAt: 300, ...changes },
});
const lifeOf = (changes) => ({
  ...{ endedAt: null, work: [{ from: 0, to: 1000 }], questions: [], incidents: [], unwatched: [], ...changes },
});
const drawn = (life) => bandsOf(lifeOf(life), WINDOW).map(({ from, to, state }) => `${from}-${to} ${state}`);

test('trouble is stuck until a person is first told, and then waits', () => {
  const incident = incidentOf({ escalatedAt: 280 });
  expect(drawn({ incidents: [{ incident, toldAt: 250 }], endedAt: 500 })).toEqual([
    ...['100-200 working', '200-250 stuck', '250-300 waiting', '300-500 working'],
  ]);
});

test('a held push is no stall, and a question with no answer waits until its round ends', () => {
  const incidents = [{ incident: incidentOf({ kind: 'trailer', reason: 'attribution' }), toldAt: null }];
  const questions = [{ text: 'Which?', askedAt: 400, answer: null }];
  expect(drawn({ incidents, questions, endedAt: 600 })).toEqual(['100-400 working', '400-600 waiting']);
});

test('unwatched time covers work, and neither rest nor a stall', () => {
  const unwatched = [{ from: 150, to: 600, state: 'unwatched', text: '' }];
  const incidents = [{ incident: incidentOf({}), toldAt: null }];
  expect(drawn({ work: [{ from: 0, to: 400 }], unwatched, incidents })).toEqual([
    ...['100-150 working', '150-200 unwatched', '200-300 stuck', '300-400 unwatched'],
  ]);
});

test.each([
  ['healed', {}],
  ['healed', { kind: 'dialog', resolution: 'cleared' }],
  ['needed_person', { escalatedAt: 250 }],
  ['needed_person', { escalatedAt: 250, status: 'escalated', resolvedAt: null }],
  ['needed_person', { kind: 'permission_prompt' }],
  ['cut_short', { resolution: 'round_ended' }],
  ['cut_short', { resolution: 'switched_off' }],
  ['open', { status: 'open', resolvedAt: null }],
])('an incident is %s when %o', (fate, changes) => expect(fateOf(incidentOf(changes))).toBe(fate));

test('the share is of decided incidents in the window, and there is none of none', () => {
  const open = incidentOf({ status: 'open', resolvedAt: null });
  const earlier = incidentOf({ openedAt: 10, resolvedAt: 99 });
  expect(healingIn([open, earlier], WINDOW)).toMatchObject({ open: 1, healed: 0, share: null });
  expect(healingIn([open, incidentOf({}), incidentOf({ resolution: 'round_ended' })], WINDOW).share).toBe(0.5);
});

test('the axis fits what happened, and is at least a minute', () => {
  const night = { from: 0, to: minutes(600) };
  const ten = { from: minutes(30), to: minutes(40) };
  expect(axisFor([ten], night)).toEqual(ten);
  expect(axisFor([{ from: night.to - 5, to: night.to }], night)).toEqual({ from: minutes(599), to: night.to });
  expect(axisFor([], night)).toEqual(night);
});

const time = fc.integer({ min: 0, max: 1000 });
const period = fc.record({ from: time, to: time });
const incident = fc
  .tuple(
    fc.array(fc.record({ kind: fc.constantFrom(...INCIDENT_KINDS), since: time }), { minLength: 1 }),
    fc.option(time),
  )
  .map(([troubles, resolvedAt]) => {
    const inOrder = troubles.sort((a, b) => a.since - b.since).map((each) => ({ ...each, reason: 'died' }));
    return incidentOf({ ...inOrder.at(-1), earlier: inOrder.slice(0, -1), resolvedAt });
  });
const life = fc.record({
  endedAt: fc.option(time),
  work: fc.array(period),
  questions: fc.array(fc.record({ text: fc.constant('?'), askedAt: time, answer: fc.option(fc.record({ at: time })) })),
  incidents: fc.array(fc.record({ incident, toldAt: fc.option(time) }), { maxLength: 3 }),
  unwatched: fc.array(period.map((lapse) => ({ ...lapse, state: 'unwatched', text: '' }))),
});
const SEEDED = { seed: 5, numRuns: 400 };

test('bands never overlap, leave the window, outlast the session or invent work', () => {
  fc.assert(
    fc.property(life, (session) => {
      const bands = bandsOf(session, WINDOW);
      for (const shown of [bands, joinBands(bands, 10)]) {
        const edges = [WINDOW.from, ...shown.flatMap(({ from, to }) => [from, to]), WINDOW.to];
        expect(edges).toEqual(edges.toSorted((a, b) => a - b));
        expect(shown.filter(({ from, to }) => from === to || to > (session.endedAt ?? to))).toEqual([]);
      }
      const working = bands.filter(({ state }) => state === 'working');
      expect(lengthOf([...session.work, ...working])).toBe(lengthOf(session.work));
      expect(lengthOf([...session.unwatched, ...working])).toBe(lengthOf(session.unwatched) + totalsOf(bands).working);
    }),
    SEEDED,
  );
});

test('time lost by cause adds up to what the receipt counts', () => {
  fc.assert(
    fc.property(fc.array(fc.record({ incident, sessionEnd: fc.option(time) })), (all) => {
      const counted = all.reduce((sum, one) => sum + stalledMs(one.incident, one.sessionEnd, WINDOW), 0);
      expect(lossesIn(all, WINDOW).reduce((sum, { ms }) => sum + ms, 0)).toBe(counted);
    }),
    SEEDED,
  );
});
