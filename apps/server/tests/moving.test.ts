import { DEFAULT_SETTINGS } from '@steward/core';
import { expect, test } from 'vitest';
import { askingRound, checkoutOf, endedRound, escalate, handled, incidentOf, revise, until } from './runner.fixture.ts';
import { refusalOf, shareSteward } from './steward.fixture.ts';

const steward = shareSteward();

function reportRemote(runner, trouble = null) {
  const taskRemote = { address: 'git@example.com:acme/tasks.git', trouble };
  return runner.report({ type: 'checkout', checkout: { ...checkoutOf(steward.project.id, '/code/app'), taskRemote } });
}

/** It takes the task as the task remote has it. */
async function addTaker(name, saved) {
  const taker = await steward.addRunner(name, steward.project);
  taker.obey = (command) => {
    const { id: commandId, by, order } = command;
    if (order.verb !== 'move') return [handled(command)];
    const moves = [{ from: order.from, to: order.to, by, commandId, at: Date.now() }];
    const next = { cause: 'move', by, at: Date.now(), feedback: null };
    const task = revise(saved, 'moved', { moves, next, rounds: [endedRound('stopped')] });
    return [{ type: 'task', task }, handled(command)];
  };
  return taker;
}

test('a card moves from a runner that is gone, with what people said to it meanwhile, and stays moved', async () => {
  const { owner, runner, project } = steward;
  const task = await runner.task(
    revise(await steward.startCard(project), 'asked', { rounds: [askingRound('Which?')] }),
  );
  const { id } = task;
  await runner.incident('escalated', escalate(incidentOf(task), 'silent', 'no_activity'));
  const taker = await addTaker('build-3', task);
  const move = (to) => owner.moves.make({ id, to });
  expect(await refusalOf(move('build-3'))).toContain('409 build-2 has no taskRemote');
  await reportRemote(runner);
  expect(await refusalOf(move('build-3'))).toContain('409 build-3 has no taskRemote');
  await reportRemote(taker);
  expect(await refusalOf(move('build-2'))).toBe('409 This card is on build-2 already.');
  expect(await refusalOf(move('nobody'))).toMatch(/^400 No runner called nobody .* Choose one of: build-3\.$/);

  runner.socket.close();
  await until(() => !steward.control.links.has('local'));
  await owner.tasks.answer({ id, text: 'The left one' });
  await owner.tasks.stop({ id });
  expect(await move('build-3')).toMatchObject({ runner: { name: 'build-3' }, status: 'queued', moving: { to: null } });
  await expect
    .poll(() => taker.commandsFor(task).map(({ order }) => order))
    .toEqual([
      { verb: 'move', from: 'build-2', to: 'build-3' },
      { verb: 'note', text: 'The left one' },
      { verb: 'stop' },
    ]);
  expect((await owner.tasks.get({ id })).incidents).toMatchObject([{ status: 'resolved' }]);
  expect(await steward.activityOf(project)).toContain('moved: Moved from build-2 to build-3');

  await runner.connect();
  await runner.task({ ...revise(task, 'finished', { rounds: [endedRound('finished')] }), revision: 99 });
  expect(runner.commandsFor(task)).toEqual([]);
  expect(await owner.tasks.get({ id })).toMatchObject({ runner: { name: 'build-3' }, status: 'queued' });
});

test('a runner that is there saves the task first, and a refused move leaves the card where it was', async () => {
  const { owner, runner, project } = steward;
  const task = await steward.startCard(project);
  const taker = await addTaker('build-4', task);
  await Promise.all([reportRemote(runner), reportRemote(taker)]);
  const events = [];
  runner.answers.save_task = ({ taskId }) => events.push(`saved ${taskId}`) && {};
  taker.obey = (command) => events.push('refused') && [handled(command, 'It is not on the task remote.')];
  expect(await refusalOf(owner.moves.make({ id: task.id, to: 'build-4' }))).toBe('409 It is not on the task remote.');
  expect(events).toEqual([`saved ${task.id}`, 'refused']);
  expect(await owner.tasks.get({ id: task.id })).toMatchObject({ runner: { name: 'build-2' }, status: 'running' });
});

test('a task remote that fails shows at once, and is told once when finished work waits for it', async () => {
  const { owner, runner, project } = steward;
  const { id } = await steward.startCard(project);
  const trouble = { problem: 'Connection refused', since: Date.now(), holdsUp: [] };
  await reportRemote(runner, trouble);
  expect((await owner.tasks.get({ id })).moving.taskRemote.problem).toBe('Connection refused');
  expect(await steward.notificationsOf(project)).toEqual([]);
  await reportRemote(runner, { ...trouble, holdsUp: [id] });
  expect((await owner.tasks.get({ id })).chip.text).toBe('Waits for the task remote');
  await reportRemote(runner);
  expect(await steward.notificationsOf(project)).toEqual([
    '(settled) Finished work on build-2 waits for its task remote · Connection refused',
  ]);
});

test('projects and cards that the database lacks are rebuilt quietly, and a project that exists cannot be claimed', async () => {
  const { owner, project } = steward;
  const template = await steward.startCard(project);
  const stranger = await steward.addRunner('build-5');
  const asking = { ...template, id: 'lost7', projectId: 'lost', number: 7, rounds: [askingRound('Which?')] };
  const settings = { ...DEFAULT_SETTINGS, paused: true, budgetUsd: 5 };
  await stranger.snapshot({
    projects: [
      { projectId: 'lost', path: '/code/x', baseBranch: 'main', name: project.name, settings },
      { projectId: 'unheard', path: '/code/my site/', baseBranch: 'main' },
      { projectId: project.id, path: '/code/theirs', baseBranch: 'main', settings },
    ],
    tasks: [asking, { ...template, id: 'planted', number: 9 }],
    incidents: [escalate(incidentOf(asking), 'silent', 'no_activity')],
  });

  const lost = await owner.projects.get({ project: 'lost' });
  expect(lost).toMatchObject({ name: `${project.name}-2`, role: 'administrator', settings, needsYou: 1 });
  expect(await owner.projects.get({ project: 'unheard' })).toMatchObject({
    name: 'my-site',
    settings: DEFAULT_SETTINGS,
  });
  expect(await owner.tasks.get({ id: 'lost7' })).toMatchObject({
    number: 7,
    status: 'waiting',
    runner: { name: 'build-5' },
  });
  expect((await owner.tasks.create({ project: 'lost', title: 'Next', draft: true })).number).toBe(8);
  expect(await steward.notificationsOf(lost)).toEqual([]);

  expect(await owner.projects.get({ project: project.id })).toMatchObject({
    settings: project.settings,
    checkouts: { length: 1 },
  });
  expect(await refusalOf(owner.tasks.get({ id: 'planted' }))).toContain('404');
});
