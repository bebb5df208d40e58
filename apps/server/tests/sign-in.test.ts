import { makeOwnerLink, prepareHost, prune } from '@steward/control';
import { hours } from '@steward/core';
import { expect, test } from 'vitest';
import { cookieFrom, PASSWORD, refusalOf, shareSteward } from './steward.fixture.ts';

const steward = shareSteward();
const NEW_PASSWORD = 'another long password';

test('the owner exists from the first start, and a later start changes nothing', async () => {
  const { hostToken, runnerToken } = steward;
  expect(await prepareHost(steward.control, 'build-2')).toEqual({ hostToken, runnerToken, runnerId: 'local' });
  expect(await steward.owner.me.get()).toMatchObject({ isOwner: true, email: null, hasPassword: false });
  expect(await steward.owner.tokens.list()).toEqual([]);
  expect(await refusalOf(steward.owner.tokens.revoke({ id: 'host' }))).toMatch(/^404/);
  expect(await refusalOf(steward.withToken(runnerToken).me.get())).toMatch(/^401/);
});

test('a sign-in link works once, and a HEAD does not use it up', async () => {
  const { url } = await makeOwnerLink(steward.control, steward.url);
  await steward.request(url, { method: 'HEAD' });
  const first = await steward.request(url);
  expect(first.headers.get('location')).toBe('/');
  expect(first.headers.get('set-cookie')).toMatch(/HttpOnly; SameSite=Lax$/);
  expect(await steward.as({ cookie: cookieFrom(first) }).me.get()).toMatchObject({ isOwner: true });

  const second = await steward.request(url);
  expect([second.headers.get('location'), cookieFrom(second)]).toEqual(['/sign-in?error=link', undefined]);
});

test('an expired link or invitation lets nobody in', async () => {
  const { url } = await steward.owner.me.signInLink({});
  const { token, createdAt, expiresAt } = await steward.invite(steward.project, 'viewer');
  expect(Math.round((Date.parse(expiresAt) - Date.parse(createdAt)) / hours(24))).toBe(7);
  await steward.prisma.signInLink.updateMany({ data: { expiresAt: new Date() } });
  await steward.prisma.invitation.updateMany({ data: { expiresAt: new Date() } });
  expect((await steward.request(url)).headers.get('location')).toBe('/sign-in?error=link');
  expect(await refusalOf(steward.as({}).invitations.preview({ token }))).toBe(
    '404 This invitation is used, expired or revoked. Ask for a new one.',
  );
});

test('the owner chooses an email and a password, signs in with them, and signs out', async () => {
  const browser = steward.as({ cookie: await steward.ownerCookie() });
  await browser.me.update({ email: 'Owner@Example.com' });
  await browser.me.setPassword({ password: PASSWORD });
  expect((await steward.signIn('owner@example.com', 'not the password')).status).toBe(401);

  const cookie = cookieFrom(await steward.signIn('owner@example.com'));
  expect(await steward.as({ cookie }).me.get()).toMatchObject({ email: 'owner@example.com', hasPassword: true });
  await steward.request('/api/auth/sign-out', { method: 'POST', headers: { cookie } });
  expect(await refusalOf(steward.as({ cookie }).me.get())).toMatch(/^401/);
});

test('a member who lost their password gets back in through the host’s CLI', async () => {
  const { api, email } = await steward.addMember(steward.project, 'viewer');
  expect(await refusalOf(api.me.setPassword({ password: NEW_PASSWORD }))).toMatch(/^400 .*password is missing/);
  expect(await refusalOf(api.me.setPassword({ password: NEW_PASSWORD, current: 'x' }))).toMatch(/password is wrong/);

  const cookie = cookieFrom(await steward.request((await steward.owner.me.signInLink({ email })).url));
  await steward.as({ cookie }).me.setPassword({ password: NEW_PASSWORD });
  expect(await refusalOf(api.me.get())).toMatch(/^401/);
  expect(await steward.as({ cookie }).me.get()).toMatchObject({ email });
  expect((await steward.signIn(email, NEW_PASSWORD)).status).toBe(200);
});

test('not even the owner makes a sign-in link without the host’s token', async () => {
  const browser = steward.as({ cookie: await steward.ownerCookie() });
  const { token } = await browser.tokens.create({ name: 'script' });
  expect(await refusalOf(browser.me.signInLink({}))).toMatch(/^403/);
  expect(await refusalOf(steward.withToken(token).me.signInLink({}))).toMatch(/^403/);
});

