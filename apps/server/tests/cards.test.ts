import { hours } from '@steward/core';
import { expect, test, vi } from 'vitest';
import { admit, askingRound, endedRound, handled, revise, until } from './runner.fixture.ts';
import { listen, refusalOf, shareSteward } from './steward.fixture.ts';

const steward = shareSteward();
const draft = (title = 'Fix login') => steward.owner.tasks.create({ project: steward.project.id, title, draft: true });
const titles = async (filter) =>
  (await steward.owner.tasks.list({ project: steward.project.id, ...filter })).map(({ title }) => title);
const commandsFor = async (card, count) => {
  await until(() => steward.runner.commandsFor(card).length >= count);
  return steward.runner.commandsFor(card);
};

test('drafts are numbered, edited, ordered and deleted without the runner', async () => {
  const { tasks } = steward.owner;
  const [a, b, c] = [await draft('A'), await draft('B'), await draft('C')];
  expect(c).toMatchObject({ number: 3, status: 'draft', column: 'backlog', verbs: ['run', 'edit', 'delete'] });
  expect(c.id).toMatch(/^[a-z][a-z2-9]{7}$/);
  await tasks.edit({ id: a.id, title: 'A2' });
  await tasks.move({ id: c.id, beforeId: a.id });
  expect(await titles()).toEqual(['C', 'A2', 'B']);
  await tasks.move({ id: a.id, beforeId: null });
  await tasks.move({ id: b.id, beforeId: b.id });
  expect(await titles()).toEqual(['C', 'B', 'A2']);

  expect(await refusalOf(tasks.cancel(c))).toBe(
    '409 This card is a draft, so it cannot be cancelled. You can delete it on the board instead.',
  );
  await tasks.delete(c);
  expect((await draft()).number).toBe(4);
  expect(steward.runner.commandsFor(a)).toEqual([]);
});

test('Run reaches the runner, and its report reaches the board', async () => {
  const { owner, project } = steward;
  const stream = await listen(owner);
  const task = await steward.startCard(project);
  expect(await owner.tasks.get(task)).toMatchObject({
    ...{ status: 'running', column: 'working', chip: { text: 'Working' }, pending: null, branch: 'steward/1' },
    ...{ brief: 'The form hangs.', runner: { connected: true }, rounds: [{ number: 1, by: 'Owner' }] },
  });
  expect(await steward.activityOf(project, { type: 'card' })).toEqual([
    'created: Created',
    'admitted: Queued to run',
    'round_started: Round 1 started',
  ]);
  await expect.poll(() => stream.events).toContainEqual({ topic: 'tasks', projectId: project.id });
});

test('commands wait for a runner that is away, and arrive in order after its settings', async () => {
  const { owner, runner } = steward;
  const { id } = await draft();
  await steward.disconnectRunner();
  const [card] = await Promise.all([owner.tasks.run({ id }), owner.tasks.run({ id })]);
  expect(card).toMatchObject({
    status: 'queued',
    column: 'working',
    pending: 'run',
    verbs: ['edit', 'note', 'stop', 'cancel'],
  });
  expect([await titles({ status: 'queued' }), await titles({ status: 'draft' })]).toEqual([['Fix login'], []]);
  await owner.tasks.edit({ id, priority: 5 });
  await Promise.all([owner.tasks.stop({ id }), owner.tasks.stop({ id })]);
  await owner.tasks.cancel({ id });

  await runner.connect();
  const commands = await commandsFor(card, 4);
  const lifetimes = commands.map(({ expiresAt }) => expiresAt && Math.round((expiresAt - Date.now()) / hours(1)));
  expect(runner.heard.slice(0, 4).map(({ type }) => type)).toEqual(['welcome', 'budgets', 'settings', 'command']);
  expect(commands.map(({ order }) => order.verb)).toEqual(['run', 'edit', 'stop', 'cancel']);
  expect(lifetimes).toEqual([24, 24, null, null]);
  await expect.poll(async () => (await owner.tasks.get({ id })).pending).toBeNull();
});

test('a refused Run leaves a draft with the reason, and with the edit that was made meanwhile', async () => {
  const { owner, runner } = steward;
  const { id } = await draft();
  await steward.disconnectRunner();
  await owner.tasks.run({ id });
  await owner.tasks.edit({ id, title: 'Fix sign-in' });
  runner.obey = (command) => [handled(command, command.order.verb === 'run' ? 'It expired.' : 'No such task.')];
  await runner.connect();
  await expect
    .poll(() => owner.tasks.get({ id }))
    .toMatchObject({ status: 'draft', pending: null, refusal: 'It expired.', title: 'Fix sign-in' });
});

test('a prompt refusal is the answer to the request, until the next command', async () => {
  const { owner, runner } = steward;
  const task = await steward.startCard(steward.project);
  runner.obey = (command) => [handled(command, command.order.verb === 'done' ? 'The round has moved on.' : null)];
  expect(await refusalOf(owner.tasks.done(task))).toBe('409 The round has moved on.');
  expect((await owner.tasks.get(task)).refusal).toBe('The round has moved on.');
  expect((await owner.tasks.stop(task)).refusal).toBeNull();
});

test('an admitted card changes only when its runner says so', async () => {
  const { owner, runner } = steward;
  const task = await steward.startCard(steward.project);
  await owner.tasks.edit({ id: task.id, title: task.title });
  expect((await owner.tasks.edit({ id: task.id, title: 'New' })).title).toBe('Fix login');
  expect((await commandsFor(task, 2))[1].order).toEqual({ verb: 'edit', fields: { title: 'New' } });
  await runner.task(revise(task, 'edited', { title: 'New' }));
  await runner.task(task);
  expect(await titles()).toEqual(['New']);
  expect(await refusalOf(owner.tasks.delete(task))).toMatch(/^409 .*cancel it on the board instead/);
});

test('an answer and feedback name what the person saw', async () => {
  const { owner, runner } = steward;
  const started = await steward.startCard(steward.project);
  const { id } = started;
  const asked = await runner.task(revise(started, 'asked', { rounds: [askingRound('Tabs?', 'Which port?')] }));
  expect(await owner.tasks.get({ id })).toMatchObject({ column: 'needs_you', need: { text: 'Which port?' } });
  expect(await refusalOf(owner.tasks.answer({ id, text: 'No', round: 1, question: 1 }))).toMatch(/^409 That question/);
  await owner.tasks.answer({ id, text: '8080' });
  await runner.task(revise(asked, 'finished', { rounds: [endedRound('finished')] }));
  await owner.tasks.feedback({ id, text: 'Add a test' });
  expect((await commandsFor(started, 3)).slice(1).map(({ order }) => order)).toEqual([
    { verb: 'answer', round: 1, question: 2, text: '8080' },
    { verb: 'feedback', round: 1, text: 'Add a test' },
  ]);
});

test('a lost job only delays a command', async () => {
  const lost = vi.spyOn(steward.control.queues, 'wake').mockImplementation(() => {});
  const task = await steward.queueCard(steward.project);
  lost.mockRestore();
  expect(steward.runner.commandsFor(task)).toHaveLength(1);
});

test('a snapshot answers the commands that it shows applied, and the rest are sent again', async () => {
  const { owner, runner } = steward;
  const { id } = await draft();
  await steward.disconnectRunner();
  await owner.tasks.run({ id });
  await owner.tasks.stop({ id });
  runner.obey = () => [];
  await runner.connect();
  const [run] = await commandsFor({ id }, 2);
  await runner.snapshot({ tasks: [admit(run)] });
  expect((await commandsFor({ id }, 3)).map(({ order }) => order.verb)).toEqual(['run', 'stop', 'stop']);
});
