import { reviewBudgets } from '@steward/control';
import { hours, minutes } from '@steward/core';
import { afterEach, describe, expect, test } from 'vitest';
import { answerCommand } from '../../../packages/control/chat/commands.ts';
import { plainText } from '../../../packages/control/notify/message.ts';
import { budgetsLeft } from '../../../packages/control/spend/budgets.ts';
import { escalate, incidentOf, runOf, slotOf, until } from './runner.fixture.ts';
import { refusalOf, shareSteward } from './steward.fixture.ts';

const steward = shareSteward();

/** Where it is about noon, so that no test meets midnight. These zones' signs are reversed. */
const shift = new Date().getUTCHours() - 12;
const NOON_ZONE = `Etc/GMT${shift < 0 ? '' : '+'}${shift}`;
const NOW = Date.now() - (Date.now() % minutes(1));

afterEach(async () => {
  await steward.prisma.usage.deleteMany();
  await steward.prisma.price.deleteMany();
  await steward.owner.budgets.setCeiling({ usd: null, tokens: null, zone: NOON_ZONE });
});

/** A million input tokens of the usual model cost a dollar. */
function spend(usd, { runner = steward.runner, ...changes } = {}) {
  const tokens = { input: usd * 1e6, output: 0, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0 };
  const usual = { projectId: steward.project.id, subjectId: 'slot', round: 0, model: 'claude-haiku-4-5', minute: NOW };
  return runner.report({ type: 'usage', usage: [{ ...usual, tokens, ...changes }] });
}

const here = (more = {}) => ({ project: steward.project.id, ...more });
const told = () => steward.notificationsOf(steward.project);
const incidents = (all = false) => steward.owner.incidents.list(here({ all }));