test('a session that is in use is renewed, cookie and all', async () => {
  const { id: userId, cookie } = await steward.addMember(steward.project, 'viewer');
  await steward.prisma.session.updateMany({ where: { userId }, data: { expiresAt: new Date(Date.now() + hours(1)) } });
  expect(cookieFrom(await steward.request('/api/v1/me', { headers: { cookie } }))).toBe(cookie);
  const { expiresAt } = await steward.prisma.session.findFirst({ where: { userId } });
  expect(expiresAt.getTime()).toBeGreaterThan(Date.now() + hours(29 * 24));
});

test('an API token acts as its maker until it is revoked', async () => {
  const { api, id } = await steward.addMember(steward.project, 'operator');
  const made = await api.tokens.create({ name: 'laptop' });
  expect(await steward.withToken(made.token).me.get()).toMatchObject({ id });
  expect(await api.tokens.list()).toMatchObject([{ name: 'laptop', lastUsedAt: expect.any(String) }]);
  expect(await refusalOf(steward.owner.tokens.revoke({ id: made.id }))).toMatch(/^404/);
  await api.tokens.revoke({ id: made.id });
  expect(await refusalOf(steward.withToken(made.token).me.get())).toMatch(/^401/);
});

test('an invitation admits one person, and survives a try with a taken email', async () => {
  const { email } = await steward.addMember(steward.project, 'viewer');
  const { token, url } = await steward.invite(steward.project, 'operator');
  const { preview, accept } = steward.as({}).invitations;
  const join = (email) => refusalOf(accept({ token, account: { name: 'Guest', email, password: PASSWORD } }));
  expect(url).toBe(`${steward.url}/invite#${token}`);
  expect(await preview({ token })).toEqual({ project: steward.project.name, role: 'operator', invitedBy: 'Owner' });
  expect(await refusalOf(accept({ token }))).toMatch(/^401/);
  expect(await join(email.toUpperCase())).toMatch(/^409 That email has an account already/);

  const outcomes = await Promise.all([join('one@example.com'), join('two@example.com')]);
  expect(outcomes.sort()).toEqual([expect.stringMatching(/^404/), 'no refusal']);
});

test('an invitation raises a role and never lowers one', async () => {
  const { project, owner } = steward;
  const { api } = await steward.addMember(project, 'viewer');
  const { token } = await steward.invite(project, 'operator');
  await owner.invitations.accept({ token });
  await api.invitations.accept({ token });
  const members = await owner.members.list({ project: project.name });
  expect(members.map(({ role }) => role)).toEqual(['administrator', 'operator']);
});

test('nobody can sign up, or reach better-auth’s other endpoints', async () => {
  const body = JSON.stringify({ name: 'Guest', email: 'guest@example.com', password: PASSWORD, userId: 'owner' });
  for (const path of ['sign-up/email', 'link-session', 'update-user', 'request-password-reset']) {
    expect((await steward.request(`/api/auth/${path}`, { method: 'POST', body })).status).toBe(404);
  }
});

test('sign-in is rate-limited', async () => {
  await steward.prisma.rateLimit.deleteMany();
  const statuses = [];
  for (let attempt = 0; attempt < 21; attempt++) statuses.push((await steward.signIn('no address')).status);
  expect(statuses).toEqual([...Array(20).fill(401), 429]);
});

test('no secret reaches a row or the log', async () => {
  const { api, cookie } = await steward.addMember(steward.project, 'viewer');
  const secrets = [
    ...[PASSWORD, steward.hostToken, steward.runnerToken, cookie.split('=')[1].split('.')[0]],
    (await api.tokens.create({ name: 'laptop' })).token,
    (await steward.invite(steward.project, 'viewer')).token,
    new URL((await steward.owner.me.signInLink({})).url).searchParams.get('token'),
  ];
  const tables = ['session', 'account', 'apiToken', 'signInLink', 'invitation', 'runner'];
  const rows = await Promise.all(tables.map((table) => steward.prisma[table].findMany()));
  expect(rows.every((each) => each.length > 0)).toBe(true);
  expect(secrets.filter((secret) => JSON.stringify([rows, steward.logged]).includes(secret))).toEqual([]);
});

test('pruning takes what has expired and leaves the rest', async () => {
  const { prisma, control } = steward;
  await steward.queueCard(steward.project);
  await steward.disconnectRunner();
  await steward.owner.tasks.create({ project: steward.project.id, title: 'Unanswered' });
  const counts = () => Promise.all(['signInLink', 'invitation', 'session', 'command'].map((t) => prisma[t].count()));
  await prune(control, Date.now());
  expect(await counts()).not.toContain(0);
  await prune(control, Date.now() + hours(31 * 24));
  expect(await counts()).toEqual([0, 0, 0, 1]);
});
