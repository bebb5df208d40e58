/** What a runner says of another runner's work, in a project that they share. */
import { expect, test } from 'vitest';
import { joinHost } from './hosts.fixture.ts';
import {
  escalate,
  handled,
  incidentOf,
  incidentOfRun,
  incidentOfSlot,
  revise,
  runOf,
  slotOf,
  until,
} from './runner.fixture.ts';
import { refusalOf, shareSteward } from './steward.fixture.ts';

const steward = shareSteward();
const minute = Math.floor(Date.now() / 60_000) * 60_000;
const usageOf = (subjectId, input, round = 1) => ({
  ...{ projectId: steward.project.id, subjectId, round, model: 'sonnet', minute },
  tokens: { input, output: 0, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0 },
});
const moved = (task, commandId) =>
  revise(task, 'moved', { moves: [{ from: 'build-2', to: 'there', by: 'Owner', at: Date.now(), commandId }] });

async function everything() {
  const where = { where: { projectId: steward.project.id } };
  const tables = ['card', 'slot', 'run', 'incident', 'usage', 'activity', 'concern'];
  const rows = await Promise.all(tables.map((table) => steward.prisma[table].findMany(where)));
  return [...rows, await steward.prisma.command.findMany({ where: { card: where.where } })].map((all) => new Set(all));
}

test('none of it counts, as entries or in a snapshot', async () => {
  const { owner, runner, project } = steward;
  const task = await steward.startCard(project);
  const slot = await runner.slot(slotOf(project, 'work'));
  const run = await runner.run(runOf(project, 'nightly'));
  const incident = await runner.incident('opened', incidentOf(task));
  await runner.report({ type: 'usage', usage: [usageOf(task.id, 100), usageOf('notes-1', 100)] });
  const other = await joinHost(steward, 'neighbour');
  const draft = await owner.tasks.create({ project: project.id, title: 'Draft', draft: true });
  await steward.prisma.command.create({
    data: { id: 'unsent', runnerId: 'local', seq: 0, cardId: task.id, by: 'Owner', order: { verb: 'stop' } },
  });
  const before = await everything();

  const stuck = (one, id) => ({ ...escalate(one, 'silent', 'no_activity'), id });
  const said = {
    tasks: [revise(task, 'finished'), moved(task, 'made-up'), { ...task, id: draft.id }, { ...task, id: slot.id }],
    incidents: [
      stuck(incident, incident.id),
      stuck(incidentOf(task), 'on-its-card'),
      stuck(incidentOfSlot(slot), 'on-its-slot'),
      stuck(incidentOfRun(run), 'on-its-run'),
    ],
    slots: [{ ...slot, state: 'working' }, slotOf(project, 'mine', { taskId: task.id }), { ...slot, id: task.id }],
    runs: [
      { ...run, exitCode: 1 },
      { ...run, id: slot.id },
    ],
    usage: [
      usageOf(task.id, 1),
      usageOf(task.id, 1, 2),
      usageOf(slot.id, 1),
      usageOf(run.id, 1),
      usageOf('notes-1', 1),
    ],
  };
  await other.report(
    ...said.tasks.map((task) => ({ type: 'task', task })),
    ...said.incidents.map((incident) => ({ type: 'incident', change: 'escalated', incident })),
    ...said.slots.map((slot) => ({ type: 'slot', slot })),
    ...said.runs.map((run) => ({ type: 'run', run })),
    { type: 'usage', usage: said.usage },
    handled({ id: 'unsent' }, 'Refused by a stranger'),
  );
  expect(await everything()).toEqual(before);
  await other.snapshot(said);
  expect(await everything()).toEqual(before);

  const own = await other.slot(slotOf(project, 'own'));
  await other.report({ type: 'usage', usage: [usageOf(own.id, 7)] });
  await runner.connect();
  await other.connect();
  const spentElsewhere = (host) => host.all('budgets')[0].terms.elsewhere.projects[0].totalTokens;
  expect([spentElsewhere(runner), spentElsewhere(other)]).toEqual([7, 200]);
});

test('a move that the database has no order for counts once a person asks for it, and the old runner’s usage still does', async () => {
  const { owner, runner, project, prisma } = steward;
  const task = await steward.startCard(project);
  const other = await joinHost(steward, 'there');
  for (const row of await prisma.checkout.findMany({ where: { projectId: project.id } })) {
    const record = { ...row.record, taskRemote: { address: '/tasks.git', trouble: null } };
    await prisma.checkout.updateMany({ where: { projectId: project.id, runnerId: row.runnerId }, data: { record } });
  }
  runner.answers.save_task = () => ({});
  other.obey = (command) => [handled(command, 'It is on there already.')];
  expect(await refusalOf(owner.moves.make({ id: task.id, to: 'there' }))).toBe('409 It is on there already.');
  await until(() => other.socket.readyState === other.socket.CLOSED);
  expect((await other.connect()).applied).toBeNull();
  await other.snapshot({ tasks: [moved(task, 'lost-with-the-database')] });
  await runner.report({ type: 'usage', usage: [usageOf(task.id, 5)] });
  expect(await owner.tasks.get(task)).toMatchObject({ runner: { name: 'there' }, spend: { totalTokens: 5 } });
});

test('a rebuilt card goes to the runner whose copy has moved since', async () => {
  const { owner, runner, project } = steward;
  const task = await runner.task({ ...(await steward.startCard(project)), id: 'rebuilt', number: 50 });
  await (await joinHost(steward, 'later')).task(moved(task, 'lost-with-the-database'));
  expect((await owner.tasks.get(task)).runner.name).toBe('later');
});
