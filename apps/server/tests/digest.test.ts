import { sweepDigests } from '@steward/control';
import { hours, minutes } from '@steward/core';
import { startWorker } from '@steward/worker';
import { expect, test } from 'vitest';
import { askingRound, endedRound, escalate, incidentOf, resolve, revise } from './runner.fixture.ts';
import { refusalOf, shareSteward } from './steward.fixture.ts';

const steward = shareSteward();
const digest = (preview) => steward.owner.digests.get({ project: steward.project.id, preview });
const set = (settings) => steward.owner.projects.set({ project: steward.project.id, ...settings });
const sweep = (now) => sweepDigests(steward.control, now, 'UTC');
const lines = (section) => section.map(({ title, text }) => `${title}: ${text}`);

async function dueSoon() {
  const due = Math.floor(Date.now() / minutes(1)) * minutes(1) + minutes(5);
  await set({ digestTime: new Date(due).toISOString().slice(11, 16) });
  return due;
}

test('the digest lists the day, once, and the next begins where it ended', async () => {
  const { runner, project } = steward;
  const [merged, stuck, asking, review] = [
    await steward.startCard(project, 'Merged'),
    await steward.startCard(project, 'Stuck'),
    await steward.startCard(project, 'Asking'),
    await steward.startCard(project, 'Review'),
  ];
  const actions = [{ action: 'nudge', occasion: null, at: Date.now(), result: 'succeeded', attempt: 1 }];
  await runner.incident('resolved', resolve(incidentOf(merged, { actions })));
  await runner.incident('escalated', escalate(incidentOf(stuck), 'quota', 'usage_limit'));
  await runner.task(revise(asking, 'asked', { rounds: [askingRound('Port?')] }));
  const finish = (task) => runner.task(revise(task, 'finished', { rounds: [endedRound('finished')] }));
  await runner.task(
    revise(await finish(merged), 'merged', { closed: { as: 'merged', at: Date.now(), by: null, note: null } }),
  );
  await finish(review);
  const minute = Math.floor(merged.admittedAt / minutes(1)) * minutes(1);
  const used = (subjectId, output) => ({
    ...{ projectId: project.id, subjectId, round: 1, model: 'sonnet', minute },
    tokens: { input: 3_000_000_000, output, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0 },
  });
  await runner.report({ type: 'usage', usage: [used(merged.id, 1), used(merged.id, 2), used(stuck.id, 10)] });
  await runner.report({ type: 'usage', usage: [used(merged.id, 5)] });

  const due = await dueSoon();
  await sweep(due - 1);
  expect((await digest()).preview).toBe(true);
  await Promise.all([sweep(due), sweep(due), sweep(due + 1000)]);
  const first = await digest();
  expect(first).toMatchObject({ preview: false, to: new Date(due).toISOString() });
  expect(lines(first.done)).toEqual(['Merged: Merged into its base', expect.stringMatching(/^Review: Finished/)]);
  expect(lines(first.stuck)).toEqual([
    'Stuck: quota · the usage limit is reached · needs you',
    'Merged: API error · the model’s API failed · nudged 1/2 · the work moved again',
  ]);
  expect(lines(first.waiting)).toEqual([
    'Stuck: quota · the usage limit is reached',
    'Asking: Port?',
    'Review: ready for review, unverified',
  ]);
  expect(first.spend).toMatchObject({ totalTokens: 6_000_000_015, costMicroUsd: null, models: [{ model: 'sonnet' }] });

  await sweep(due + hours(27));
  const second = await digest();
  expect(second).toMatchObject({ from: first.to, done: [], spend: { totalTokens: 0, costMicroUsd: 0 } });
  expect(second.stuck.map(({ title }) => title)).toEqual(['Stuck']);
  expect(await steward.prisma.digest.count({ where: { projectId: project.id } })).toBe(2);
});

test('with Steward switched off there is none, and asking says why', async () => {
  await set({ enabled: false });
  await sweep(await dueSoon());
  expect(await refusalOf(digest())).toMatch(/^409 Steward is switched off in app\d+, so there is no digest/);
  expect((await steward.owner.overview()).digests.map(({ project }) => project.id)).not.toContain(steward.project.id);
  await set({ enabled: true });
  expect((await digest()).preview).toBe(true);
});

test('the worker writes a missed digest as it starts', async () => {
  const createdAt = new Date(Date.now() - hours(50));
  await steward.prisma.project.update({ where: { id: steward.project.id }, data: { createdAt } });
  await startWorker(steward).stop();
  expect(await digest()).toMatchObject({ preview: false, from: createdAt.toISOString() });
  expect((await digest(true)).from).toBe((await digest()).to);
});
