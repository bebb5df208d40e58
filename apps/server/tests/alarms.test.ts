/** Alarms about hosts, and the heartbeat. The clock is moved, and nothing waits. */
import { once } from 'node:events';
import { beatHeart, reviewHosts } from '@steward/control';
import { GB, hours, minutes, seconds } from '@steward/core';
import { startFakeReceiver } from '@steward/testkit';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { beatVigil } from '../../../packages/control/alarms/vigil.ts';
import { shareOutbox } from './outbox.fixture.ts';
import { runOf, slotOf, until } from './runner.fixture.ts';
import { refusalOf } from './steward.fixture.ts';

beforeAll(() => {
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true });
});
afterAll(() => {
  vi.useRealTimers();
});
const world = shareOutbox();
const { steward } = world;

const SILENT = 'build-2 · runner silent · nothing was heard for 3 min, so its sessions are unwatched';
const jump = (ms) => vi.setSystemTime(Date.now() + ms);
const review = () => reviewHosts(steward.control, Date.now());
const told = () => steward.notificationsOf(steward.project);
const alarms = async () => (await steward.owner.incidents.list({})).filter(({ hostId }) => hostId);
const reasons = async () => (await alarms()).map(({ reason }) => reason);
const chipOf = async (card) => (await steward.owner.tasks.get({ id: card.id })).chip.text;

/** Time in which a server is up. */
async function keepUp(ms) {
  for (let left = ms; left >= 0; left -= seconds(30)) {
    await beatVigil(steward.prisma, Date.now());
    jump(Math.min(left, seconds(30)));
  }
}

const pass = (ms) => keepUp(ms).then(review);

async function leave() {
  await steward.disconnectRunner();
  await until(() => steward.prisma.contact.findFirst({ where: { runnerId: 'local', open: false } }));
}

/** The acknowledgement comes after all that the hello set off. */
async function comeBack() {
  await steward.runner.connect();
  await steward.runner.report();
}

async function sendFreeDisk(gigabytes) {
  const vitals = {
    ...{ host: 'build-2', platform: 'linux x64', archive: null, service: null, failedUpgrade: null, agents: [] },
    ...{ versions: { steward: '1', node: '20', tmux: '3', git: '2' }, rounds: { running: 0, queued: 0, atOnce: 1 } },
    ...{ load: { average: 0, cores: 1 }, configProblem: null, projectIds: [] },
    disk: { freeBytes: gigabytes * GB, totalBytes: 100 * GB },
  };
  steward.runner.send({ type: 'vitals', vitals });
  await steward.runner.report();
  await review();
}

// Each test begins long after the last, with the runner just heard and in one project.
beforeEach(async () => {
  await steward.prisma.checkout.deleteMany({ where: { projectId: { not: steward.project.id } } });
  await leave();
  jump(hours(2));
  await comeBack();
});

