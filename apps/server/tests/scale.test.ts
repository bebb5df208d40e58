/** What keeps a large fleet and a long history cheap. `npm run bench -- control` times it. */
import { openDatabase } from '@steward/db';
import { expect, onTestFinished, test, vi } from 'vitest';
import { RECENT_ENTRIES } from '../../../packages/control/activity/find.ts';
import { openIntake } from '../../../packages/control/link/intake.ts';
import { paceAfter, paceSpend } from '../../../packages/control/spend/pace.ts';
import { changeProject } from '../../../packages/control/store.ts';
import { checkoutOf, slotOf, until } from './runner.fixture.ts';
import { shareSteward } from './steward.fixture.ts';

const steward = shareSteward();
const minute = Math.floor(Date.now() / 60_000) * 60_000;
const onPostgres = process.env.TEST_BACKEND !== 'embedded';
let count = 0;

/** A runner with no socket, whose batches go straight to the intake. */
async function enrol(project = steward.project, intake = steward.control.intake) {
  const id = `host-${++count}`;
  const checkouts = { create: { projectId: project.id, record: checkoutOf(project.id, '/code/app') } };
  await steward.prisma.runner.create({ data: { id, name: id, tokenHash: id, checkouts } });
  const journal = { runnerId: id, journalId: id, connection: 0 };
  const tokens = { input: 100, output: 0, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0 };
  const usage = [{ projectId: project.id, subjectId: id, round: 1, model: 'sonnet', minute, tokens }];
  const send = (seq, event) => intake(journal, [{ seq, at: Date.now(), event }]);
  return { id, journal, send, spend: (seq = 1) => send(seq, { type: 'usage', usage }) };
}

const enrolSeveral = (length, intake) => Promise.all(Array.from({ length }, () => enrol(steward.project, intake)));

async function spenders() {
  const rows = await steward.prisma.usage.findMany({ where: { projectId: steward.project.id } });
  return new Set(rows.map(({ journalId }) => journalId));
}

test('the usage of twenty runners costs as many statements as that of one, and their slots three more', async () => {
  const database = await openDatabase(steward.databaseUrl);
  onTestFinished(database.close);
  const spies = new Map();
  database.pool.on('acquire', (client) => spies.has(client) || spies.set(client, vi.spyOn(client, 'query')));
  async function statementsOf(work) {
    for (const spy of spies.values()) spy.mockClear();
    await work();
    return [...spies.values()].flatMap((spy) => spy.mock.calls).length;
  }
  const [first, ...others] = await enrolSeveral(21, openIntake(database.prisma));

  expect(await statementsOf(() => first.spend())).toBe(8);
  // The first may go at once, and the others gather behind it.
  expect(
    await statementsOf(() => Promise.all([first.spend(2), ...others.map((each) => each.spend())])),
  ).toBeLessThanOrEqual(2 * 8);
  expect((await spenders()).size).toBe(21);
  const slots = others.map(() => slotOf(steward.project, 'work'));
  const report = (seq, state) => [
    first.spend(seq + 1),
    ...others.map((each, index) => each.send(seq, { type: 'slot', slot: { ...slots[index], state } })),
  ];
  await Promise.all(report(2, 'idle'));
  expect(await statementsOf(() => Promise.all(report(3, 'working')))).toBeLessThanOrEqual(8 + 7 + 3);
});

test('a slot that starts and stops within one batch has each of its spells', async () => {
  const { journal } = await enrol();
  const slot = slotOf(steward.project, 'work');
  const entry = (state, index) => ({
    ...{ seq: index + 1, at: minute },
    event: { type: 'slot', slot: { ...slot, state, changedAt: minute + index } },
  });
  const [first, ...rest] = ['working', 'idle', 'working', 'background', 'idle', 'working'].map(entry);
  await steward.control.intake(journal, [first]);
  await steward.control.intake(journal, rest);
  const spells = await steward.prisma.spell.findMany({ where: { slotId: slot.id }, orderBy: { from: 'asc' } });
  expect(spells.map(({ from, to }) => `${from - minute}-${to ? to - minute : ''}`)).toEqual(['0-1', '2-4', '5-']);
});

