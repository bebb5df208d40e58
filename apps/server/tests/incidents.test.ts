import { expect, test } from 'vitest';
import { askingRound, checkoutOf, endedRound, escalate, incidentOf, resolve, revise } from './runner.fixture.ts';
import { shareSteward } from './steward.fixture.ts';

const steward = shareSteward();
const told = (api) => steward.notificationsOf(steward.project, api);
const stewardActivity = () => steward.activityOf(steward.project, { type: 'steward' });
const needsYou = async () => (await steward.owner.projects.get({ project: steward.project.id })).needsYou;
const nudge = (result) => ({ action: 'nudge', occasion: null, at: Date.now(), result, attempt: 1 });
const PROMPT = 'Fix login · permission prompt on build-2 · approve or deny it in the terminal';

test('an error that a nudge clears is in Activity, and tells nobody', async () => {
  const { runner, owner, project } = steward;
  const task = await steward.startCard(project);
  const opened = await runner.incident('opened', incidentOf(task));
  await runner.incident('acted', { ...opened, actions: [nudge('attempted')] });
  const nudged = await runner.incident('updated', { ...opened, actions: [nudge('succeeded')] });
  expect(await owner.tasks.get(task)).toMatchObject({
    column: 'working',
    chip: { text: 'Stuck: API error · nudged 1/2' },
  });
  await runner.incident('resolved', resolve(nudged));

  expect(await stewardActivity()).toEqual([
    'opened: Stuck: API error · the model’s API failed',
    'action_taken: Stuck: API error · nudged 1/2',
    'resolved: Resolved: API error · the work moved again',
  ]);
  expect(await told()).toEqual([]);
  expect(await owner.incidents.list({ project: project.id })).toEqual([]);
  expect(await owner.incidents.list({ project: project.id, all: true })).toMatchObject([
    { taskId: task.id, status: 'resolved', actions: [{ action: 'nudge', result: 'succeeded' }] },
  ]);
});

test('an escalation tells every member once, and again for another reason', async () => {
  const { runner, owner, project } = steward;
  const viewer = await steward.addMember(project, 'viewer');
  const task = await steward.startCard(project);
  const prompt = await runner.incident(
    'escalated',
    escalate(incidentOf(task), 'permission_prompt', 'permission_prompt'),
  );
  await runner.incident('updated', prompt);
  await runner.incident('escalated', prompt);
  expect([await told(), await told(viewer.api), await needsYou()]).toEqual([[PROMPT], [PROMPT], 1]);
  expect((await viewer.api.overview()).needsYou).toMatchObject([
    { id: task.id, need: { text: expect.stringMatching(/^permission prompt/) } },
  ]);
  expect((await owner.tasks.get(task)).verbs).toContain('retry');

  const quota = await runner.incident('escalated', escalate(prompt, 'quota', 'usage_limit'));
  await runner.incident('resolved', resolve(quota));
  expect(await told()).toEqual([
    `(settled) ${PROMPT}`,
    '(settled) Fix login · quota on build-2 · the usage limit is reached',
  ]);
  expect(await needsYou()).toBe(0);
});

test('each person has their own unread state, and pages', async () => {
  const { api } = await steward.addMember(steward.project, 'viewer');
  const task = await steward.startCard(steward.project);
  const first = await steward.runner.task(revise(task, 'asked', { rounds: [askingRound('Tabs\nor spaces?')] }));
  const noted = await steward.runner.task(revise(first, 'noted'));
  await steward.runner.task(revise(noted, 'asked', { rounds: [askingRound('Tabs\nor spaces?', 'Port?')] }));
  expect(await told()).toEqual([
    '(settled) Fix login · question on build-2 · Tabs or spaces?',
    'Fix login · question on build-2 · Port?',
  ]);

  const page = await api.notifications.list({ limit: 1 });
  await steward.owner.notifications.mark({});
  await api.notifications.mark({ ids: [page.entries[0].id, 'unknown'] });
  expect(await api.notifications.list({ before: page.next })).toMatchObject({ entries: [{ read: false }], next: null });
  expect(await api.notifications.list({ unread: true })).toMatchObject({ entries: [{ settled: true }], unread: 1 });
  await api.notifications.mark({ read: false });
  expect((await api.notifications.list({})).unread).toBe(2);
});

