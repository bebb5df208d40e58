import { once } from 'node:events';
import { expect, test } from 'vitest';
import { hashSecret } from '../../../packages/control/access/secrets.ts';
import { startServer } from '../index.ts';
import { checkoutOf, handled, incidentOf, revise, ScriptedRunner } from './runner.fixture.ts';
import { shareSteward } from './steward.fixture.ts';

const steward = shareSteward();
const opening = (task, seq, id) => ({
  ...{ seq, at: Date.now() },
  event: { type: 'incident', change: 'opened', incident: incidentOf(task, { id }) },
});

async function anotherRunner(id, url = steward.url) {
  await steward.prisma.runner.create({ data: { id, name: id, tokenHash: hashSecret(id) } });
  return new ScriptedRunner(url, id);
}

test('only a runner’s token opens the link', async () => {
  for (const token of ['made-up', steward.hostToken]) {
    expect((await once(new ScriptedRunner(steward.url, token).open(), 'error'))[0].message).toContain('401');
  }
});

test('an entry is applied once, and none is applied across a gap', async () => {
  const { runner, project } = steward;
  const task = await steward.startCard(project);
  const from = runner.seq;
  const [a, b, c] = ['a', 'b', 'c'].map((id, index) => opening(task, from + index + 1, id));
  const send = async (...entries) => (await runner.exchange({ type: 'entries', entries })) - from;
  expect([await send(a), await send(a), await send(c), await send(), await send(a, b, c)]).toEqual([1, 1, 1, 1, 3]);
  expect(await steward.activityOf(project, { type: 'steward' })).toHaveLength(3);
  runner.seq += 3;

  await steward.disconnectRunner();
  expect(await runner.connect()).toEqual({
    type: 'welcome',
    takesVitals: true,
    runnerId: 'local',
    applied: runner.seq,
  });
});

test('a new journal starts from its snapshot', async () => {
  const { runner } = steward;
  await steward.startCard(steward.project);
  await steward.disconnectRunner();
  Object.assign(runner, { journalId: 'journal-2', seq: 0 });
  expect((await runner.connect()).applied).toBeNull();
  expect(await runner.snapshot({})).toBe(5);
  expect(await runner.report({ type: 'usage', usage: [] })).toBe(6);
});

test('an entry about an unknown project does not hold up the next', async () => {
  const { runner, owner } = steward;
  const task = await steward.startCard(steward.project);
  const stray = { ...task, id: 'stray', projectId: 'unknown' };
  await runner.report(
    { type: 'task', task: stray },
    { type: 'incident', change: 'opened', incident: incidentOf(stray) },
    { type: 'checkout', checkout: checkoutOf('unknown', '/gone') },
    handled({ id: 'unknown' }),
    { type: 'task', task: revise(task, 'edited', { title: 'Applied' }) },
  );
  expect((await owner.tasks.get(task)).title).toBe('Applied');
});

test('a task without a row gets one, and another number if its own is taken', async () => {
  const task = await steward.startCard(steward.project);
  await steward.runner.task({ ...task, id: 'lost' });
  expect(await steward.owner.tasks.get({ id: 'lost' })).toMatchObject({ number: 2, status: 'running' });
});

test('a runner reports only on its own projects, and hears only of them', async () => {
  const { owner, project } = steward;
  const task = await steward.startCard(project);
  const other = await anotherRunner('other');
  await other.connect();
  await other.report(
    { type: 'checkout', checkout: checkoutOf(project.id, '/elsewhere') },
    { type: 'task', task: revise(task, 'edited', { title: 'Changed' }) },
    { type: 'incident', change: 'opened', incident: incidentOf(task) },
  );
  expect(await owner.tasks.get(task)).toMatchObject({ title: 'Fix login', incidents: [] });
  expect((await owner.projects.get({ project: project.id })).checkouts).toEqual(project.checkouts);
  expect(other.all('settings')).toEqual([{ type: 'settings', projects: [] }]);
  await steward.control.links.get('other').close('Done.');
});

test('a second socket of one runner replaces the first', async () => {
  const replaced = once(steward.runner.socket, 'close');
  await steward.runner.connect();
  expect(String((await replaced)[1])).toBe('This runner has connected again.');
  expect((await steward.startCard(steward.project)).rounds).toHaveLength(1);
});

test.each(['not JSON', '{"type":"hello","version":99,"journalId":"j","host":"h"}'])(
  'a runner that says %s is told why it is dropped',
  async (text) => {
    const socket = steward.runner.open();
    await once(socket, 'open');
    socket.send(text);
    expect(String((await once(socket, 'close'))[1])).toMatch(/not version 1 of the link/);
  },
);

test('a socket that answers no ping is dropped', async () => {
  const { control, log } = steward;
  const server = await startServer({ control, log, host: '127.0.0.1', port: 0, heartbeatMs: 20 });
  const socket = (await anotherRunner('mute', server.url)).open({ autoPong: false });
  expect((await once(socket, 'close'))[0]).toBe(1006);
  await server.stop();
});
