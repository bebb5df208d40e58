import { once } from 'node:events';
import { sweepBills } from '@steward/control';
import { hours, minutes, nextBillCheck, startOfUtcDay } from '@steward/core';
import { startFakeBilling } from '@steward/testkit';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { describeBills } from '../../cli/commands/describe-bills.ts';
import { until } from './runner.fixture.ts';
import { refusalOf, shareSteward } from './steward.fixture.ts';

const steward = shareSteward();
const DAY = hours(24);
const TODAY = startOfUtcDay(Date.now());
const day = (offset) => new Date(TODAY + offset * DAY).toISOString().slice(0, 10);
let billing;

beforeEach(async () => {
  billing = await startFakeBilling();
  steward.control.billingApis = { anthropic: billing.url, openai: billing.url };
});
afterEach(async () => {
  await billing.close();
  await steward.prisma.billingKey.deleteMany();
  await steward.prisma.usage.deleteMany();
});

/** A million input tokens cost $1 of the usual model, and $5 of gpt-5.5. */
function use(millions, minute, changes = {}) {
  const tokens = { input: millions * 1e6, output: 0, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0 };
  const usual = { projectId: steward.project.id, subjectId: 'slot', round: 0, model: 'claude-haiku-4-5' };
  return steward.runner.report({ type: 'usage', usage: [{ ...usual, minute, tokens, ...changes }] });
}

const giveKey = (vendor, more = {}) => steward.owner.bills.setKey({ vendor, key: billing[vendor].key, ...more });
const bills = () => steward.owner.bills.get({ from: day(-60), to: day(60) });
const rowsOf = ({ days }) =>
  days.map((row) => [row.day, row.estimate.costMicroUsd, row.billed?.microUsd ?? null, row.differenceMicroUsd]);
const sweep = (now) => sweepBills(steward.control, now);

test('each vendor’s bill stands beside the estimate of its own models, by UTC day, less subscriptions', async () => {
  await use(2, TODAY - DAY - minutes(1));
  await use(3, TODAY - DAY);
  await use(50, TODAY - DAY + minutes(1), { subscription: true });
  await use(50, TODAY - DAY, { model: 'glm-5' });
  await use(1, TODAY - DAY, { model: 'gpt-5.5' });
  await use(1, TODAY - 3 * DAY, { model: 'gpt-99' });
  await use(7, TODAY - 40 * DAY);
  billing.charge('anthropic', day(-2), 1.5);
  billing.charge('anthropic', day(-1), 3, 'wrkspc_agents');
  billing.charge('anthropic', day(-1), 1.234567);
  billing.charge('openai', day(-1), 5);
  billing.charge('openai', day(-3), 0.25);
  billing.pageDays = 7;
  await giveKey('anthropic');
  await giveKey('openai', { key: ` ${billing.openai.key}\n` });

  const [anthropic, openai] = await bills();
  expect(rowsOf(anthropic)).toEqual([
    [day(-1), 3e6, 4_234_567, 1_234_567],
    [day(-2), 2e6, 1.5e6, -0.5e6],
    [day(-40), 7e6, null, null],
  ]);
  expect(anthropic.days[0]).toMatchObject({ estimate: { label: 'estimate' }, billed: { label: 'true_bill' } });
  expect(rowsOf(openai)).toEqual([
    [day(-1), 5e6, 5e6, 0],
    [day(-3), null, 250_000, null],
  ]);
  const text = describeBills([anthropic, openai]).replace(/ {2,}/g, ' ');
  for (const line of [
    `${day(-40)} $7.00 unknown unknown\n${day(-2)} $2.00 $1.50 −$0.50\n${day(-1)} $3.00 $4.23 +$1.23`,
    'Billed $0.73 (15%) more than estimated over 2 days.',
    `${day(-3)} unpriced $0.25 unknown`,
    'Billed as estimated over 1 day.',
  ]) {
    expect(text).toContain(line);
  }
});

