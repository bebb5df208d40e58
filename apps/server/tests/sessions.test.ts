import { prune } from '@steward/control';
import { hours } from '@steward/core';
import { expect, test } from 'vitest';
import {
  checkoutOf,
  escalate,
  incidentOf,
  incidentOfRun,
  incidentOfSlot,
  resolve,
  revise,
  roundOf,
  runOf,
  slotOf,
} from './runner.fixture.ts';
import { shareSteward } from './steward.fixture.ts';

const steward = shareSteward();
const here = () => ({ project: steward.project.id });
const sessions = () => steward.owner.sessions.list(here());
const fleet = async () => (await sessions()).map(({ type, name, chip }) => `${type} ${name}: ${chip.text}`);
const lines = (section) => section.map(({ title, text }) => `${title}: ${text}`);
const endedRun = (kind, exitCode, endedAt = Date.now()) => runOf(steward.project, kind, { exitCode, endedAt });

test('Fleet lists rounds, slots and the last day’s runs, with the stuck ones first', async () => {
  const { runner, project } = steward;
  const stuck = await runner.slot(slotOf(project, 'api', { state: 'permission_prompt' }));
  await runner.incident('escalated', escalate(incidentOfSlot(stuck), 'permission_prompt', 'permission_prompt'));
  const task = await steward.startCard(project);
  await steward.queueCard(project, 'Not begun');
  const idle = await runner.slot(slotOf(project, 'docs'));
  await runner.slot(slotOf(project, 'gone', { state: 'session_ended', endedAt: Date.now() }));
  const run = await runner.run(endedRun('planner', 2));
  await runner.run(endedRun('old', 0, Date.now() - hours(25)));
  const used = (subjectId, round, output) => ({
    ...{ projectId: project.id, subjectId, round, model: 'sonnet', minute: 0 },
    tokens: { input: 1, output, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0 },
  });
  const usage = [used(task.id, 1, 10), used(task.id, 2, 500), used(idle.id, 0, 20), used(run.id, 0, 30)];
  await runner.report({ type: 'usage', usage });

  expect(await fleet()).toEqual([
    'slot api:0.0: Stuck: permission prompt · needs you',
    'slot docs:0.0: Idle',
    'round Fix login: Working',
    'run planner: Exited with 2',
  ]);
  expect((await sessions()).map(({ totalTokens }) => totalTokens)).toEqual([0, 21, 11, 31]);
});

test('a slot’s and a run’s incidents reach the lists, Activity, Overview and the digest', async () => {
  const { runner, owner, project } = steward;
  const slot = await runner.slot(slotOf(project, 'api'));
  const earlier = [{ kind: 'api_error', reason: 'server_error', since: Date.now() }];
  const evidence = { rule: 'quiet', why: 'Nothing changed.' };
  await runner.incident('escalated', escalate(incidentOfSlot(slot, { earlier, evidence }), 'silent', 'no_activity'));
  const run = await runner.run(endedRun('design', 1));
  const died = await runner.incident('escalated', escalate(incidentOfRun(run), 'session_ended', 'died'));
  for (const kind of ['planner', 'planner', 'assess']) await runner.run(endedRun(kind, 0));

  expect((await owner.projects.get(here())).needsYou).toBe(2);
  const overview = (await owner.overview()).sessions.filter((each) => each.project.id === project.id);
  expect(overview.map(({ name }) => name)).toEqual(['api:0.0', 'design']);
  await runner.incident('resolved', resolve(died));
  expect(await owner.incidents.list(here())).toMatchObject([
    { taskId: null, slotId: slot.id, subject: 'api:0.0', ...evidence },
  ]);
  expect((await owner.activity.list({ ...here(), search: 'api:0' })).entries).toMatchObject([
    { event: 'needs_you', task: null, session: { id: slot.id, name: 'api:0.0' } },
  ]);

  const digest = await owner.digests.get({ ...here(), preview: true });
  expect(lines(digest.done)).toEqual(['planner: 2 runs ended well', 'assess: 1 run ended well']);
  expect(lines(digest.stuck)).toEqual([
    'api:0.0: API error · the model’s API failed, then silent · nothing has happened for too long · needs you',
    'design: session ended · the session died · the work moved again',
  ]);
  expect(digest.waiting).toMatchObject([{ taskId: null, sessionId: slot.id }]);
});