test('a silent runner escalates once for the host, however many projects and workers, and resolves as it returns', async () => {
  const { owner, project, runner } = steward;
  const other = await steward.addProject();
  const both = await world.linked('operator');
  await steward.prisma.member.create({ data: { projectId: other.id, userId: both.member.id, role: 'viewer' } });
  const one = await world.linked('viewer', other);
  const [card, draft] = [
    await steward.startCard(project),
    await owner.tasks.create({ project: project.id, title: 'Later', brief: '', draft: true }),
  ];
  await runner.slot(slotOf(other, 'api'));
  await runner.run(runOf(other, 'plan'));
  await leave();

  await pass(minutes(2));
  expect([await alarms(), await chipOf(card)]).toEqual([[], 'Working']);
  await keepUp(minutes(1));
  await Promise.all([review(), review()]);
  await pass(minutes(5));
  await world.idle();

  expect(await alarms()).toMatchObject([{ kind: 'runner_silent', status: 'escalated', subject: 'build-2' }]);
  expect((await owner.inbox()).needsYou).toMatchObject([{ type: 'runner', incident: { hostId: 'local' } }]);
  expect((await owner.notifications.list({})).entries).toMatchObject([{ text: SILENT, path: '/runners?runner=local' }]);
  expect((await owner.activity.list({ event: 'needs_you' })).entries).toMatchObject([{ text: `Needs you: ${SILENT}` }]);
  for (const { chat, api } of [both, one]) {
    expect(chat.messages.map(({ text }) => text)).toEqual([SILENT]);
    expect(await api.incidents.list({})).toHaveLength(1);
  }
  expect(await owner.tasks.get({ id: card.id })).toMatchObject({ unwatched: { cause: 'silent', runner: 'build-2' } });
  expect(await owner.tasks.get({ id: draft.id })).toMatchObject({ unwatched: null, chip: null });
  const chips = (await owner.sessions.list({})).map(({ chip }) => chip.text);
  expect(chips).toEqual(Array(3).fill('Unwatched · build-2 is silent'));
  const digest = await owner.digests.get({ project: other.id, preview: true });
  expect(digest).toMatchObject({
    waiting: [{ title: 'build-2', kind: 'runner_silent' }],
    receipt: { stalledMinutes: 0 },
  });

  await comeBack();
  await world.idle();
  expect([await alarms(), await chipOf(card)]).toEqual([[], 'Working']);
  expect(both.chat.messages.map(({ text }) => text)).toEqual([`Settled · ${SILENT} → it is back`]);
  expect((await steward.activityOf(other)).at(-1)).toBe('resolved: Resolved: build-2 · runner silent · it is back');
});

test('a pong is word from a runner, unless it sends vitals: then it is frozen, though its socket is open', async () => {
  const { socket, all } = steward.runner;
  async function onlyPong(silenceMinutes) {
    await pass(minutes(2));
    socket.pong();
    socket.ping();
    await once(socket, 'pong');
    // The server notes what it has heard before it sends new settings.
    await steward.owner.projects.set({ project: steward.project.id, silenceMinutes });
    await until(() => all('settings').at(-1).projects[0].settings.silenceMinutes === silenceMinutes);
    await pass(minutes(1));
  }
  await onlyPong(7);
  expect(await told()).toEqual([]);
  await sendFreeDisk(50);
  await onlyPong(8);
  expect([steward.control.links.has('local'), await told()]).toEqual([true, [SILENT]]);

  await steward.runner.report();
  steward.control.queues.wake('local');
  await until(() => review().then(async () => (await alarms()).length === 0));
});

test('time in which no server was up marks nobody lost, and does not clear one that is', async () => {
  await leave();
  await pass(minutes(2));
  jump(hours(8));
  // A worker may look before a server is back, or with none running at all.
  await review();
  await pass(minutes(2));
  expect(await told()).toEqual([]);
  await pass(minutes(1));
  jump(hours(1));
  await pass(0);
  expect(await told()).toEqual([SILENT]);
  await comeBack();
});

test('a link that flaps is told twice, and the second alarm lasts until it has been steady', async () => {
  for (let flaps = 0; flaps < 4; flaps++) {
    await leave();
    await pass(minutes(4));
    await comeBack();
  }
  expect(await told()).toEqual([`(settled) ${SILENT}`, expect.stringContaining('it keeps losing touch')]);
  for (let minute = 2; minute <= 16; minute += 2) {
    expect(await reasons()).toEqual(['flapping']);
    await leave();
    await pass(minutes(2));
    await comeBack();
  }
  expect(await reasons()).toEqual([]);
});

test('a laptop sleeps without an alarm, and its cards say so', async () => {
  const { owner, project, runner } = steward;
  const [working, asking] = [await steward.startCard(project), await world.ask('Choose', 'Port?')];
  await owner.runners.set({ runner: 'local', laptop: true });
  await leave();
  await pass(minutes(4));
  expect([await alarms(), await chipOf(working), await chipOf(asking)]).toEqual([
    [],
    'Unwatched · build-2 is asleep',
    'Question · needs you · unwatched',
  ]);
  await comeBack();
  expect(runner.all('settings').at(-1).laptop).toBe(true);
  await owner.runners.set({ runner: 'local', laptop: false });
});