describe('spend', () => {
  test('is summed by round, card, run, slot and model, and a minute that is reported again counts once', async () => {
    const { owner, runner, project } = steward;
    const [small, large] = [await steward.startCard(project, 'Small'), await steward.startCard(project, 'Large')];
    const [run, slot] = [await runner.run(runOf(project, 'plan')), await runner.slot(slotOf(project, 'mine'))];
    await spend(1, { subjectId: small.id, round: 1 });
    for (const usd of [1, 2]) await spend(usd, { subjectId: large.id, round: 1 });
    await spend(3, { subjectId: large.id, round: 2, model: 'gpt-5.5' });
    await spend(4, { subjectId: run.id, subscription: true });
    await spend(5, { subjectId: slot.id, model: 'mystery' });

    const report = await owner.spend.get(here());
    expect(report).toMatchObject({ totalTokens: 15e6, costMicroUsd: null, pricedMicroUsd: 22e6, apiEquivalent: true });
    expect(report.models.map(({ model, costMicroUsd }) => [model, costMicroUsd])).toEqual([
      ['gpt-5.5', 15e6],
      ['claude-haiku-4-5', 7e6],
      ['mystery', null],
    ]);
    expect(report.cards.map(({ task }) => task.title)).toEqual(['Large', 'Small']);
    expect((await owner.tasks.get({ id: large.id })).spend).toMatchObject({
      ...{ costMicroUsd: 17e6, apiEquivalent: false },
      rounds: [{ costMicroUsd: 2e6 }, { costMicroUsd: 15e6 }],
    });
    const sessions = new Map((await owner.sessions.list(here())).map((session) => [session.id, session.spend]));
    expect([run, slot, large].map(({ id }) => sessions.get(id).costMicroUsd)).toEqual([4e6, null, 2e6]);
  });

  test('has the reader’s days, through a change of clocks', async () => {
    const at = ['2026-03-08T04:59Z', '2026-03-08T05:00Z', '2026-03-09T03:59Z', '2026-03-09T04:00Z'];
    for (const [index, time] of at.entries()) await spend(2 ** index, { minute: Date.parse(time) });
    const { api } = await steward.addMember(steward.project, 'viewer');
    await api.me.update({ zone: 'America/New_York' });
    const daysIn = async (zone) =>
      (await api.spend.get({ from: '2026-03-07', to: '2026-03-09', zone })).days.map((day) => day.costMicroUsd / 1e6);
    expect([await daysIn(undefined), await daysIn('UTC')]).toEqual([
      [1, 6, 8],
      [0, 3, 12],
    ]);
  });

  test.each([
    [{ from: '2026-03-02', to: '2026-03-01' }, 'from is after'],
    [{ from: '2020-01-01' }, 'the limit is 366'],
    [{ to: '0000-01-01' }, 'from the year 2000'],
    [{ from: '2026-02-30' }, 'is not a date'],
    [{ days: 0 }, 'from 1 to 366'],
    [{ zone: 'Mars' }, 'is not a time zone'],
  ])('refuses %j', async (period, words) => {
    expect(await refusalOf(steward.owner.spend.get(period))).toMatch(new RegExp(`^400 .*${words}`));
  });

  test('is exported as CSV in which no cell is a formula and no unknown cost is zero', async () => {
    const card = await steward.startCard(steward.project, '=HYPERLINK("x"), now');
    const minute = Date.parse('2026-03-01T12:00Z');
    await spend(0.003_3, { subjectId: card.id, round: 1, minute });
    await spend(1, { subjectId: 'zzzzzzzzz', model: '@mystery', minute });
    const headers = { authorization: `Bearer ${steward.hostToken}` };
    const response = await steward.request('/api/v1/spend.csv?to=2026-03-01&days=1&zone=UTC', { headers });
    expect(response.headers.get('content-type')).toContain('text/csv');
    expect(response.headers.get('content-disposition')).toContain('steward-spend-2026-03-01-2026-03-01.csv');
    const start = `2026-03-01,${steward.project.name}`;
    expect((await response.text()).split('\r\n').slice(1)).toEqual([
      `${start},${card.id},1,"'=HYPERLINK(""x""), now",1,claude-haiku-4-5,3300,0,0,0,0,3300,3300,0.003300,false`,
      `${start},zzzzzzzzz,,,,'@mystery,1000000,0,0,0,0,1000000,,unpriced,false`,
      '',
    ]);
  });

  test('follows the owner’s prices, back in time and out to the runner', async () => {
    const { owner, runner } = steward;
    await spend(1, { minute: NOW - hours(48) });
    await spend(1, { model: 'local/llama:8b' });
    const cost = async () => (await owner.spend.get(here())).costMicroUsd;
    await owner.prices.set({ model: 'local/llama:8b', input: 0, output: 0 });
    const [price] = await owner.prices.set({ model: 'claude-haiku-4-5', input: 0.07, output: 1, source: 'Contract' });
    expect(price).toMatchObject({ custom: true, source: 'Contract', rates: { input: 70_000, cacheRead: 70_000 } });
    expect(await cost()).toBe(70_000);
    await until(() => runner.all('budgets').at(-1).terms.prices.length === 2);

    await owner.prices.reset({ model: 'claude-haiku-4-5' });
    expect(await cost()).toBe(1e6);
    await owner.prices.reset({ model: 'local/llama:8b' });
    expect(await cost()).toBeNull();
    expect(await refusalOf(owner.prices.reset({ model: 'gpt-5.5' }))).toMatch(/^404 You have set no price/);
    expect(await refusalOf(owner.prices.set({ model: 'x', input: -1, output: 1 }))).toMatch(/^400 input must be/);
  });
});

