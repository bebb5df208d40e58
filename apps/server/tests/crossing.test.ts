/** A runner on one server, and people on another, joined by real Redis. */
import { once } from 'node:events';
import { openControl, sweepDigests } from '@steward/control';
import { hours } from '@steward/core';
import { openDatabase } from '@steward/db';
import { TERMINAL_PATH } from '@steward/protocol';
import { Redis } from 'ioredis';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { startRedis } from '../../cli/up/servers.fixture.ts';
import { startServices } from './backend.fixture.ts';
import { pairHost } from './hosts.fixture.ts';
import { askingRound, revise, ScriptedRunner, until } from './runner.fixture.ts';
import { listen, refusalOf, SECRET, startSteward } from './steward.fixture.ts';

const SCREEN = { say: 'screen', columns: 80, height: 24, cursor: null, applicationKeys: false, rows: [[0, 'SECRET']] };
const IN_CONTROL = { say: 'status', pane: 'live', holder: 'Owner', isYours: true, mayControl: true };

/** Less the one that a very busy machine causes. */
const warnings = (...servers) =>
  servers
    .flatMap(({ logged }) => logged.map(JSON.parse))
    .flatMap(({ level, msg }) => (level >= 40 && !msg.includes('stood still') ? msg : []));
const reasonOf = async (socket) => String((await once(socket, 'close'))[1]);

/** `near` holds the runner. */
async function startPair(options = {}) {
  const services = await startServices();
  onTestFinished(services.stop);
  async function start(more) {
    const steward = await startSteward(services.url, { redisUrl: services.redisUrl, ...options, ...more });
    onTestFinished(() => steward.stop());
    return steward;
  }
  const near = await start();
  await near.runner.connect();
  const far = await start();
  return { near, far, start, runner: near.runner, redisUrl: services.redisUrl };
}

async function takeTerminal({ near, far, runner }) {
  const project = await near.addProject();
  await far.owner.projects.set({ project: project.id, shipContent: true });
  const { id } = await near.startCard(project);
  const before = runner.all('stream').length;
  const headers = { authorization: `Bearer ${far.hostToken}` };
  const socket = new WebSocket(`${far.url}${TERMINAL_PATH}?session=${id}`, { headers });
  const heard = [];
  socket.on('message', (data) => heard.push(JSON.parse(data)));
  const { streamId } = await until(() => runner.all('stream')[before]);
  for (const message of [SCREEN, IN_CONTROL]) runner.send({ type: 'stream', streamId, message });
  await until(() => heard.length === 2);
  return {
    ...{ socket, heard, project },
    send: (message) => socket.send(JSON.stringify(message)),
    atRunner: () =>
      runner
        .all('stream')
        .flatMap(({ streamId: to, message }) => (to === streamId ? (message.text ?? message.say) : [])),
  };
}

test('a server that starts later knows the runner at once, asks it, commands it, and sees it go', async () => {
  const { near, far, runner } = await startPair();
  expect((await far.request('/healthz')).status).toBe(200);
  const checkout = { path: '/code/shop', setup: ['npm ci'] };
  const link = far.control.links.get('local');
  const project = await far.owner.projects.add({ path: checkout.path });
  expect(project.checkouts).toMatchObject([{ ...checkout, runner: { connected: true } }]);
  expect(await refusalOf(far.owner.projects.inspect({ path: 'shop' }))).toMatch(/^400 shop is not a repository/);
  const { id } = await far.owner.tasks.create({ project: project.id, title: 'Fix login' });
  await until(() => runner.tasks.has(id));

  runner.answers.summarize = () => new Promise(() => {});
  const asked = link.ask({ ask: 'summarize', projectId: project.id, text: '', waitMs: 1 }, async () => {});
  await until(() => runner.all('request').some(({ request }) => request.ask === 'summarize'));
  const [reason] = await Promise.all([reasonOf(runner.socket), link.close('Revoked.'), asked.catch(() => {})]);
  await expect(asked).rejects.toThrow('The runner disconnected before it answered');
  expect([reason, far.control.links.has('local')]).toEqual(['Revoked.', false]);
  await expect(link.ask({ ask: 'suggest' }, async () => {})).rejects.toThrow('The runner has just disconnected');
  expect(warnings(near, far)).toEqual([]);
});

