import { once } from 'node:events';
import { NEVER_ADMITTED } from '@steward/core';
import { expect, test } from 'vitest';
import { joinHost, pairHost, sendVitals, viewOf } from './hosts.fixture.ts';
import { escalate, handled, incidentOf, ScriptedRunner, slotOf, until } from './runner.fixture.ts';
import { refusalOf, shareSteward } from './steward.fixture.ts';

const steward = shareSteward();
const newCode = (input = {}) => steward.owner.pairings.create(input);
const pair = (input) => steward.as({}).runners.pair(input);
const answerTo = (token) => once(new ScriptedRunner(steward.url, token).open(), 'open').then(() => 'open', String);
const runOn = (runner, title = 'Fix login') =>
  steward.owner.tasks.create({ project: steward.project.id, title, runner });

test('a code pairs one host however many try at once, and neither it nor the token is stored', async () => {
  const { owner, prisma, url } = steward;
  const { id, code, line, reach, expiresAt } = await newCode();
  expect(line).toBe(`curl -fsSL ${url}/runner/install.sh | sh -s -- ${code}`);
  expect(reach).toMatchObject({ kind: 'loopback_bind', reachable: false });
  expect(Math.round((Date.parse(expiresAt) - Date.now()) / 60_000)).toBe(10);
  expect(await owner.pairings.get({ id })).toEqual({ state: 'waiting', runner: null });

  const typed = { code: ` ${code.toUpperCase()}`, name: 'build-2', laptop: true };
  const tries = await Promise.allSettled(Array.from({ length: 4 }, () => pair(typed)));
  expect(tries.map(({ reason }) => reason?.status ?? 200).sort()).toEqual([200, 401, 401, 401]);
  const { token, runnerId } = tries.find(({ value }) => value).value;
  expect(await owner.pairings.get({ id })).toMatchObject({
    state: 'used',
    runner: { id: runnerId, name: 'build-2-2', state: 'asleep', heardAt: null, local: false },
  });
  const kept = JSON.stringify([await prisma.runner.findMany(), await prisma.pairingCode.findMany(), steward.logged]);
  expect([token, code, code.replaceAll('-', '')].filter((secret) => kept.includes(secret))).toEqual([]);
  expect(await refusalOf(steward.withToken(token).runners.list())).toMatch(/^401/);
});

test('an old code is refused, and so is guessing', async () => {
  const { owner, prisma } = steward;
  await prisma.rateLimit.deleteMany();
  const { id, code } = await newCode();
  await prisma.pairingCode.update({ where: { id }, data: { expiresAt: new Date() } });
  expect(await refusalOf(pair({ code, name: 'late' }))).toMatch(/^401 That pairing code is wrong, used, or older/);
  expect((await owner.pairings.get({ id })).state).toBe('expired');
  for (let guess = 0; guess < 9; guess++) await refusalOf(pair({ code: `guess-${guess}`, name: 'late' }));
  expect(await refusalOf(pair({ code: (await newCode()).code, name: 'late' }))).toMatch(/^429/);
  await prisma.rateLimit.deleteMany();
});

test('vitals show to the members of its projects, and an outdated runner is upgraded', async () => {
  const { owner } = steward;
  const host = await joinHost(steward, 'studio');
  const secret = await owner.projects.add({ path: '/work/secret', runner: 'studio' });
  await pairHost(steward, 'elsewhere');
  const upgrade = (runner = 'studio') => owner.runners.upgrade({ runner });
  expect(await refusalOf(upgrade())).toContain('409 studio has not said what it runs');
  expect(await refusalOf(upgrade('build-2'))).toContain('409 build-2 runs inside `steward up`');

  await sendVitals(steward, host, { configProblem: 'Line 3, in /work/secret', projectIds: [secret.id] });
  expect(await viewOf(steward, 'studio')).toMatchObject({
    ...{ state: 'outdated', checkouts: { length: 2 } },
    vitals: { agents: [{ agent: 'claude', version: '2.1.0' }], configProblem: 'Line 3, in /work/secret' },
  });
  const seen = await (await steward.addMember(steward.project, 'viewer')).api.runners.list();
  expect(seen.map(({ name }) => name)).toEqual(['build-2', 'studio']);
  expect(JSON.stringify(seen)).not.toMatch(new RegExp(`secret|${secret.id}`));

  host.answers.upgrade = () => ({ restarting: true });
  expect((await upgrade()).outcome).toEqual([expect.stringContaining('is starting again')]);
  expect(await refusalOf(owner.runners.set({ runner: 'studio', name: 'elsewhere' }))).toMatch(/^409/);
  expect(await owner.runners.set({ runner: 'studio', name: 'attic', laptop: true })).toMatchObject({
    name: 'attic',
    laptop: true,
  });
});

