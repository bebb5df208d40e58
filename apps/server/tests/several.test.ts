/** Adopting and continuing, several sessions at once. */
import { expect, test } from 'vitest';
import {
  endedRound,
  escalate,
  handled,
  incidentOf,
  incidentOfRun,
  incidentOfSlot,
  resolve,
  revise,
  runOf,
  slotOf,
  until,
} from './runner.fixture.ts';
import { refusalOf, shareSteward } from './steward.fixture.ts';

const steward = shareSteward();
const here = () => ({ project: steward.project.id });
const naming = (...things) => ({ ids: things.map(({ id }) => id) });
const adopt = (...slots) => steward.owner.sessions.adopt(naming(...slots));
const board = async () => (await steward.owner.tasks.list(here())).map(({ title, chip }) => `${title}: ${chip?.text}`);
const ordersTo = (runner) =>
  runner.all('command').flatMap(({ command }) => (command.projectId === steward.project.id ? command.order : []));

test('each slot is adopted by its own runner, or gets its own refusal', async () => {
  const { runner, owner, project } = steward;
  const other = await steward.addRunner('build-3', project);
  await owner.projects.set({ ...here(), slotPattern: 'crew-*' });
  const slots = [
    await runner.slot(slotOf(project, 'api')),
    await other.slot(slotOf(project, 'docs', { agent: 'codex' })),
    await runner.slot(slotOf(project, 'crew-1')),
    await runner.slot(slotOf(project, 'gone', { endedAt: Date.now() })),
  ];
  expect(await adopt(...slots, { id: 'nothing' })).toMatchObject([
    { name: 'api:0.0', task: { number: 1, title: 'api' }, refusal: null },
    { task: { number: 2, title: 'docs' }, refusal: null },
    { task: null, refusal: expect.stringMatching(/belongs to an orchestrator/) },
    { task: null, refusal: 'That session has ended.' },
    { task: null, refusal: expect.stringMatching(/^There is no such/) },
  ]);
  expect(ordersTo(other)).toMatchObject([{ verb: 'adopt', slotId: slots[1].id, fields: { agent: 'codex' } }]);
  expect(await board()).toEqual(['api: Idle', 'docs: Idle']);
  const fleet = await owner.sessions.list(here());
  expect(fleet.map(({ type, pane, adoptable }) => [type, pane.target, adoptable]).sort()).toEqual([
    ['round', 'api:0.0', false],
    ['round', 'docs:0.0', false],
    ['slot', 'crew-1:0.0', false],
  ]);
  expect(await adopt(slots[0])).toMatchObject([{ refusal: 'That session is card #1 already.' }]);
  other.socket.close();
  await until(() => steward.control.links.size === 1);
});

test('a released slot can be adopted again', async () => {
  const { runner, owner, project } = steward;
  const slot = await runner.slot(slotOf(project, 'api'));
  const [{ task }] = await adopt(slot);
  const rounds = [{ ...endedRound('stopped'), slotId: slot.id }];
  await runner.task(revise(runner.tasks.get(task.id), 'stopped', { rounds }));
  expect(await owner.sessions.list(here())).toMatchObject([{ id: slot.id, adoptable: true }]);
  await adopt(slot);
  expect(await board()).toEqual(['api: Released', 'api: Idle']);
});

test('commands go out together, and an adoption that is refused leaves no card', async () => {
  const { runner, project } = steward;
  const slots = [await runner.slot(slotOf(project, 'a')), await runner.slot(slotOf(project, 'b'))];
  const { obey } = runner;
  const heard = [];
  runner.obey = (command) => (heard.push(command) < 2 ? [] : [handled(heard[0], 'It is gone.'), ...obey(command)]);
  expect(await adopt(...slots)).toMatchObject([
    { task: null, refusal: 'It is gone.' },
    { task: { title: 'b' }, refusal: null },
  ]);
  expect(await board()).toEqual(['b: Idle']);
  expect(await steward.activityOf(project, { event: 'not_adopted' })).toEqual([
    'not_adopted: Not adopted: It is gone.',
  ]);
});

test('a double click makes one card, which waits for a runner that is away', async () => {
  const { runner, owner, project } = steward;
  const slot = await runner.slot(slotOf(project, 'api'));
  await steward.disconnectRunner();
  const [first, second] = await Promise.all([adopt(slot, slot), adopt(slot)]);
  expect(first).toEqual(second);
  expect(await board()).toEqual(['api: Adopting']);
  expect(await owner.sessions.list(here())).toMatchObject([{ type: 'slot', adoptable: false }]);
  await runner.connect();
  await expect.poll(board).toEqual(['api: Idle']);
});

test('Continue all reaches stuck cards, and never a slot or a run', async () => {
  const { runner, owner, project } = steward;
  const stick = (incident, kind = 'quota', reason = 'usage_limit') =>
    runner.incident('escalated', escalate(incident, kind, reason));
  const slot = await runner.slot(slotOf(project, 'api'));
  const asking = await steward.startCard(project, 'B');
  const incidents = [
    await stick(incidentOf(await steward.startCard(project, 'A'))),
    await stick(incidentOf(asking), 'permission_prompt', 'permission_prompt'),
    await runner.incident('resolved', resolve(await stick(incidentOf(await steward.startCard(project, 'C'))))),
    await stick(incidentOfSlot(slot)),
    await stick(incidentOfRun(await runner.run(runOf(project, 'planner')))),
  ];
  const outcomes = await owner.incidents.continue(naming(...incidents));
  expect(outcomes.map(({ name, refusal }) => `${name} ${refusal}`)).toEqual([
    'A null',
    expect.stringMatching(/^B .*cannot be continued/),
    expect.stringMatching(/^C .*is over/),
    expect.stringMatching(/^api:0.0 .*it is a slot/),
    expect.stringMatching(/^planner .*it is a run/),
  ]);
  expect(await refusalOf(owner.tasks.continue(asking))).toMatch(/^409/);
  for (const verb of ['continue', 'stop', 'retry', 'cancel', 'done', 'run']) {
    expect(await refusalOf(owner.tasks[verb](slot))).toMatch(/^404/);
  }
  expect(ordersTo(runner).filter(({ verb }) => verb !== 'run')).toEqual([{ verb: 'continue', round: 1 }]);
});

test('an operator of one project is refused only the slots of another that they view', async () => {
  const { runner, project, prisma } = steward;
  const viewed = await steward.addProject();
  const { api, id: userId } = await steward.addMember(project, 'operator');
  await prisma.member.create({ data: { projectId: viewed.id, userId, role: 'viewer' } });
  const slots = [await runner.slot(slotOf(viewed, 'theirs')), await runner.slot(slotOf(project, 'mine'))];
  expect(await api.sessions.list({ project: viewed.id })).toMatchObject([{ adoptable: false }]);
  expect(await api.sessions.adopt(naming(...slots))).toMatchObject([
    { task: null, refusal: expect.stringMatching(/^You are a viewer/) },
    { refusal: null },
  ]);
});