test('the runner’s next report waits until the other server has used a reply', async () => {
  const { near, far, runner } = await startPair();
  const task = await near.startCard(await near.addProject());
  let reported;
  const titleWhileUsing = await far.control.links.get('local').ask({ ask: 'suggest' }, async () => {
    reported = runner.task(revise(task, 'edited', { title: 'Later' }));
    for (let count = 0; count < 5; count++) await near.owner.tasks.get(task);
    return (await near.owner.tasks.get(task)).title;
  });
  await reported;
  expect([titleWhileUsing, (await far.owner.tasks.get(task)).title]).toEqual(['Fix login', 'Later']);
});

test('a worker has a digest summarised by the runner, and takes its links’ address from a server', async () => {
  const { near, runner, redisUrl } = await startPair();
  const database = await openDatabase(near.databaseUrl);
  const worker = await openControl({ database, redisUrl, secret: SECRET, log: near.log });
  onTestFinished(() => worker.close().then(database.close));
  const task = await near.startCard(await near.addProject());
  await runner.task(revise(task, 'asked', { rounds: [askingRound('Which port?')] }));
  runner.answers.summarize = () => ({ summary: 'A question waits.' });
  await sweepDigests(worker, Date.now() + hours(25));
  expect(JSON.stringify(await near.prisma.digest.findMany({ omit: { id: true } }))).toContain('A question waits.');
  expect(worker.origin).toBe(near.url);
});

test('a terminal crosses in order and sealed, and is closed at the runner when its server stops', async () => {
  const pair = await startPair();
  const bystander = new Redis(pair.redisUrl);
  onTestFinished(() => bystander.disconnect());
  const overheard = [];
  await bystander.on('pmessage', (_pattern, _channel, text) => overheard.push(text)).psubscribe('*');
  const terminal = await takeTerminal(pair);
  expect(terminal.heard).toEqual([SCREEN, IN_CONTROL]);

  const keys = Array.from({ length: 50 }, (_, index) => `SECRET${index}`);
  for (const message of [{ say: 'seen' }, { say: 'seen' }, ...keys.map((text) => ({ say: 'keys', text }))])
    terminal.send(message);
  await expect.poll(terminal.atRunner).toEqual(['open', 'seen', ...keys]);
  await until(() => overheard.length > keys.length);
  expect(overheard.map((text) => text + Buffer.from(text.split('.')[2], 'base64url')).join()).not.toContain('SECRET');

  await pair.far.server.stop();
  await expect.poll(() => terminal.atRunner().at(-1)).toBe('close');
});

test('a runner that dials a second server is dropped by the first, which applies no more even without Redis', async () => {
  const { near, far, start, runner } = await startPair();
  const task = await near.startCard(await near.addProject());
  const redial = async ({ url }) => {
    const again = Object.assign(new ScriptedRunner(url, near.runnerToken), { seq: runner.seq });
    await again.connect();
    return again;
  };
  const [reason, second] = await Promise.all([reasonOf(runner.socket), redial(far)]);
  expect([reason, near.control.links.held.size]).toEqual(['This runner has connected again.', 0]);
  expect(await near.owner.projects.inspect({ path: '/code/cart' })).toMatchObject({ name: 'cart' });

  const alone = await start({ redisUrl: undefined });
  await redial(alone);
  void second.task(revise(task, 'edited', { title: 'Stale' }));
  expect(await reasonOf(second.socket)).toBe('This runner has connected again.');
  expect((await far.owner.tasks.get(task)).title).toBe('Fix login');
  expect(warnings(near, far, alone)).toEqual([]);
});

