import { prune } from '@steward/control';
import { hours, minutes, wholeMinutes } from '@steward/core';
import { expect, test } from 'vitest';
import { incidentOf, incidentOfRun, incidentOfSlot, revise, roundOf, runOf, slotOf } from './runner.fixture.ts';
import { refusalOf, shareSteward } from './steward.fixture.ts';

const steward = shareSteward();
const START = Date.now() - hours(10);
const at = (minute) => START + minutes(minute);
const iso = (minute) => new Date(at(minute)).toISOString();
const minuteOf = (time) => (Date.parse(time) - START) / minutes(1);
const look = (input = { from: iso(0), to: iso(500) }) => steward.owner.night({ project: steward.project.id, ...input });
const drawn = ({ bands }) => bands.map(({ from, to, state }) => `${minuteOf(from)}-${minuteOf(to)} ${state}`);
const stall = (from, to, more = {}) => ({
  ...{ openedAt: at(from), since: at(from), status: 'resolved', resolvedAt: at(to), resolution: 'moved', ...more },
});
const ended = (minute, outcome = 'finished') => ({
  ...{ phase: 'ended', ending: { outcome, at: at(minute), by: null, failure: null } },
});

async function cardWith(...rounds) {
  const task = await steward.queueCard(steward.project);
  const numbered = rounds.map((round, index) => roundOf({ ...round, number: index + 1 }));
  return steward.runner.task(revise(task, 'round_started', { next: null, rounds: numbered }));
}

test('each round has a row, with its trouble, its questions and Steward’s actions', async () => {
  const question = { text: 'Which store?', askedAt: at(220), inProse: false, excerpt: null };
  const task = await cardWith(
    { startedAt: at(10), ...ended(100) },
    { startedAt: at(200), questions: [{ ...question, answer: null }], ...ended(300, 'stopped') },
  );
  const actions = [{ action: 'nudge', occasion: null, at: at(21), result: 'succeeded', attempt: 1 }];
  await steward.runner.incident('resolved', incidentOf(task, stall(20, 25, { actions })));

  const night = await look();
  expect(night.rows.map(drawn)).toEqual([
    ['200-220 working', '220-300 waiting'],
    ['10-20 working', '20-25 stuck', '25-100 working'],
  ]);
  expect(night).toMatchObject({
    axis: { from: iso(10), to: iso(300) },
    rows: [
      { round: 2, ending: 'Stopped', bands: [{}, { text: 'question · Which store?' }], marks: [] },
      { round: 1, ending: 'Finished', marks: [{ at: iso(21), text: 'nudged 1/2' }] },
    ],
    ...{ healedShare: 1, lost: [{ kind: 'api_error', ms: minutes(5) }] },
  });
});

test('a slot works only while it was seen to, and while adopted that is its card’s work', async () => {
  const slot = slotOf(steward.project, 'mine', { foundAt: at(0) });
  const task = await cardWith({ startedAt: at(50), slotId: slot.id, ...ended(90, 'stopped') });
  const story = [
    [0, 'idle'],
    [10, 'working'],
    [15, 'background'],
    [20, 'idle'],
    [40, 'working'],
  ];
  story.push([50, 'working', task.id], [60, 'idle', task.id], [90, 'idle']);
  for (const [minute, state, taskId = null] of story) {
    await steward.runner.slot({ ...slot, state, taskId, changedAt: at(minute) });
  }
  await steward.runner.slot(slotOf(steward.project, 'resting', { foundAt: at(0) }));
  expect((await look()).rows.map((row) => [row.type, ...drawn(row)])).toEqual([
    ['slot', '10-20 working', '40-50 working'],
    ['round', '50-60 working'],
  ]);

  await prune(steward.control, at(30) + hours(8 * 24));
  expect(await steward.prisma.spell.count({ where: { slotId: slot.id } })).toBe(2);
});

test('waiting begins at the first escalation, though the reason changes later', async () => {
  const run = await steward.runner.run(runOf(steward.project, 'planner'));
  const incident = incidentOfRun(run, { status: 'escalated', escalatedAt: Date.now() });
  await steward.runner.incident('escalated', incident);
  await steward.runner.incident('escalated', {
    ...incident,
    reason: 'login_needed',
    escalatedAt: Date.now() + hours(1),
  });
  expect((await look({})).rows[0].bands.at(-1)).toMatchObject({
    state: 'waiting',
    text: expect.stringContaining('logged out'),
  });
});

test('a time away is last night, and its figures are its digest’s', async () => {
  const { owner, runner, project, prisma } = steward;
  await prisma.user.updateMany({ data: { awaySince: new Date(at(0)) } });
  const task = await cardWith({ startedAt: at(-30) });
  const earlier = [{ kind: 'api_error', reason: 'server_error', since: at(-10) }];
  const limit = { kind: 'quota', reason: 'usage_limit', earlier, since: at(7), escalatedAt: at(7) };
  await runner.incident('resolved', incidentOf(task, stall(-10, 67, limit)));
  const slot = await runner.slot(slotOf(project, 'dead', { state: 'session_ended', endedAt: at(130) }));
  await runner.incident('resolved', incidentOfSlot(slot, stall(100, 400, { resolution: 'session_over' })));
  await runner.report({ type: 'lapse', lapse: { cause: 'asleep', from: at(200), to: at(260) } });
  expect(await look({})).toMatchObject({ basis: 'away', from: iso(0) });

  const digest = (await owner.away.set({ on: false })).digests.find((each) => each.project.id === project.id);
  const night = await look({});
  expect(night).toMatchObject({ basis: 'away', from: digest.from, to: digest.to, receipt: digest.receipt });
  expect(night.lost.map(({ kind, ms }) => [kind, wholeMinutes(ms)])).toEqual([
    ['quota', 60],
    ['api_error', 37],
  ]);
  expect(digest.receipt.stalledMinutes).toBe(97);
  expect(night).toMatchObject({ healedShare: 0, incidents: { healed: 0, needed_person: 1, cut_short: 1, open: 0 } });
  expect(drawn(night.rows[0])).toContain('200-260 unwatched');
  expect(night.unwatched).toMatchObject([{ name: 'build-2', bands: [{ text: 'build-2 was asleep' }] }]);
});

test('a night with no session gives way to the last day, unless it was asked for', async () => {
  await steward.owner.away.set({ on: true });
  await steward.owner.away.set({ on: false });
  expect(await look({})).toMatchObject({ basis: 'away', rows: [], healedShare: null, lost: [] });
  await steward.runner.run(runOf(steward.project, 'planner', { startedAt: at(0), endedAt: at(10), exitCode: 3 }));
  expect(await look({})).toMatchObject({ basis: 'day', rows: [{ name: 'planner', ending: 'Exited with 3' }] });
  expect(await look({ period: 'night' })).toMatchObject({ basis: 'away', rows: [] });
});

test.each([
  [{ from: 'yesterday' }, 'must be a time such as'],
  [{ from: iso(5), to: iso(5) }, 'Choose an earlier start'],
  [{ from: iso(-20_000) }, 'at most 8 days'],
  [{ to: iso(5) }, 'to needs a from'],
  [{ from: iso(5), period: 'day' }, 'either period'],
])('%o is refused', async (input, why) => {
  expect(await refusalOf(look(input))).toMatch(new RegExp(`^400 .*${why}`));
});