test('a key is kept only once it has read a bill, can be narrowed, and is in no row, answer or log', async () => {
  billing.charge('anthropic', day(-1), 1);
  billing.charge('anthropic', day(-1), 2, 'wrkspc_agents');
  billing.charge('openai', day(-1), 4, 'proj_agents');
  billing.charge('openai', day(-1), 8, 'proj_other');
  const billed = async (...args) => (await giveKey(...args)).at(-1).total.billedMicroUsd;
  expect(await billed('anthropic', { scope: 'default' })).toBe(1e6);
  expect(await billed('anthropic', { scope: 'wrkspc_agents' })).toBe(2e6);
  expect(await billed('openai', { scope: 'proj_agents' })).toBe(4e6);

  const before = await bills();
  const asked = billing.requests.length;
  const refusals = [await refusalOf(giveKey('openai', { key: billing.anthropic.key }))];
  expect(billing.requests).toHaveLength(asked);
  for (const wrong of [{ key: 'sk-admin-made-up-and-revoked' }, { key: 'made-up\nkey' }, { scope: 'proj_typo' }]) {
    refusals.push(await refusalOf(giveKey('openai', wrong)));
  }
  expect(refusals).toEqual([
    expect.stringMatching(/^400 That is a key of Anthropic’s/),
    expect.stringMatching(/^400 OpenAI does not accept this key/),
    expect.stringMatching(/^400 key is not an admin key/),
    expect.stringMatching(/^400 OpenAI has no project proj_typo/),
  ]);
  expect(await bills()).toEqual(before);
  const kept = await steward.prisma.billingKey.findMany();
  expect(JSON.stringify([refusals, before, kept, steward.logged])).not.toContain('made-up');

  expect(await steward.owner.bills.removeKey({ vendor: 'anthropic' })).toMatchObject([{ vendor: 'openai' }]);
  expect(await steward.prisma.billedDay.count({ where: { vendor: 'anthropic' } })).toBe(0);
});

test('two workers read a bill once a day, take in what settled late, and catch up after an absence', async () => {
  billing.charge('anthropic', day(-5), 1);
  const [{ checkedAt }] = await giveKey('anthropic');
  const due = nextBillCheck(Date.parse(checkedAt));
  billing.charge('anthropic', day(-5), 0.5);
  billing.requests.length = 0;
  await sweep(due - 1);
  expect(billing.requests).toEqual([]);
  await Promise.all([sweep(due), sweep(due)]);
  await sweep(due + DAY - 1);
  expect(billing.requests.filter((request) => !request.includes('page='))).toHaveLength(1);
  expect(rowsOf((await bills())[0])).toEqual([[day(-5), 0, 1.5e6, 1.5e6]]);

  // The last day is compared only as far as its bill was read.
  billing.charge('anthropic', day(3), 2);
  billing.charge('anthropic', day(50), 1);
  await use(1, TODAY + 50 * DAY + hours(1));
  await use(9, TODAY + 50 * DAY + hours(4));
  await sweep(TODAY + 50 * DAY + hours(3));
  const [late] = await bills();
  expect(rowsOf(late).slice(0, 2)).toEqual([
    [day(50), 1e6, 1e6, 0],
    [day(3), 0, 2e6, 2e6],
  ]);
  expect(late.days.map(({ partial }) => partial)).toEqual([true, false, false]);
});

test('a check that fails says why, stores no half of a bill, and is tried again in an hour', async () => {
  billing.charge('openai', day(-20), 1);
  await giveKey('openai');
  billing.charge('openai', day(-20), 1);
  billing.pageDays = 20;
  const inEuros = { start_time: TODAY / 1000, results: [{ amount: { value: 1, currency: 'eur' } }] };
  for (const [answer, problem] of [
    [{ status: 429 }, 'answered with status 429'],
    [{ status: 302, headers: { location: `${billing.url}/elsewhere` } }, 'answered with status 302'],
    [{ status: 200, body: { data: [inEuros], has_more: false } }, 'not in US dollars'],
    [{ status: 200, body: { data: [], has_more: true } }, 'cannot read'],
    [{ status: 401 }, 'does not accept this key'],
  ]) {
    billing.answerNext(null, answer);
    expect(await steward.owner.bills.check({})).toMatchObject([
      { problem: expect.stringContaining(problem), total: { billedMicroUsd: 1e6 } },
    ]);
  }
  await sweep(Date.now() + minutes(59));
  expect(describeBills(await bills())).toContain('Out of date: OpenAI does not accept this key');
  await sweep(Date.now() + minutes(61));
  expect(await bills()).toMatchObject([{ problem: null, total: { billedMicroUsd: 2e6 } }]);

  await steward.prisma.billingKey.updateMany({ data: { dueAt: new Date(Date.now() - hours(2)), sealedKey: 'v1.x' } });
  expect((await bills())[0].problem).toContain('no worker');
  await sweep(Date.now());
  expect((await bills())[0].problem).toContain('Give it again');
});

test('a slow check writes nothing over a later one, or over another key’s bill', async () => {
  billing.charge('openai', day(-1), 1, 'proj_other');
  await giveKey('openai');
  async function overtake(action) {
    const gate = new EventTarget();
    billing.answerNext(once(gate, 'open'));
    const asked = billing.requests.length;
    const slow = steward.owner.bills.check({});
    await until(() => billing.requests.length > asked);
    billing.charge('openai', day(-1), 4, 'proj_agents');
    await action();
    gate.dispatchEvent(new Event('open'));
    return (await slow)[0].total.billedMicroUsd;
  }
  expect(await overtake(() => steward.owner.bills.check({}))).toBe(5e6);
  expect(await overtake(() => giveKey('openai', { scope: 'proj_agents' }))).toBe(8e6);
});