test('a runner that is revoked through another server is dropped, and is heard no more even without Redis', async () => {
  const { near, far, start } = await startPair();
  const [rack, attic] = [await pairHost(near, 'rack'), await pairHost(near, 'attic')];
  const project = await near.owner.projects.add({ path: '/work/app', runner: 'attic' });
  const { id } = await near.owner.tasks.create({ project: project.id, title: 'Fix login' });
  await until(() => far.control.links.has(rack.runnerId));

  const [reason, revoked] = await Promise.all([reasonOf(rack.socket), far.owner.runners.revoke({ runner: 'rack' })]);
  expect([reason, revoked.state]).toEqual(['This runner has been revoked.', 'revoked']);
  await expect.poll(() => [near, far].map(({ control }) => control.links.has(rack.runnerId))).toEqual([false, false]);
  for (const { url } of [near, far]) await expect(new ScriptedRunner(url, rack.token).connect()).rejects.toThrow('401');

  const alone = await start({ redisUrl: undefined });
  const dropped = reasonOf(attic.socket);
  await alone.owner.runners.revoke({ runner: 'attic' });
  void attic.task(revise(attic.tasks.get(id), 'edited', { title: 'Too late' }));
  expect(await dropped).toBe(reason);
  expect((await far.owner.tasks.get({ id })).title).toBe('Fix login');
  expect(warnings(near, far, alone)).toEqual([]);
});

test('a flush changes nothing; without Redis, terminals end and runners go out of reach; then all heals', async () => {
  const redis = await startRedis();
  const pair = await startPair({ redisUrl: redis.url, beatMs: 300 });
  const { near, far } = pair;
  const inspect = () => refusalOf(far.owner.projects.inspect({ path: '/code/cart' }));
  await redis.ask('flushall');
  expect(await inspect()).toBe('no refusal');
  const terminal = await takeTerminal(pair);
  const stream = await listen(far.owner);
  const isShownConnected = async () => {
    await expect.poll(() => stream.events).toContainEqual({ topic: 'project', projectId: terminal.project.id });
    stream.events.length = 0;
    return (await far.owner.projects.get({ project: terminal.project.id })).checkouts[0].runner.connected;
  };

  await redis.stop('SIGKILL');
  await expect.poll(() => terminal.heard.at(-1)).toMatchObject({ say: 'ended', cause: 'lost' });
  await expect.poll(terminal.atRunner).toEqual(['open', 'close']);
  expect(await inspect()).toMatch(/^503 /);
  expect(await isShownConnected()).toBe(false);
  expect([(await far.request('/livez')).status, near.control.links.has('local')]).toEqual([200, true]);

  await redis.start();
  expect(await isShownConnected()).toBe(true);
  expect(await inspect()).toBe('no refusal');
  expect((await takeTerminal(pair)).heard).toEqual([SCREEN, IN_CONTROL]);
});

test('a key that was held up for long is dropped with its terminal, not typed', async () => {
  const pair = await startPair();
  const terminal = await takeTerminal(pair);
  const now = performance.now.bind(performance);
  vi.spyOn(performance, 'now').mockImplementation(() => now() + 6000);
  terminal.send({ say: 'keys', text: 'late' });
  await expect.poll(() => terminal.heard.at(-1)).toMatchObject({ say: 'ended', cause: 'lost' });
  await expect.poll(terminal.atRunner).toEqual(['open', 'close']);
  await expect.poll(() => refusalOf(pair.far.owner.projects.inspect({ path: '/code/cart' }))).toBe('no refusal');
});

test('two Stewards share a Redis unheard, and a server with another secret is pointed out', async () => {
  const { near, start, redisUrl } = await startPair();
  const services = await startServices();
  onTestFinished(services.stop);
  const neighbour = await startSteward(services.url, { redisUrl });
  onTestFinished(() => neighbour.stop());
  expect([neighbour.control.links.size, (await neighbour.request('/healthz')).status]).toEqual([0, 503]);
  expect(warnings(near, neighbour)).toEqual([]);

  const mistaken = await start({ secret: 'another secret that is made up for a test' });
  expect(mistaken.control.links.size).toBe(0);
  await expect
    .poll(() => warnings(mistaken))
    .toEqual(['Another server or worker on this database has a different STEWARD_SECRET']);
});

test('a server that is stopping answers the write that it has begun', async () => {
  const { far, runner } = await startPair();
  let reply;
  runner.answers.inspect = () => new Promise((resolve) => (reply = resolve));
  const answer = refusalOf(far.owner.projects.add({ path: '/code/shop' }));
  await until(() => reply);
  const stopped = far.server.stop();
  reply({ ask: 'refused', reason: 'It is no repository.' });
  expect(await answer).toBe('400 It is no repository.');
  await stopped;
});