test('what a snapshot lacks is over, and is pruned once nobody is needed for it', async () => {
  const { runner, owner, project, prisma, control } = steward;
  const [lost, dead] = [await runner.slot(slotOf(project, 'lost')), slotOf(project, 'dead', { endedAt: Date.now() })];
  await runner.incident('escalated', escalate(incidentOfSlot(lost), 'silent', 'no_activity'));
  await runner.run(runOf(project, 'planner'));
  await runner.snapshot({ slots: [dead], incidents: [escalate(incidentOfSlot(dead), 'session_ended', 'died')] });
  expect(await fleet()).toEqual(['slot dead:0.0: Stuck: session ended · needs you', 'run planner: Ended']);

  await prune(control, Date.now() + hours(31 * 24));
  const where = { projectId: project.id };
  expect([await prisma.slot.count({ where }), await prisma.run.count({ where })]).toEqual([1, 0]);
  expect((await owner.incidents.list({ ...here(), all: true })).at(-1)).toMatchObject({
    subject: 'lost:0.0',
    resolution: 'the session is over',
  });
});

test('a runner reports no session of another project or another runner, and its accounts stay with its own', async () => {
  const { runner, project } = steward;
  const elsewhere = await steward.addProject();
  const other = await steward.addRunner('build-3', elsewhere);
  const mine = await runner.slot(slotOf(project, 'mine'));
  await other.slot(slotOf(project, 'intruder'));
  await other.slot({ ...mine, projectId: elsewhere.id });
  await other.snapshot({
    runs: [runOf(project, 'intruder')],
    accounts: [{ agent: 'codex', allowance: null, hold: null }],
  });
  expect(await fleet()).toEqual(['slot mine:0.0: Idle']);

  const hostsOf = async (api) => (await api.sessions.accounts()).map((account) => account.runner.name);
  expect(await hostsOf(steward.owner)).toEqual(['build-3']);
  expect(await hostsOf((await steward.addMember(project, 'viewer')).api)).toEqual([]);
});

test('a card whose account is held stays in Working and needs nobody', async () => {
  const { runner, owner, project } = steward;
  const report = (account) =>
    runner.report({ type: 'account', account: { agent: 'claude', allowance: null, hold: null, ...account } });
  const task = await steward.queueCard(project);
  const [now, later] = [Date.now(), Date.now() + hours(1)];
  await report({ agent: 'codex', hold: { kind: 'logged_out', since: now, until: null } });
  expect((await owner.tasks.get(task)).chip.text).toBe('Queued');
  await report({ hold: { kind: 'limited', since: now, until: later } });
  expect(await owner.tasks.get(task)).toMatchObject({
    ...{ column: 'working', need: null },
    chip: { text: 'Queued · Claude Code is at its usage limit' },
  });

  const [fiveHour, weekly] = [
    { usedPercent: 100, resetsAt: now - 1 },
    { usedPercent: 75, resetsAt: later },
  ];
  await report({ allowance: { fiveHour, weekly, reportedAt: now } });
  await owner.projects.set({ ...here(), reservePercent: 30 });
  expect((await owner.tasks.get(task)).chip.text).toBe('Queued · Claude Code is down to your reserve');
  expect((await owner.sessions.accounts())[0]).toMatchObject({
    fiveHour: null,
    weekly: { usedPercent: 75 },
    hold: { kind: 'reserve' },
  });
  expect(await steward.activityOf(project, { event: 'settings' })).toEqual(['settings: Settings changed: reserve 30%']);
});

test('another agent’s hindrance shows only while one of its cards is queued', async () => {
  const { runner, owner, project } = steward;
  const missing = { agent: 'codex', kind: 'agent_missing', since: Date.now() };
  await runner.report({ type: 'checkout', checkout: checkoutOf(project.id, '/app', [missing]) });
  const shown = async () => (await owner.projects.get(here())).checkouts[0].hindrance?.kind;
  await steward.queueCard(project);
  expect([await shown(), await steward.notificationsOf(project)]).toEqual([undefined, []]);

  const card = await owner.tasks.create({ ...here(), title: 'B', agent: 'codex' });
  await expect.poll(shown).toBe('agent_missing');
  expect((await owner.tasks.get(card)).chip.text).toBe('Queued · waits for Codex to be installed');
  expect(await steward.notificationsOf(project)).toEqual([expect.stringMatching(/Codex is not on the runner’s PATH/)]);
});