test('a batch that fails takes none of its transaction’s others with it', async () => {
  const [first, before, replaced, after] = await enrolSeveral(4);
  replaced.journal.connection = -1;
  const outcomes = await Promise.allSettled([first, before, replaced, after].map((each) => each.spend()));
  expect(outcomes.map(({ value, reason }) => value ?? reason.message)).toEqual([
    ...[1, 1],
    'The runner has connected again.',
    1,
  ]);
  expect(await spenders()).toEqual(new Set([first.id, before.id, after.id]));
});

test.runIf(onPostgres)('a project that is locked holds up only its own runners', async () => {
  const [first, held] = await enrolSeveral(2);
  const free = await enrol(await steward.addProject());
  const other = await enrol(await steward.addProject());
  const { waiting } = await changeProject(steward.prisma, steward.project.id, async () => {
    const [ahead, waiting, beside] = [other.spend(), held.spend(), free.spend()];
    expect([await ahead, await beside, await spenders()]).toEqual([1, 1, new Set()]);
    return { waiting };
  });
  expect([await waiting, await first.spend()]).toEqual([1, 1]);
});

test('a fleet shares one reading of the day, without each runner’s own spend, and its budgets are reviewed later', async () => {
  const { owner, project, control } = steward;
  await owner.projects.set({ project: project.id, budgetTokens: 1000 });
  const fleet = await enrolSeveral(10);
  await Promise.all(fleet.slice(1).map((each) => each.spend()));
  const ofFleet = { ...control, links: { held: { size: fleet.length } } };
  const pace = paceSpend(ofFleet, 50_000);
  async function elsewhere({ id }, through = pace) {
    const items = await through.usedElsewhere(id, [minute, minute + 60_000]);
    return items.filter(({ projectId }) => projectId === project.id).reduce((sum, item) => sum + item.totalTokens, 0);
  }
  expect([await elsewhere(fleet[0]), await elsewhere(fleet[1])]).toEqual([900, 800]);
  await fleet[0].spend();
  await pace.review();
  expect(await elsewhere(fleet[1])).toBe(800);
  await pace.close();

  const quick = paceSpend(ofFleet, 0);
  expect(await elsewhere(fleet[1], quick)).toBe(900);
  await quick.review();
  await until(async () => (await steward.notificationsOf(project)).some((text) => text.includes('budget is spent')));
  await quick.close();
});

test('a slower reading of the day is made less often, from every 10 seconds to every minute', () => {
  expect([5, 50, 150, 300, 5000].map((ms) => paceAfter(ms))).toEqual([10_000, 10_000, 30_000, 60_000, 60_000]);
});

test('reviews of budgets that are asked for together are one', async () => {
  const { prisma, log } = steward.control;
  let reviews = 0;
  const project = { findMany: (query) => ++reviews && prisma.project.findMany(query) };
  const counted = new Proxy(prisma, { get: (client, key) => (key === 'project' ? project : client[key]) });
  const pace = paceSpend({ prisma: counted, log, links: { held: new Map() } });
  await Promise.all(Array.from({ length: 100 }, () => pace.review()));
  expect(reviews).toBe(1);
  await pace.review();
  expect(reviews).toBe(2);
});

test('a search finds words and titles from before the recent entries, once each and in order', async () => {
  const { owner, project, prisma } = steward;
  const card = await owner.tasks.create({ project: project.id, title: 'Mend the mirror', brief: '', draft: true });
  const entry = (text, offsetMs, more = {}) => {
    const at = new Date(Date.now() + offsetMs);
    return { projectId: project.id, type: 'card', event: 'asked', text, at, recordedAt: at, ...more };
  };
  const filler = Array.from({ length: RECENT_ENTRIES }, () => entry('Nothing new', 10_000));
  const wanted = [entry('Which mirror?', 1000, { cardId: card.id }), entry('Old', 2000, { by: 'Mirror' })];
  await prisma.activity.createMany({ data: [...wanted, ...filler, entry('A new MIRROR', 20_000)] });

  const page = (before) => owner.activity.list({ project: project.id, search: 'mirror', limit: 3, before });
  const first = await page();
  const texts = [first, await page(first.next)].map(({ entries }) => entries.map(({ text }) => text));
  expect(texts).toEqual([['A new MIRROR', 'Old', 'Which mirror?'], ['Created']]);
  const indexes = await prisma.$queryRaw`SELECT indexdef FROM pg_indexes WHERE indexname = 'Activity_words_idx'`;
  expect(indexes).toHaveLength(onPostgres ? 1 : 0);
});