describe('a budget', () => {
  test('gives one notice at 80%, escalates once at 100% with its rounds, and resolves when raised', async () => {
    const { owner, project, runner } = steward;
    await owner.projects.set(here({ budgetUsd: 10 }));
    const [running, queued] = [await steward.startCard(project), await steward.queueCard(project)];
    await spend(7.5);
    expect(await told()).toEqual([]);
    for (const usd of [8, 9, 10, 11]) await spend(usd);
    await runner.incident('escalated', escalate(incidentOf(running), 'api_error', 'budget_spent'));
    await Promise.all([reviewBudgets(steward.control), reviewBudgets(steward.control)]);
    expect(await told()).toEqual([
      `${project.name} · 80% of the daily budget is used ($8.00 of $10.00)`,
      `${project.name} · the daily budget is spent ($10.00 of $10.00), so no new work starts`,
    ]);
    expect((await owner.tasks.get(queued)).chip.text).toBe('Queued · the daily budget is spent');
    expect((await owner.projects.get(here())).needsYou).toBe(2);
    expect((await owner.digests.get(here({ preview: true }))).waiting).toContainEqual(
      expect.objectContaining({ title: project.name, text: 'budget · the project’s daily budget is spent' }),
    );
    const own = (await incidents()).find(({ kind }) => kind === 'budget');
    expect((await owner.incidents.continue({ ids: [own.id] }))[0].refusal).toContain('about a budget');

    await runner.snapshot({});
    expect(await incidents()).toMatchObject([{ id: own.id, status: 'escalated', taskId: null }]);
    await owner.projects.set(here({ budgetUsd: 12 }));
    expect(await incidents()).toEqual([]);
    expect(await told()).toEqual([expect.stringContaining('80%'), expect.stringContaining('(settled)')]);
    expect(await steward.activityOf(project)).toContain('resolved: Resolved: budget · it is within the budget again');
  });

  test('resolves when the day turns, and the next day has a notice of its own', async () => {
    await steward.owner.projects.set(here({ budgetTokens: 1e6 }));
    await spend(1);
    const [{ resetsAt }] = await incidents();
    const midnight = Date.parse(resetsAt);
    await reviewBudgets(steward.control, midnight - 1);
    expect(await incidents()).toHaveLength(1);
    await spend(0.9, { minute: midnight });
    await reviewBudgets(steward.control, midnight);
    expect(await incidents(true)).toMatchObject([{ status: 'resolved' }]);
    expect(await told()).toEqual([expect.stringContaining('(settled)'), expect.stringContaining('900K of 1M tokens')]);
  });

  test('in dollars escalates unpriced usage once, until it has a price', async () => {
    await steward.owner.projects.set(here({ budgetTokens: 1e9 }));
    await spend(1, { model: 'mystery' });
    expect(await incidents()).toEqual([]);
    await steward.owner.projects.set(here({ budgetUsd: 10 }));
    await spend(2, { model: 'mystery' });
    expect(await incidents()).toMatchObject([{ kind: 'budget', reason: 'unpriced', note: 'no price for mystery' }]);
    await steward.owner.prices.set({ model: 'mystery', input: 1, output: 1 });
    expect(await told()).toEqual([expect.stringMatching(/^\(settled\).*no price for mystery/)]);
  });

  test('reaches a runner as what others have spent, never its own spend again', async () => {
    const other = await steward.addRunner('build-3', steward.project);
    other.journalId = 'journal-2';
    other.socket.close();
    await other.connect();
    await spend(1);
    await spend(2, { runner: other, subjectId: 'theirs' });
    await steward.owner.budgets.setCeiling({ usd: 50 });
    const termsOf = (runner) => runner.all('budgets').at(-1).terms;
    await until(() => [steward.runner, other].every((runner) => termsOf(runner).ceiling.microUsd === 50e6));
    expect([steward.runner, other].map((runner) => termsOf(runner).elsewhere.all.pricedMicroUsd)).toEqual([2e6, 1e6]);
    other.socket.close();
  });
});

test('the ceiling stops every project with one notification, and shows its figures only to the owner', async () => {
  const { owner, project, control } = steward;
  const other = await steward.addProject();
  const member = await steward.addMember(other, 'administrator');
  await owner.budgets.setCeiling({ usd: 77.77 });
  for (const usd of [66, 88]) await spend(usd);

  const aboutCeiling = async (api) =>
    (await api.notifications.list({})).entries.map(({ text }) => text).filter((text) => text.includes('ceiling'));
  for (const api of [owner, member.api]) {
    expect(await aboutCeiling(api)).toEqual([
      'The daily ceiling across all projects is spent, so no new work starts',
      '80% of the daily ceiling across all projects is used',
    ]);
  }
  expect((await owner.budgets.get()).ceiling).toMatchObject({ percent: 113, used: { costMicroUsd: 88e6 } });
  expect(await budgetsLeft(control, { id: 'owner', isOwner: true })).toContainEqual({
    ...{ name: 'Ceiling', ok: false },
    text: 'spent · $88.00 of $77.77 used today · raise it on the Spend page',
  });

  expect(plainText(await answerCommand(control, member, { text: '/status', projectIds: null }))).toMatch(
    /^1 waiting on you\n.*ceiling/,
  );

  const { api } = member;
  const seen = [api.budgets.get(), api.spend.get({}), api.incidents.list({}), api.activity.list({})];
  const [budgets, ...rest] = await Promise.all([...seen, api.notifications.list({}), budgetsLeft(control, member)]);
  expect(budgets).toMatchObject({ ceiling: null, projects: [{ project: { id: other.id }, halt: 'ceiling_spent' }] });
  expect(JSON.stringify([budgets, rest])).not.toMatch(new RegExp(`\\$|88000000|77770000|${project.id}`));
});
