import { once } from 'node:events';
import { expect, test } from 'vitest';
import { joinHost, pairHost, sendVitals } from './hosts.fixture.ts';
import { checkoutOf, handled, slotOf, until } from './runner.fixture.ts';
import { refusalOf, shareSteward } from './steward.fixture.ts';

const steward = shareSteward();
const here = () => ({ project: steward.project.id });
const create = (fields = {}) => steward.owner.tasks.create({ ...here(), title: 'Fix login', ...fields });
const reportCheckout = (host, changes) =>
  host.report({ type: 'checkout', checkout: { ...checkoutOf(steward.project.id, '/work/app'), ...changes } });

test('cards that are run at once spread out, counting those that are still on their way', async () => {
  const { owner, project } = steward;
  const small = await joinHost(steward, 'small');
  await sendVitals(steward, small, { rounds: { running: 0, queued: 0, atOnce: 2 }, projectIds: [project.id] });
  small.obey = () => [];
  const cards = Array.from({ length: 9 }, (_, number) => ({ title: `Card ${number}` }));
  const several = owner.cards.createSeveral({ ...here(), cards });
  await until(() => small.all('command').length === 2);
  expect((await create()).runnerName).toBe('build-2');
  small.socket.close();
  expect((await several).filter(({ runnerName }) => runnerName === 'small')).toHaveLength(2);
  expect((await create()).runnerName).toBe('build-2');
});

test('a card passes over a runner that could not start it, unless that one is chosen', async () => {
  const { owner, runner } = steward;
  const idle = await joinHost(steward, 'a-first');
  await reportCheckout(idle, { hindrances: [{ agent: 'claude', kind: 'untrusted', since: Date.now() }] });
  expect((await create()).runnerName).toBe('build-2');
  expect((await create({ agent: 'codex' })).runnerName).toBe('a-first');
  expect((await create({ runner: 'a-first' })).need.text).toMatch(/^On a-first: Claude Code does not trust/);
  await sendVitals(steward, idle, { projectIds: [] });
  expect((await create({ agent: 'codex' })).runnerName).toBe('build-2');

  expect(await refusalOf(create({ runner: 'nobody' }))).toMatch(/^400 No runner called nobody .* a-first, build-2\.$/);
  const { id, chosenRunner } = await create({ draft: true, runner: 'a-first' });
  expect(chosenRunner.name).toBe('a-first');
  expect((await owner.tasks.edit({ id, runner: null })).chosenRunner).toBeNull();
  runner.obey = (command) => [handled(command, 'No.')];
  expect(await refusalOf(owner.tasks.run({ id }))).toBe('409 No.');
  expect((await owner.tasks.run({ id, runner: 'a-first' })).runnerName).toBe('a-first');
  expect(await refusalOf(owner.tasks.edit({ id, runner: 'build-2' }))).toContain('on a-first already. Move it');
});

test('a drained runner is told so, and gets no card until it is undrained', async () => {
  const { owner, project } = steward;
  const host = await joinHost(steward, 'rack');
  const queued = await create({ runner: 'rack' });
  const slot = await host.slot(slotOf(project, 'work'));
  const { state, outcome } = await owner.runners.drain({ runner: 'rack' });
  expect([state, outcome.at(-1)]).toEqual(['drained', expect.stringContaining('1 queued card waits')]);
  await until(() => host.all('settings').at(-1).draining);
  expect((await owner.tasks.get(queued)).chip.text).toBe('Queued · rack is drained');
  expect((await create()).runnerName).toBe('build-2');
  expect((await owner.sessions.adopt({ ids: [slot.id] }))[0].refusal).toContain('takes no new card');

  const kept = await create({ runner: 'rack' });
  expect(kept).toMatchObject({ status: 'draft', refusal: 'rack is drained. Undrain it, or choose another runner.' });
  await owner.runners.undrain({ runner: 'rack' });
  await until(() => !host.all('settings').at(-1).draining);
  expect(await owner.tasks.run({ id: kept.id })).toMatchObject({ status: 'queued', runnerName: 'rack' });
});

test('checkouts with one remote join one project, and one that is taken off can come back', async () => {
  const { owner, runner, project } = steward;
  await reportCheckout(runner, { remote: 'git@github.com:acme/shop.git' });
  const host = await pairHost(steward, 'joiner');
  const remote = 'https://GitHub.com/acme/shop';
  const found = { remote, baseBranch: 'main', install: null, copy: [], hindrance: null, forge: null, agent: 'claude' };
  const known = new Map();
  host.answers.inspect = ({ path }) => ({ proposal: { ...found, path, name: 'shop' } });
  host.answers.add_checkout = ({ path, projectId }) => {
    known.set(path, known.get(path) ?? projectId);
    return { checkout: { ...checkoutOf(known.get(path), path), remote } };
  };
  const add = (path) => owner.projects.add({ path, runner: 'joiner', shipContent: true });
  expect((await owner.projects.inspect({ path: '/a', runner: 'joiner' })).joins.id).toBe(project.id);
  expect(await add('/a')).toMatchObject({ id: project.id, settings: project.settings, checkouts: { length: 2 } });
  expect(await refusalOf(add('/a'))).toContain(`409 /a is already added as ${project.name}`);
  expect((await add('/second-clone')).id).not.toBe(project.id);

  const takeOff = (name) => owner.runners.removeCheckout({ ...here(), runner: name });
  const { id } = await create({ runner: 'joiner' });
  expect(await refusalOf(takeOff('joiner'))).toContain('409 joiner has 1 unfinished card');
  const closed = { as: 'cancelled', at: Date.now(), by: null, note: null };
  await host.task({ ...host.tasks.get(id), revision: 2, next: null, closed });
  const draft = await create({ draft: true, runner: 'joiner' });
  await sendVitals(steward, host, { projectIds: [...known.values()] });
  expect((await takeOff('joiner')).checkouts).toHaveLength(1);
  expect((await owner.tasks.get(draft)).chosenRunner).toBeNull();
  await until(() => host.all('settings').at(-1).projects.length === 1);

  const dropped = once(host.socket, 'close');
  expect((await add('/a')).id).toBe(project.id);
  await dropped;
  expect((await host.connect()).applied).toBeNull();

  await takeOff('joiner');
  await takeOff('build-2');
  expect((await create()).refusal).toBe(`${project.name} has no checkout on any runner. Add one, then run the card.`);
});

test('a runner that names a project whose remote it lacks does not join it', async () => {
  const host = await pairHost(steward, 'claimant');
  host.checkouts.set('/work/other', steward.project.id);
  expect(await refusalOf(steward.owner.projects.add({ path: '/work/other', runner: 'claimant' }))).toContain(
    'whose remote is another',
  );
});

test('with several runners and none of them local, adding a project asks which', async () => {
  const { owner, prisma } = steward;
  await pairHost(steward, 'one');
  await pairHost(steward, 'two');
  await prisma.runner.update({ where: { id: 'local' }, data: { revokedAt: new Date() } });
  expect(await refusalOf(owner.projects.suggest())).toMatch(/^400 Say which runner .* one, .*two\.$/);
  await prisma.runner.updateMany({ where: { name: { not: 'two' } }, data: { revokedAt: new Date() } });
  expect((await owner.projects.add({ path: '/work/only' })).checkouts[0].runner.name).toBe('two');
  await prisma.runner.update({ where: { id: 'local' }, data: { revokedAt: null } });
});