test('a failed round tells once, and a dead session is left to its incident', async () => {
  const { runner, project } = steward;
  const fail = async (title, cause) => {
    const rounds = [endedRound('failed', { cause, detail: 'npm ci exited with 1', output: null })];
    return runner.task(revise(await steward.startCard(project, title), 'failed', { rounds }));
  };
  const failed = await fail('A', 'setup_failed');
  const died = await fail('B', 'session_died');
  await runner.incident('escalated', escalate(incidentOf(died), 'session_ended', 'limit_reached'));
  expect((await steward.owner.tasks.get(died)).chip.text).toBe('Stuck: session ended · needs you');
  await runner.task(
    revise(failed, 'retried', { next: { cause: 'retry', by: 'Owner', at: Date.now(), feedback: null } }),
  );
  expect(await told()).toEqual([
    '(settled) A · set-up failed on build-2 · npm ci exited with 1',
    'B · session ended on build-2 · it died again after 2 resumes',
  ]);
});

test('an incident can outlast its round, on a card in Review', async () => {
  const { runner, owner } = steward;
  const task = await steward.startCard(steward.project);
  await runner.incident('escalated', escalate(incidentOf(task), 'trailer', 'action_off'));
  await runner.task(revise(task, 'finished', { rounds: [endedRound('finished')] }));
  expect(await owner.tasks.get(task)).toMatchObject({ column: 'review', chip: { tone: 'needs_you' } });
  expect(await told()).toEqual([
    'Fix login · Claude trailer on build-2 · holding is switched off, so the push went out',
  ]);
});

test('a hindrance is one instruction, given when a card is queued behind it', async () => {
  const { runner, owner, project } = steward;
  const hinder = (...hindrances) =>
    runner.report({ type: 'checkout', checkout: checkoutOf(project.id, '/app', hindrances) });
  await hinder({ agent: 'claude', kind: 'untrusted', since: Date.now() });
  expect([await told(), await needsYou()]).toEqual([[], 0]);

  const task = await steward.queueCard(project, 'A');
  await steward.queueCard(project, 'B');
  expect([await told(), await needsYou()]).toEqual([
    [expect.stringMatching(/^Cards cannot start on build-2 · .*trust/)],
    1,
  ]);
  expect((await owner.tasks.get(task)).chip.text).toBe('Queued · waits for you to trust the repository');

  await hinder();
  expect([await told(), await needsYou()]).toEqual([[expect.stringMatching(/^\(settled\)/)], 0]);
  expect((await owner.tasks.get(task)).chip.text).toBe('Queued');
});

test('a snapshot tells what still waits and was never told, and repeats nothing', async () => {
  const { runner, project } = steward;
  const [known, unheard, brief] = [
    await steward.startCard(project),
    await steward.startCard(project, 'B'),
    await steward.startCard(project, 'C'),
  ];
  const prompt = escalate(incidentOf(known), 'permission_prompt', 'permission_prompt');
  await runner.incident('escalated', prompt);
  const state = {
    tasks: [known, unheard, revise(brief, 'asked', { rounds: [askingRound('Port?')] })],
    incidents: [
      prompt,
      escalate(incidentOf(unheard, { actions: [nudge('succeeded')] }), 'api_error', 'limit_reached'),
      resolve(escalate(incidentOf(brief), 'silent', 'no_activity')),
    ],
  };
  await runner.snapshot(state);
  await runner.snapshot(state);
  expect(await told()).toEqual([
    PROMPT,
    'C · question on build-2 · Port?',
    'B · API error on build-2 · it came back after 2 nudges',
  ]);
  expect(await stewardActivity()).toHaveLength(1 + 3 + 3);

  await runner.snapshot({ ...state, incidents: [] });
  expect(await steward.owner.incidents.list({ project: project.id })).toEqual([]);
  expect((await told())[0]).toBe(`(settled) ${PROMPT}`);
});

test('Activity pages and searches', async () => {
  const { owner, project } = steward;
  for (const title of ['100% done', '100 left', 'Third'])
    await owner.tasks.create({ project: project.id, title, draft: true });
  const list = (filters) => owner.activity.list({ project: project.id, ...filters });
  const titlesOf = ({ entries }) => entries.map(({ task }) => task?.title);
  const first = await list({ limit: 2 });
  await owner.tasks.create({ project: project.id, title: 'Newer', draft: true });
  const second = await list({ limit: 2, before: first.next });
  expect([titlesOf(first), titlesOf(second), second.next]).toEqual([
    ['Third', '100 left'],
    ['100% done', undefined],
    null,
  ]);
  expect(titlesOf(await list({ search: '0% D' }))).toEqual(['100% done']);
  expect(titlesOf(await list({ search: '100%' }))).toEqual(['100% done']);
});
