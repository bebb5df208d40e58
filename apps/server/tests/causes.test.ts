/** One cause, one notification. */
import { hours, minutes } from '@steward/core';
import { beforeEach, expect, test } from 'vitest';
import { escalate, incidentOf, incidentOfRun, incidentOfSlot, resolve, runOf, slotOf } from './runner.fixture.ts';
import { shareSteward } from './steward.fixture.ts';

const steward = shareSteward();
beforeEach(() => steward.prisma.notification.deleteMany());

const inbox = async (api = steward.owner) => (await api.notifications.list({})).entries.reverse();
const told = async (api) => (await inbox(api)).map(({ text, settled }) => (settled ? `(settled) ${text}` : text));
const LIMIT = ['quota', 'usage_limit'];
const OUTAGE = ['api_error', 'server_error'];

async function stickSlot(trouble, { runner = steward.runner, project = steward.project, ...changes } = {}) {
  const slot = await runner.slot(slotOf(project, 'api'));
  return runner.incident('escalated', escalate(incidentOfSlot(slot, changes), ...trouble));
}

async function stickCard(trouble, changes) {
  const task = await steward.startCard(steward.project);
  return steward.runner.incident('escalated', escalate(incidentOf(task, changes), ...trouble));
}

async function letPass(ms) {
  for (const { id, joinedAt } of await steward.prisma.notification.findMany()) {
    await steward.prisma.notification.update({ where: { id }, data: { joinedAt: new Date(joinedAt - ms) } });
  }
}

test('a limit on two hosts and in two projects is one notification, of which each reader sees their part', async () => {
  const { owner, runner, project } = steward;
  const elsewhere = await steward.addProject();
  const far = { runner: await steward.addRunner('build-3', elsewhere), project: elsewhere };
  const [near, later] = [await steward.addMember(project, 'viewer'), await steward.addMember(elsewhere, 'operator')];
  const resetsAt = Date.now() + hours(2);
  const first = await stickCard(LIMIT, { resetsAt });
  expect(await inbox()).toMatchObject([
    { text: 'Fix login · quota on build-2 · the usage limit is reached', task: { id: first.taskId } },
  ]);
  expect(await inbox(later.api)).toEqual([]);

  await owner.notifications.mark({});
  await letPass(hours(1));
  const [second, third] = [await stickSlot(LIMIT), await stickSlot(LIMIT, far)];
  expect(await inbox()).toMatchObject([
    {
      ...{ text: 'Usage limit · 3 sessions on 2 hosts', resetsAt: new Date(resetsAt).toISOString() },
      ...{ incidentIds: [first.id, second.id, third.id], task: null, continuable: 1, read: true },
    },
  ]);
  expect(await inbox(near.api)).toMatchObject([{ text: 'Usage limit · 2 sessions on build-2', continuable: 0 }]);
  expect(await inbox(later.api)).toMatchObject([
    {
      ...{ text: 'api:0.0 · quota on build-3 · the usage limit is reached', project: { id: elsewhere.id } },
      ...{ incidentIds: [third.id], resetsAt: null, read: false },
    },
  ]);

  for (const incident of [first, second]) await runner.incident('resolved', resolve(incident));
  expect([await told(near.api), await told()]).toEqual([
    ['(settled) Usage limit · 2 sessions on build-2'],
    ['Usage limit · 3 sessions on 2 hosts'],
  ]);
  await far.runner.incident('resolved', resolve(third));
  await stickSlot(LIMIT);
  expect((await inbox()).map(({ settled, read }) => [settled, read])).toEqual([
    [true, true],
    [false, false],
  ]);
});

test('only the same cause of the same agent is shared', async () => {
  const { runner, project } = steward;
  for (const reason of ['limit_reached', 'action_off', 'action_failed', 'shadow'])
    await stickCard(['api_error', reason]);
  await stickSlot(['api_error', 'network_error']);
  await runner.incident('escalated', escalate(incidentOfRun(await runner.run(runOf(project, 'planner'))), ...OUTAGE));
  await stickSlot(OUTAGE, { agent: 'codex' });
  const pairs = [LIMIT, ['quota', 'credit_spent'], ['api_error', 'login_needed'], ['api_error', 'prompt_too_long']];
  for (const trouble of [...pairs, ...pairs]) await stickSlot(trouble);
  expect(await told()).toEqual([
    'API outage · 6 sessions on build-2',
    'api:0.0 · API error on build-2 · the model’s API failed',
    'Usage limit · 2 sessions on build-2',
    'Credit spent · 2 sessions on build-2',
    'Login expired · 2 sessions on build-2',
    ...Array(2).fill('api:0.0 · API error on build-2 · the conversation is too long for the model'),
  ]);
});

test('an outage takes more sessions until half an hour passes without one', async () => {
  for (const gap of [0, 29, 29, 31]) {
    await letPass(minutes(gap));
    await stickSlot(OUTAGE);
  }
  expect((await inbox()).map(({ incidentIds }) => incidentIds.length)).toEqual([3, 1]);
});

test('a new limit does not hide behind a slot that still shows one which has reset', async () => {
  await stickSlot(LIMIT, { resetsAt: Date.now() - hours(1) });
  await stickSlot(LIMIT, { resetsAt: Date.now() - hours(1) });
  await stickSlot(LIMIT, { resetsAt: Date.now() + hours(1) });
  expect((await inbox()).map(({ incidentIds }) => incidentIds.length)).toEqual([2, 1]);
});

test('an incident counts once in its cause, and other trouble in it is told by itself', async () => {
  const { runner } = steward;
  const incident = await stickCard(['api_error', 'limit_reached']);
  await runner.incident('escalated', incident);
  await runner.incident('escalated', escalate(incident, 'api_error', 'action_failed'));
  await runner.incident('escalated', escalate(incident, 'silent', 'idle'));
  expect(await told()).toEqual([
    '(settled) Fix login · API error on build-2 · the automatic fix did not take',
    'Fix login · silent on build-2 · the agent is idle, and has not finished',
  ]);
});

test('what was stuck at discovery is one summary for each project and runner, and its next trouble is news', async () => {
  const { runner, project } = steward;
  const found = { atDiscovery: true };
  const first = await stickSlot(LIMIT, found);
  await stickSlot(OUTAGE, found);
  await stickSlot(['question', 'question'], found);
  await stickSlot(LIMIT, { ...found, runner: await steward.addRunner('build-4', project) });
  await stickSlot(LIMIT, { ...found, project: await steward.addProject() });
  await runner.incident('escalated', escalate(first, 'session_ended', 'died'));
  expect(await told()).toEqual([
    '3 sessions were already stuck when Steward found them on build-2',
    '1 session was already stuck when Steward found it on build-4',
    '1 session was already stuck when Steward found it on build-2',
    'api:0.0 · session ended on build-2 · the session died',
  ]);
});

test('a snapshot tells nobody of an outage that has healed, and tells a new limit apart from one that is over', async () => {
  const { runner, project } = steward;
  await stickSlot(LIMIT);
  const slots = ['a', 'b', 'c'].map((name) => slotOf(project, name));
  const [a, b, c] = slots.map((slot) => incidentOfSlot(slot));
  const incidents = [resolve(escalate(a, ...OUTAGE)), resolve(escalate(b, ...OUTAGE)), escalate(c, ...LIMIT)];
  await runner.snapshot({ slots, incidents });
  await runner.snapshot({ slots, incidents });
  expect(await told()).toEqual([
    '(settled) api:0.0 · quota on build-2 · the usage limit is reached',
    'c:0.0 · quota on build-2 · the usage limit is reached',
  ]);
});
