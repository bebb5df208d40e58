import { hours } from '@steward/core';
import { isSignedBy, startFakeReceiver } from '@steward/testkit';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { wakeOutbox } from '../../../packages/control/notify/posts.ts';
import { shareOutbox } from './outbox.fixture.ts';
import { until } from './runner.fixture.ts';
import { refusalOf } from './steward.fixture.ts';

const world = shareOutbox();
const { steward, stick, recover, idle } = world;
let receiver;
beforeEach(async () => {
  receiver = await startFakeReceiver();
});
afterEach(() => receiver.close());

const add = (path, more = {}) =>
  steward.owner.channels.addWebhook({ project: steward.project.id, url: receiver.url + path, ...more });
const listed = () => steward.owner.channels.list({ project: steward.project.id });
const at = (path) => receiver.accepted().filter((request) => request.path === path);
const bodiesAt = (path) => at(path).map(({ body }) => JSON.parse(body));

test('each request is signed, keeps its id through retries, and the URL stays a secret', async () => {
  const { secret, channel } = await add('', { url: `${receiver.url.replace('//', '//me:s3cr3t@')}/hook/s3cr3t-path` });
  receiver.answerNext(
    { status: 500 },
    { status: 429, headers: { 'retry-after': '0.05' } },
    { status: 200, manner: 'endless' },
  );
  const stuck = await stick('Fix login');
  await until(() => receiver.accepted().length === 1);
  await recover(stuck);
  await idle();

  const ids = receiver.attempts.map(({ headers }) => headers['webhook-id']);
  expect(ids.map((id) => ids.indexOf(id))).toEqual([0, 0, 0, 3]);
  expect(receiver.attempts.every((request) => isSignedBy(secret, request))).toBe(true);
  expect(receiver.attempts[0].headers.authorization).toBe(`Basic ${btoa('me:s3cr3t')}`);
  const [opened, settled] = bodiesAt('/hook/s3cr3t-path');
  const url = `${steward.url}/p/${steward.project.name}?card=${stuck.taskId}`;
  expect(opened).toMatchObject({
    ...{ version: 1, type: 'notification.opened' },
    data: { project: steward.project.name, text: expect.stringMatching(/^Fix login · silent/), url, silent: false },
    text: expect.stringContaining(`<${url}|Fix login>`),
    content: expect.stringContaining(`[Fix login](<${url}>)`),
  });
  const { notificationIds } = opened.data;
  expect(settled).toMatchObject({ type: 'notification.settled', data: { notificationIds, silent: true } });

  expect(channel.webhook).toEqual({ host: new URL(receiver.url).host, format: 'json' });
  const kept = await steward.prisma.$queryRaw`SELECT "Channel"::text FROM "Channel"`;
  const seen = JSON.stringify([kept, await listed(), await steward.activityOf(steward.project), steward.logged]);
  expect(['s3cr3t', secret].filter((word) => seen.includes(word))).toEqual([]);
});

test('people get a burst that has grown only after a while, and its end silently or not at all', async () => {
  for (const format of ['json', 'slack', 'discord', 'ntfy']) await add(`/${format}`, { format });
  const incidents = [];
  for (const title of ['One', 'Two', 'Three']) {
    incidents.push(await stick(title, 'api_error', 'login_needed'));
    await idle();
  }
  expect(['/json', '/slack', '/discord', '/ntfy'].map((path) => at(path).length)).toEqual([3, 1, 1, 1]);

  await steward.prisma.post.updateMany({ data: { notBefore: new Date(), carriedAt: new Date(Date.now() - hours(1)) } });
  await wakeOutbox(steward.prisma);
  for (const incident of incidents) {
    await idle();
    await recover(incident);
  }
  await idle();
  expect(bodiesAt('/slack').map(({ text }) => text)).toEqual([
    expect.stringContaining('|One>'),
    expect.stringContaining('3 sessions'),
  ]);
  expect(bodiesAt('/discord').map(({ flags }) => flags)).toEqual([4, 4100, 4100]);
  expect(at('/ntfy').map(({ body, headers }) => [body, headers.priority])).toEqual([
    ['One · API error on build-2 · the agent is logged out or its key was refused', '3'],
    ['Login expired · 3 sessions on build-2', '2'],
    ['Settled · Login expired · 3 sessions on build-2 → the work moved again', '2'],
  ]);
});

