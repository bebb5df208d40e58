import { startFakePushService } from '@steward/testkit';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { shareOutbox } from './outbox.fixture.ts';
import { until } from './runner.fixture.ts';
import { refusalOf } from './steward.fixture.ts';

const world = shareOutbox();
const { steward } = world;
let service;
beforeAll(async () => {
  service = await startFakePushService();
});
beforeEach(() => {
  steward.control.pushHosts = [service.url];
});
afterAll(() => service.close());

/** A browser of the owner's, with push on. */
async function device(name = 'Phone') {
  const cookie = await steward.ownerCookie();
  const api = steward.as({ cookie });
  const browser = service.subscribe((await api.push.get()).publicKey);
  const { channelId: id } = await api.push.subscribe({ ...browser.subscription, name });
  return Object.assign(browser, { id, api, cookie, shown: () => browser.pushes.map(({ text }) => JSON.parse(text)) });
}
const names = async () => (await steward.owner.channels.list({})).map(({ name }) => name);

test('an escalation sounds once on each device, with no session content, and its ending replaces it silently', async () => {
  const { project, owner } = steward;
  await owner.projects.set({ project: project.id, shipContent: true });
  const devices = [await device(), await device('Laptop')];
  const incident = await world.stick('Fix login', 'silent', 'no_activity', { excerpt: 'canary in the pane' });
  await world.idle();
  await world.recover(incident);
  await world.idle();
  for (const { shown, pushes } of devices) {
    const same = { version: 1, tag: shown()[0].tag, path: `/p/${project.name}?card=${incident.taskId}` };
    const body = 'silent on build-2 · nothing has happened for too long';
    expect(shown()).toEqual([
      { ...same, title: 'Fix login', body, silent: false },
      { ...same, title: 'Settled · Fix login', body: `${body} → the work moved again`, silent: true },
    ]);
    expect(pushes.map(({ headers }) => `${headers.ttl} ${headers.urgency}`)).toEqual(['86400 high', '86400 normal']);
  }
});

test('trouble that comes back sounds if it never has, and otherwise replaces its ending silently', async () => {
  const phone = await device();
  await world.stop();
  const incident = await world.stick('Fix login');
  for (let times = 0; times < 2; times++) {
    await steward.runner.incident('acted', { ...incident, status: 'open' });
    world.start();
    await world.idle();
    await world.stop();
    await world.escalate(incident, 'silent', 'no_activity');
    await steward.prisma.post.updateMany({ data: { carriedAt: new Date(0) } });
    world.start();
    await world.idle();
    await world.stop();
  }
  const tags = phone.shown().map(({ tag }) => tag);
  expect(phone.shown().map(({ title, silent, tag }) => [title, silent, tags.indexOf(tag)])).toEqual([
    ['Changed · Fix login', true, 0],
    ['Fix login', false, 1],
    ['Changed · Fix login', true, 1],
    ['Fix login', true, 1],
  ]);
});

test('a burst that grows makes no new sound', async () => {
  const phone = await device();
  for (const title of ['One', 'Two', 'Three']) {
    await world.stick(title, 'quota', 'usage_limit');
    await world.idle();
  }
  expect(phone.shown()).toHaveLength(1);
  await world.stop();
  await steward.prisma.post.updateMany({ data: { carriedAt: new Date(0), notBefore: new Date(0) } });
  world.start();
  await world.idle();
  expect(phone.shown()).toMatchObject([{ silent: false }, { silent: true, tag: phone.shown()[0].tag, path: '/fleet' }]);
  expect(phone.pushes[1].headers.topic).toBeUndefined();
});

test('a muted project and a digest send nothing, and quiet hours make no sound', async () => {
  const { owner, project } = steward;
  const phone = await device();
  await owner.away.set({ on: true });
  expect((await owner.away.set({ on: false })).digests).not.toEqual([]);
  await owner.channels.mute({ project: project.id, muted: true });
  await world.stick('Muted');
  await owner.channels.mute({ project: project.id, muted: false });
  const clock = (hours) => new Date(Date.now() + hours * 3_600_000).toTimeString().slice(0, 5);
  await owner.channels.setQuietHours({ quietHours: { from: clock(-2), until: clock(2) } });
  await world.ask('Pick a store', 'Redis?');
  await world.idle();
  await owner.channels.setQuietHours({ quietHours: null });
  expect(phone.shown()).toMatchObject([{ title: 'Pick a store', body: 'question on build-2 · Redis?', silent: true }]);
});

test.each([404, 410])('a subscription that gets %i is deleted', async (status) => {
  Object.assign(await device('Lost'), { status });
  await device('Kept');
  await world.stick('Fix login');
  await world.idle();
  expect(await names()).toEqual(['Kept']);
});

test('a service that is down shows, and loses nothing', async () => {
  const phone = Object.assign(await device(), { status: 500 });
  await world.stick('Fix login');
  await until(async () => (await steward.owner.channels.list({}))[0].failing);
  expect(await steward.owner.away.check()).toContainEqual(
    expect.objectContaining({ name: 'Push to Phone', ok: false }),
  );
  phone.status = 201;
  await until(() => phone.pushes.length > 0);
  expect(phone.shown()).toMatchObject([{ title: 'Fix login', silent: false }]);
});

test('signing out ends a browser’s pushes, and a subscription is never doubled', async () => {
  const [phone, laptop] = [await device(), await device('Laptop')];
  expect((await phone.api.push.subscribe(phone.subscription)).channelId).toBe(phone.id);
  await steward.request('/api/auth/sign-out', { method: 'POST', headers: { cookie: laptop.cookie } });
  expect(await names()).toEqual(['Phone']);
  await steward.as({ cookie: await steward.ownerCookie() }).push.subscribe({ ...phone.subscription, name: 'Again' });
  expect(await names()).toEqual(['Again']);
});

test('the key is made once, and neither it nor a subscription is stored in the clear', async () => {
  const { prisma, owner } = steward;
  await prisma.pushKey.deleteMany();
  const [first, second] = await Promise.all([owner.push.get(), owner.push.get()]);
  expect(second).toEqual(first);
  const { subscription } = await device();
  expect((await prisma.pushKey.findFirst()).sealedPrivateKey).toMatch(/^v1\./);
  const kept = JSON.stringify([await prisma.channel.findMany(), await owner.channels.list({}), steward.logged]);
  expect([subscription.endpoint, subscription.keys.auth].filter((secret) => kept.includes(secret))).toEqual([]);
});

test('an unknown service, a bad key and a token are refused', async () => {
  const phone = await device();
  const { api, subscription } = phone;
  const keys = { ...subscription.keys, p256dh: `B${'A'.repeat(86)}` };
  expect(await refusalOf(api.push.subscribe({ ...subscription, keys }))).toMatch(/^400 keys.p256dh is not a key/);
  expect(await refusalOf(steward.owner.push.subscribe(subscription))).toMatch(/^409 Push belongs to a browser/);
  steward.control.pushHosts = [];
  expect(await refusalOf(api.push.subscribe(subscription))).toMatch(
    /^400 .* is not a push service.*STEWARD_PUSH_HOSTS/,
  );
  expect(await refusalOf(api.channels.test({ id: phone.id }))).toMatch(/^409 .* no longer in STEWARD_PUSH_HOSTS/);
  expect(phone.pushes).toEqual([]);
});