test('revoking a runner ends its alarm, and it raises no other', async () => {
  const { owner, project } = steward;
  const spare = await steward.addRunner('spare', project);
  await steward.prisma.checkout.deleteMany({ where: { runnerId: 'local' } });
  await spare.report();
  await pass(minutes(4));
  await owner.runners.revoke({ runner: 'spare' });
  await pass(minutes(4));
  const all = await owner.incidents.list({ project: project.id, all: true });
  expect(all).toMatchObject([{ subject: 'spare', status: 'resolved', resolution: 'it was revoked' }]);
});

test('low disk escalates once under 2 GB, and is over at 3', async () => {
  const low = 'build-2 · low disk · under 2 GB is free, so make room or close cards · 1.9 GB was left';
  await sendFreeDisk(2);
  expect(await told()).toEqual([]);
  for (const gigabytes of [1.99, 2.9, 1.5]) await sendFreeDisk(gigabytes);
  expect(await told()).toEqual([low]);

  // A project that comes to the host meanwhile shares the alarm.
  const late = await steward.addProject();
  await review();
  expect([await steward.owner.incidents.list({ project: late.id }), await alarms()]).toMatchObject([[{}], [{}]]);
  await sendFreeDisk(3);
  expect([await told(), await steward.notificationsOf(late)]).toEqual([[`(settled) ${low}`], []]);
});

test('the heartbeat is called once a minute while a server is up, and its failure shows', async () => {
  const { owner, control } = steward;
  const receiver = await startFakeReceiver();
  onTestFinished(() => receiver.close());
  const beat = () => beatHeart(control, Date.now(), new AbortController().signal);
  const { host } = new URL(receiver.url);
  vi.setSystemTime(Math.ceil(Date.now() / minutes(1)) * minutes(1));

  const set = await owner.heartbeat.set({ url: `${receiver.url}/ping/s3cr3t` });
  expect(set.heartbeat).toEqual({ host, answeredAt: expect.any(String), failing: null });
  await pass(0).then(beat);
  await pass(minutes(1));
  await Promise.all([beat(), beat()]);
  expect(receiver.attempts.map(({ path }) => path)).toEqual(['/ping/s3cr3t', '/ping/s3cr3t']);

  await steward.prisma.$transaction(async (prisma) => {
    // Locked, so that this file's own server cannot say meanwhile that it is up.
    await prisma.vigil.update({ where: { id: 1 }, data: { id: 1 } });
    jump(minutes(1));
    await beatHeart({ ...control, prisma }, Date.now(), new AbortController().signal);
  });
  expect(receiver.attempts).toHaveLength(2);

  receiver.status = 404;
  await pass(0).then(beat);
  const problem = `${host} answered 404. Check the URL.`;
  expect((await owner.heartbeat.get()).heartbeat.failing).toMatchObject({ problem });
  expect((await owner.away.set({ on: true })).checks).toContainEqual({ name: 'Heartbeat', ok: false, text: problem });
  receiver.status = 200;
  await pass(minutes(1)).then(beat);
  expect((await owner.heartbeat.get()).heartbeat.failing).toBeNull();
  expect(JSON.stringify([await steward.prisma.heartbeat.findMany(), steward.logged])).not.toContain('s3cr3t');

  expect(await refusalOf(owner.heartbeat.set({ url: 'ftp://127.0.0.1/' }))).toMatch(/^400 .*https:/);
  expect(await owner.heartbeat.remove()).toEqual({ heartbeat: null });
  await pass(minutes(1)).then(beat);
  expect(receiver.attempts).toHaveLength(4);
});