test('the end of a burst does not wait behind its growth', async () => {
  await add('/growing', { format: 'ntfy' });
  const incidents = [];
  for (const title of ['One', 'Two']) {
    incidents.push(await stick(title, 'api_error', 'login_needed'));
    await idle();
  }
  await recover(...incidents);
  await idle();
  expect(at('/growing').map(({ body }) => body.split(' · ')[0])).toEqual(['One', 'Settled']);
});

test('a redirect is not followed, the failure shows, and Try again sends what waited', async () => {
  const { id } = (await add('/hook')).channel;
  receiver.answerNext({ status: 307, headers: { location: `${receiver.url}/elsewhere` } });
  await stick('Fix login');
  await until(async () => (await listed())[0].failing);
  expect(await listed()).toMatchObject([{ waiting: 1, failing: { problem: expect.stringContaining('a redirect') } }]);

  await steward.owner.channels.test({ id });
  await idle();
  expect(bodiesAt('/hook').map(({ type }) => type)).toEqual(['message', 'notification.opened']);
  expect(at('/elsewhere')).toEqual([]);
  expect(await listed()).toMatchObject([{ waiting: 0, failing: null }]);
});

test('a webhook that is gone takes a new URL, and keeps what waited', async () => {
  const { id } = (await add('/old')).channel;
  receiver.answerNext({ status: 404 });
  await stick('Fix login');
  await until(async () => (await listed())[0].failing);
  const project = (await steward.addProject()).id;
  expect(await refusalOf(add('/new', { replaces: id, project }))).toMatch(/^404/);
  await add('/new', { replaces: id });
  await idle();
  expect(await listed()).toMatchObject([{ id, failing: null }]);
  expect(bodiesAt('/new')).toMatchObject([{ type: 'notification.opened' }]);
});

test('a message that is refused holds up no other, and goes out once the format is put right', async () => {
  const first = await add('/hook');
  receiver.answerNext({ status: 400 });
  for (const title of ['Refused', 'Taken']) await stick(title);
  await until(() => receiver.accepted().length === 1);
  const again = await add('/hook', { format: 'ntfy' });
  await idle();
  expect(at('/hook').map(({ body }) => /Refused|Taken/.exec(body)[0])).toEqual(['Taken', 'Refused']);
  expect([again.channel.id === first.channel.id, again.secret === first.secret]).toEqual([true, false]);
});

test('a receiver that hangs holds up neither another channel nor a stop', async () => {
  await world.stop();
  world.start({ graceMs: 300 });
  await add('/hook');
  receiver.answerNext({ status: 504, manner: 'hang' });
  const { chat } = await world.linked('viewer');
  for (const title of ['One', 'Two']) await stick(title);
  await until(() => chat.messages.length === 2 && receiver.attempts.length > 0);
  expect(receiver.accepted()).toEqual([]);

  await world.stop();
  world.start();
  await idle();
  expect(bodiesAt('/hook').map(({ data }) => data.text.split(' · ')[0])).toEqual(['One', 'Two']);
});

test('a bad URL is refused, and so is one channel too many', async () => {
  for (const url of ['file:///etc/hosts', 'hooks.example/abc', 'https://']) {
    expect(await refusalOf(add('', { url }))).toMatch(/^400 url must be a whole address/);
  }
  expect(await refusalOf(add(`/${'x'.repeat(2000)}`))).toMatch(/^400 url is longer than 2,000/);
  for (let index = 0; index < 20; index++) await add(`/${index}`);
  expect(await refusalOf(add('/21'))).toBe('409 A project can have 20 channels. Remove one first.');
});
