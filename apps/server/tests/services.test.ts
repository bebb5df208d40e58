/** The same code on real PostgreSQL, where transactions do overlap, and on real Redis. */
import { sweepDigests } from '@steward/control';
import { hours } from '@steward/core';
import { expect, onTestFinished, test } from 'vitest';
import { startRedis } from '../../cli/up/servers.fixture.ts';
import { startServices } from './backend.fixture.ts';
import { escalate, incidentOf, incidentOfSlot, resolve, slotOf, until } from './runner.fixture.ts';
import { listen, refusalOf, startSteward } from './steward.fixture.ts';

const times = (count, act) => Promise.all(Array.from({ length: count }, (_, index) => act(index)));

async function start(databaseUrl, redisUrl) {
  const steward = await startSteward(databaseUrl, { redisUrl });
  onTestFinished(() => steward.stop());
  return steward;
}

async function startAll(redisUrl) {
  const { url: databaseUrl } = await startServices();
  const steward = await start(databaseUrl, redisUrl);
  await steward.runner.connect();
  return { steward, project: await steward.addProject() };
}

test.each(['PostgreSQL', 'Redis'])('two servers agree under a crowd, with queues on %s', async (queues) => {
  const redisUrl = queues === 'Redis' ? (await startRedis()).url : undefined;
  const { steward, project } = await startAll(redisUrl);
  const second = await start(steward.databaseUrl, redisUrl);
  const servers = [steward, second];
  const stream = await listen(second.owner);
  const projects = [project, await steward.addProject()];

  const woken = new Promise((resolve) => onTestFinished(steward.control.queues.work('probe', resolve).stop));
  second.control.queues.wake('probe');
  await woken;

  const cards = await times(12, (n) =>
    servers[n % 2].owner.tasks.create({ project: projects[n % 2].id, title: `Card ${n}`, draft: true }),
  );
  expect(cards.map(({ number }) => number).sort()).toEqual([1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6]);
  const outcomes = await times(36, (n) => {
    const { tasks } = servers[n % 2].owner;
    const { id } = cards[Math.floor(n / 3)];
    return refusalOf(n % 3 === 2 ? tasks.move({ id, beforeId: id }) : tasks.run({ id }));
  });
  expect(outcomes.filter((outcome) => !/^(no refusal|409 This card is queued)/.test(outcome))).toEqual([]);
  await until(async () => (await second.owner.tasks.list({})).every(({ pending }) => pending === null));
  expect(steward.runner.all('command').map(({ command }) => command.seq)).toEqual(cards.map((_, n) => n + 1));

  stream.events.length = 0;
  await steward.runner.incident(
    'escalated',
    escalate(incidentOf(steward.runner.tasks.get(cards[0].id)), 'quota', 'usage_limit'),
  );
  await expect.poll(() => stream.events).toContainEqual({ topic: 'notifications', projectId: project.id });

  const tomorrow = Date.now() + hours(25);
  await times(4, (n) => sweepDigests(servers[n % 2].control, tomorrow));
  expect(await steward.prisma.digest.count()).toBe(2);
  expect(second.control.links.has('local')).toBe(queues === 'Redis');
  expect(servers.flatMap(({ logged }) => logged).filter((line) => JSON.parse(line).level >= 40)).toEqual([]);
});

test('two runners that meet the same causes at once, in either order, make one notification for each', async () => {
  const { steward } = await startAll();
  const causes = [
    ['quota', 'usage_limit'],
    ['api_error', 'server_error'],
  ];
  const hosts = [];
  for (const order of [causes, causes.toReversed()]) {
    const project = await steward.addProject();
    hosts.push({ project, order, runner: await steward.addRunner(`host-${hosts.length}`, project) });
  }

  const waves = 5;
  for (let wave = 0; wave < waves; wave++) {
    const stuck = await times(2, async (n) => {
      const { project, order, runner } = hosts[n];
      const incidents = order.map((cause) => escalate(incidentOfSlot(slotOf(project, 'api')), ...cause));
      await runner.report(...incidents.map((incident) => ({ type: 'incident', change: 'escalated', incident })));
      return incidents;
    });
    await times(2, (n) => Promise.all(stuck[n].map((each) => hosts[n].runner.incident('resolved', resolve(each)))));
  }
  const { entries } = await steward.owner.notifications.list({});
  expect(entries.map(({ text }) => text).sort()).toEqual([
    ...Array(waves).fill('API outage · 2 sessions on 2 hosts'),
    ...Array(waves).fill('Usage limit · 2 sessions on 2 hosts'),
  ]);

  const slot = await hosts[0].runner.slot(slotOf(hosts[0].project, 'api'));
  await times(6, () => steward.owner.sessions.adopt({ ids: [slot.id] }));
  expect(await steward.prisma.card.count()).toBe(1);
  expect(steward.logged.filter((line) => JSON.parse(line).level >= 40)).toEqual([]);
});

test('two administrators cannot remove each other at once', async () => {
  const { steward, project } = await startAll();
  const { api, id } = await steward.addMember(project, 'administrator');
  await Promise.allSettled([
    steward.owner.members.remove({ project: project.id, id }),
    api.members.remove({ project: project.id, id: 'owner' }),
  ]);
  expect(await steward.prisma.member.count()).toBe(1);
});

test('commands get through while Redis is down, and Steward still stops', async () => {
  const redis = await startRedis();
  const { steward, project } = await startAll(redis.url);
  await steward.queueCard(project);
  await redis.ask('shutdown', 'nosave');
  expect((await steward.queueCard(project, 'Later')).title).toBe('Later');
});

test('streams start over after the database drops every connection', async () => {
  const { steward, project } = await startAll();
  const stream = await listen(steward.owner);
  await steward.prisma.$executeRaw`
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()`;
  await until(() => stream.events.filter(({ topic }) => topic === 'hello').length === 2);
  await steward.owner.projects.set({ project: project.id, nudge: false });
  await expect.poll(() => stream.events).toContainEqual({ topic: 'project', projectId: project.id });
});