test('a new project takes the agent that its runner proposes', async () => {
  const { runner, owner } = steward;
  const [{ path }] = await owner.projects.suggest();
  runner.agent = 'codex';
  const { settings } = await owner.projects.add({ path, name: 'named' });
  runner.agent = 'claude';
  expect([path, settings.agent]).toEqual(['/code/shop', 'codex']);
});

test('a card’s incident offers the switch that would continue it, while that is off', async () => {
  const { runner, owner, project } = steward;
  const stick = async (incident, kind, reason) => runner.incident('escalated', escalate(incident, kind, reason));
  const resetsAt = Date.now() + hours(1);
  const slot = await runner.slot(slotOf(project, 'api'));
  await stick(incidentOf(await steward.startCard(project, 'timed'), { resetsAt }), 'quota', 'usage_limit');
  await stick(incidentOf(await steward.startCard(project, 'untimed')), 'quota', 'usage_limit');
  await stick(incidentOf(await steward.startCard(project, 'outage')), 'api_error', 'limit_reached');
  await stick(incidentOfSlot(slot, { resetsAt }), 'quota', 'usage_limit');
  const offers = async () =>
    (await owner.incidents.list(here())).filter(({ offer }) => offer).map(({ subject, offer }) => [subject, offer]);
  expect(Object.fromEntries(await offers())).toEqual({ timed: 'continueAtReset', outage: 'continueAfterOutage' });
  await owner.projects.set({ ...here(), continueAtReset: true, continueAfterOutage: true });
  expect(await offers()).toEqual([]);
});

test('shadow mode says what it would have done, and counts it by switch for 30 days', async () => {
  const { runner, owner, project } = steward;
  const would = (action, more) => ({ action, occasion: null, at: Date.now(), result: 'shadowed', attempt: 1, ...more });
  const actions = [
    would('resume', { at: Date.now() - hours(31 * 24) }),
    would('dismiss', { result: 'succeeded' }),
    would('hold_push'),
    ...['reset', 'outage_probe', 'outage_over'].map((occasion) => would('nudge', { occasion })),
    would('nudge'),
  ];
  await runner.incident('acted', incidentOf(await steward.startCard(project), { actions }));
  expect(await steward.activityOf(project, { type: 'steward' })).toEqual([
    'action_taken: Stuck: API error · would have nudged',
  ]);
  expect(await owner.projects.shadowTally(here())).toEqual({
    ...{ nudge: 1, dismiss: 0, resume: 0, holdPushes: 1 },
    ...{ continueAtReset: 1, continueAfterOutage: 2 },
  });
});

test('a question in prose is told like any other', async () => {
  const { runner, owner, project } = steward;
  const question = { text: 'It asks.', askedAt: Date.now(), answer: null, inProse: true, excerpt: 'Shall I?' };
  const rounds = [roundOf({ phase: 'asking', questions: [question] })];
  const task = await runner.task(revise(await steward.startCard(project), 'asked', { rounds }));
  expect(await steward.notificationsOf(project)).toEqual(['Fix login · question on build-2 · It asks.']);
  expect((await owner.tasks.get(task)).rounds[0].questions[0].excerpt).toBe('Shall I?');
});

test('an adopted card shows its session’s state, and a stuck one that a Continue is on its way', async () => {
  const { runner, owner, project } = steward;
  const slot = await runner.slot(slotOf(project, 'mine'));
  const [{ task: card }] = await owner.sessions.adopt({ ids: [slot.id] });
  const chip = async () => (await owner.tasks.get(card)).chip.text;
  expect(await chip()).toBe('Idle');
  await runner.slot({ ...slot, state: 'working' });
  expect(await chip()).toBe('Working');

  const task = runner.tasks.get(card.id);
  await runner.incident('escalated', escalate(incidentOf(task), 'quota', 'usage_limit'));
  await runner.task(revise(task, 'continued', { rounds: [{ ...task.rounds[0], owed: 'continue' }] }));
  expect(await chip()).toBe('Stuck: quota · continues at its next safe moment');
});
