import { once } from 'node:events';
import { DEFAULT_SETTINGS } from '@steward/core';
import { expect, test } from 'vitest';
import { until } from './runner.fixture.ts';
import { refusalOf, shareSteward } from './steward.fixture.ts';

const steward = shareSteward();
const add = (input) => steward.owner.projects.add(input);
const settingsAtRunner = ({ id }) =>
  steward.runner
    .all('settings')
    .at(-1)
    .projects.find(({ projectId }) => projectId === id)?.settings;

test('the owner adds a repository and administers it, with Steward on', async () => {
  const project = await add({ path: '/code/shop', shipContent: true });
  expect(project).toMatchObject({
    ...{ name: 'shop', role: 'administrator', needsYou: 0, settings: { ...DEFAULT_SETTINGS, shipContent: true } },
    checkouts: [{ path: '/code/shop', setup: ['npm ci'], runner: { name: 'build-2', connected: true } }],
  });
  expect(await steward.activityOf(project)).toEqual(['added: Project added from /code/shop']);
  await expect.poll(() => settingsAtRunner(project)).toEqual(project.settings);
});

test('a proposed name is made valid and unique', async () => {
  expect((await add({ path: '/a/.my app!' })).name).toBe('my-app');
  expect((await steward.owner.projects.inspect({ path: '/b/my app' })).name).toBe('my-app-2');
  expect((await add({ path: '/b/my app' })).name).toBe('my-app-2');
  expect((await add({ path: '/c/+++' })).name).toBe('project');
});

test('a name that is taken is refused before the runner is asked', async () => {
  const asked = steward.runner.all('request').length;
  expect(await refusalOf(add({ path: '/code/new', name: steward.project.name }))).toMatch(/^409 There is a project/);
  expect(steward.runner.all('request')).toHaveLength(asked);
});

test('a repository is added once, and the runner’s refusal is passed on', async () => {
  const { name, checkouts } = steward.project;
  expect(await refusalOf(add({ path: checkouts[0].path }))).toContain(`already added as ${name}.`);
  expect(await refusalOf(add({ path: 'here' }))).toBe('400 here is not a repository. Give its full path.');
});

test('a repository that only the runner remembers keeps its id, and gets its cards back', async () => {
  const { runner, project, owner } = steward;
  const task = await steward.startCard(project);
  await steward.prisma.project.delete({ where: { id: project.id } });

  const dropped = once(runner.socket, 'close');
  expect((await add({ path: project.checkouts[0].path })).id).toBe(project.id);
  await dropped;
  expect((await runner.connect()).applied).toBeNull();
  await runner.snapshot({ tasks: [task] });
  expect(await owner.tasks.get(task)).toMatchObject({ number: 1, status: 'running', brief: 'The form hangs.' });
  expect((await owner.tasks.create({ project: project.id, title: 'Next', draft: true })).number).toBe(2);
});

test('a change of settings reaches the runner and Activity, and no change reaches neither', async () => {
  const { owner, project } = steward;
  const change = { project: project.name, nudge: false, silenceMinutes: 3 };
  await owner.projects.set(change);
  await owner.projects.set(change);
  await until(() => settingsAtRunner(project)?.nudge === false);
  expect(settingsAtRunner(project)).toEqual({ ...DEFAULT_SETTINGS, nudge: false, silenceMinutes: 3 });
  expect(await steward.activityOf(project, { event: 'settings' })).toEqual([
    'settings: Settings changed: silence threshold 3 min, nudge off',
  ]);
});

test('without a runner, adding says so', async () => {
  await steward.disconnectRunner();
  expect(await refusalOf(add({ path: '/code/later' }))).toMatch(/^503 The runner is not connected/);
  expect((await steward.owner.projects.list())[0].checkouts[0].runner.connected).toBe(false);
});