test('a revoked runner is dropped, and has its cards and a Stop back when its host is paired again', async () => {
  const { owner, project } = steward;
  const host = await joinHost(steward, 'rack');
  const { id } = await runOn('rack');
  host.obey = () => [];
  const late = runOn('rack', 'Never taken');
  await until(() => host.all('command').length === 2);
  const { code } = await newCode();
  const again = { code, name: 'another-name', journalId: host.journalId };
  expect(await refusalOf(pair(again))).toContain('409 This host has the state of rack, which is connected');
  const meant = await newCode({ runner: 'rack' });

  const dropped = once(host.socket, 'close');
  const { state, outcome } = await owner.runners.revoke({ runner: 'rack' });
  await dropped;
  expect(state).toBe('revoked');
  expect(outcome.join(' ')).toMatch(/1 unfinished card stays on it.*1 card that was on its way there stays/);
  expect(await late).toMatchObject({ status: 'draft', refusal: 'rack was revoked before it took this card.' });
  expect(await answerTo(host.token)).toContain('401');
  expect(await refusalOf(pair({ code: meant.code, name: 'rack' }))).toMatch(/^401/);
  expect(await refusalOf(owner.tasks.note({ id, text: 'Hello?' }))).toContain('409 rack is revoked');
  expect(await owner.tasks.stop({ id })).toMatchObject({
    pending: 'stop',
    chip: { text: expect.stringContaining('rack is revoked') },
  });
  expect(await steward.activityOf(project)).toContain('settings: Runner rack revoked');

  const { token, ...paired } = await pair(again);
  expect(paired).toEqual({ runnerId: host.runnerId, name: 'rack', again: true });
  expect(await answerTo(host.token)).toContain('401');
  await Object.assign(host, { token }).connect();
  await expect.poll(() => host.all('command').map(({ command }) => command.order.verb)).toEqual(['stop']);
});

test('a code for one runner replaces its token, and what a wiped host has lost can be cancelled', async () => {
  const host = await joinHost(steward, 'wiped');
  const { id } = await runOn('wiped');
  const dropped = once(host.socket, 'close');
  const { code } = await newCode({ runner: 'wiped' });
  const { token, ...paired } = await pair({ code, name: 'fresh' });
  expect(paired).toEqual({ runnerId: host.runnerId, name: 'wiped', again: true });
  await dropped;
  expect(await answerTo(host.token)).toContain('401');
  await Object.assign(host, { token, obey: (command) => [handled(command, NEVER_ADMITTED)] }).connect();
  expect(await refusalOf(steward.owner.tasks.stop({ id }))).toContain('409 wiped no longer has this task');
  expect((await steward.owner.tasks.cancel({ id })).status).toBe('cancelled');
  for (const call of [newCode({ runner: 'local' }), steward.owner.runners.revoke({ runner: 'local' })].map(refusalOf)) {
    expect(await call).toContain('409 build-2 runs inside `steward up`');
  }
});

test('removing a revoked runner cancels its cards, ends its trouble, frees its name and keeps the history', async () => {
  const { owner, project } = steward;
  const host = await joinHost(steward, 'gone');
  const { id } = await runOn('gone');
  await host.incident('escalated', escalate(incidentOf(host.tasks.get(id)), 'silent', 'no_activity'));
  await host.slot(slotOf(project, 'work'));
  expect(await refusalOf(owner.runners.remove({ runner: 'gone' }))).toContain('409 gone is not revoked');
  await owner.runners.revoke({ runner: 'gone' });
  expect((await owner.runners.remove({ runner: 'gone' })).outcome).toContain('1 unfinished card is cancelled.');

  expect(await owner.tasks.get({ id })).toMatchObject({
    ...{ status: 'cancelled', pending: null, closingNote: 'Its runner, gone, was removed' },
    ...{ runner: { name: 'gone' }, incidents: [{ status: 'resolved' }] },
  });
  expect(await owner.sessions.list({ project: project.id })).toEqual([]);
  expect(await owner.projects.get({ project: project.id })).toMatchObject({ needsYou: 0, checkouts: { length: 1 } });
  expect(await viewOf(steward, 'gone')).toBeUndefined();
  expect((await pair({ code: (await newCode()).code, name: 'gone' })).name).toBe('gone');

  // Should the old host turn up after all, it hears of the Cancel.
  const back = await pair({ code: (await newCode()).code, name: 'gone', journalId: host.journalId });
  expect(back).toMatchObject({ runnerId: host.runnerId, name: 'gone-2' });
  await Object.assign(host, { token: back.token }).connect();
  await until(async () => (await steward.prisma.command.count({ where: { cardId: id, handledAt: null } })) === 0);
  expect(host.commandsFor({ id }).map(({ order }) => order.verb)).toEqual(['cancel']);
});
