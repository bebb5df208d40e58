import { openControl } from '@steward/control';
import { hours } from '@steward/core';
import { DateTime } from 'luxon';
import { expect, test, vi } from 'vitest';
import { probeChannels } from '../../../packages/control/notify/health.ts';
import { postOnce } from '../../../packages/control/notify/posts.ts';
import { tell } from '../../../packages/control/notify/tell.ts';
import { prune } from '../../../packages/control/prune.ts';
import { openDatabase } from '../../../packages/db/index.ts';
import { shareOutbox } from './outbox.fixture.ts';
import { incidentOfSlot, slotOf, until } from './runner.fixture.ts';
import { refusalOf, SECRET } from './steward.fixture.ts';

const world = shareOutbox();
const { steward, stick, recover, idle, linked } = world;
const SILENT = 'silent on build-2 · nothing has happened for too long';
const titles = ({ texts }) => texts.map((text) => text.split(' · ')[0]);
const channelOf = async ({ api }) => (await api.channels.list({}))[0];
const fixed = (text) => ({ lines: [[text]], excerpt: null, buttons: [], silent: false });

test('an escalation is one line with a link, a changed reason is told again, and recovery is a quiet edit', async () => {
  const { chat } = await linked('operator');
  const stuck = await stick('Fix <b>login</b> · now');
  await idle();
  expect(chat.messages).toMatchObject([{ text: `Fix <b>login</b> · now · ${SILENT}`, silent: false }]);
  expect(chat.messages[0].links).toEqual([
    { text: 'Fix <b>login</b> · now', url: `${steward.url}/p/${steward.project.name}?card=${stuck.taskId}` },
  ]);

  const prompt = await world.escalate(stuck, 'permission_prompt', 'permission_prompt');
  await idle();
  expect(chat.messages).toMatchObject([
    { text: expect.stringMatching(/^Changed · .* → now permission prompt/), buttons: [] },
    { text: expect.stringContaining('permission prompt on build-2'), silent: false },
  ]);

  await recover(prompt);
  await idle();
  const settled = { text: expect.stringMatching(/^Settled · .* → the work moved again$/), buttons: [] };
  expect(chat.messages).toMatchObject([settled, { ...settled, edits: 1 }]);
});

test('a burst is one message, kept current, and each person’s covers only their own projects', async () => {
  const other = await steward.addProject();
  const [ann, bob] = [await linked('operator'), await linked('viewer', other)];
  await ann.api.me.update({ zone: 'Asia/Kolkata' });
  const reset = { resetsAt: Date.parse('2099-01-05T09:30:00Z') };
  const first = await stick('One', 'quota', 'usage_limit', reset);
  const slot = await steward.runner.slot(slotOf(steward.project, 'mine'));
  await world.escalate(incidentOfSlot(slot, reset), 'quota', 'usage_limit');
  await stick('Elsewhere', 'quota', 'usage_limit', { project: other });
  await idle();
  expect(ann.chat.texts).toEqual(['Usage limit · 2 sessions on build-2 · resets Mon 5 Jan 15:00 GMT+5:30']);
  expect(ann.chat.messages[0].links[0].url).toBe(`${steward.url}/fleet`);
  expect(bob.chat.texts).toEqual(['Elsewhere · quota on build-2 · the usage limit is reached']);

  await recover(first);
  await idle();
  expect(ann.chat.texts).toEqual([expect.stringContaining('2 sessions on build-2 · 1 still stuck')]);
  expect(bob.chat.messages[0].edits).toBe(0);
});

test('the edits of a burst are gathered, and hold up no new message', async () => {
  await world.stop();
  world.start({ editGapMs: hours(1) });
  const { chat } = await linked('operator');
  await stick('One', 'api_error', 'login_needed');
  await idle();
  for (const title of ['Two', 'Three', 'Four']) await stick(title, 'api_error', 'login_needed');
  await stick('Apart');
  await idle();
  expect(titles(chat)).toEqual(['One', 'Apart']);

  await world.stop();
  await steward.prisma.post.updateMany({ data: { notBefore: new Date() } });
  world.start();
  await idle();
  expect(chat.messages[0]).toMatchObject({ text: 'Login expired · 4 sessions on build-2', edits: 1 });
});

test('the pane’s tail goes along only if the project ships content when it is sent', async () => {
  const { chat } = await linked('viewer');
  const ship = (shipContent) => steward.owner.projects.set({ project: steward.project.id, shipContent });
  await ship(true);
  await stick('Shown', 'silent', 'idle', { excerpt: '$ make <all>' });
  await idle();
  await world.stop();
  await stick('Held', 'silent', 'idle', { excerpt: '$ make <all>' });
  await ship(false);
  world.start();
  await idle();
  expect(chat.texts.map((text) => text.includes('$ make <all>'))).toEqual([true, false]);
});

test('a muted project is only in the web app, quiet hours make no sound, and someone removed hears no more', async () => {
  const [muted, asleep, leaving] = [await linked('viewer'), await linked('viewer'), await linked('viewer')];
  const project = steward.project.id;
  await muted.api.channels.mute({ project, muted: true });
  const local = (offset) => DateTime.now().setZone('Pacific/Auckland').plus({ hours: offset }).toFormat('HH:mm');
  await asleep.api.me.update({ zone: 'Pacific/Auckland' });
  await asleep.api.channels.setQuietHours({ quietHours: { from: local(-1), until: local(1) } });
  const first = await stick('First');
  await idle();
  expect([muted, asleep, leaving].map(({ chat }) => chat.messages.map(({ silent }) => silent))).toEqual([
    [],
    [true],
    [false],
  ]);
  expect(await steward.notificationsOf(steward.project, muted.api)).toHaveLength(1);

  await world.stop();
  await stick('Second');
  const channelIds = [(await channelOf(leaving)).id];
  await postOnce(steward.prisma, { key: 'digest', channelIds, message: fixed('Digest'), projectIds: [project] });
  await steward.owner.members.remove({ project, id: leaving.member.id });
  await asleep.api.channels.mute({ project, muted: true });
  await recover(first);
  world.start();
  await idle();
  expect(leaving.chat.texts).toEqual([`First · ${SILENT}`]);
  expect(titles(asleep.chat)).toEqual(['Settled']);
  const same = { quietHours: { from: '22:00', until: '22:00' } };
  expect(await refusalOf(asleep.api.channels.setQuietHours(same))).toMatch(/^400 .*must differ from the start/);
});

test('nothing is lost or reordered through a 429 and 5xx, and the trouble shows and clears by itself', async () => {
  const ann = await linked('viewer');
  world.bot.fail('sendMessage', { status: 429, retryAfter: 1 });
  await stick('One');
  await until(() => world.bot.calls.some(({ status }) => status === 429));
  world.bot.fail('sendMessage', { status: 502, times: 1000 });
  for (const title of ['Two', 'Three']) await stick(title);
  await until(async () => (await channelOf(ann)).failing);
  expect((await channelOf(ann)).waiting).toBe(3);
  expect(world.bot.calls.filter(({ status }) => status === 429)).toHaveLength(1);

  world.bot.heal();
  await until(async () => !(await channelOf(ann)).failing);
  await idle();
  expect(titles(ann.chat)).toEqual(['One', 'Two', 'Three']);
});

test('a blocked bot holds up nobody else, and once unblocked gets one sound, not a flood', async () => {
  const [ann, bob] = [await linked('viewer'), await linked('viewer')];
  ann.chat.standing = 'kicked';
  await recover(await stick('Gone 1'), await stick('Gone 2'));
  for (const title of ['Live 1', 'Live 2']) await stick(title);
  await until(() => bob.chat.texts.at(-1)?.startsWith('Live 2'));
  const { id, failing } = await until(async () => (await channelOf(ann)).failing && channelOf(ann));
  expect(failing.problem).toMatch(/block/);
  expect(await probeChannels(steward.control, ann.member)).toMatchObject([{ problem: failing.problem }]);
  expect(await refusalOf(ann.api.channels.test({ id }))).toBe(`409 ${failing.problem}`);
  expect(await refusalOf(bob.api.channels.test({ id }))).toMatch(/^404/);

  await steward.prisma.post.updateMany({
    where: { channelId: id },
    data: { notBefore: new Date(Date.now() - hours(1)) },
  });
  ann.addBot();
  await until(() => ann.chat.messages.length === 3);
  expect(ann.chat.messages.map(({ text, silent }) => [text, silent])).toEqual([
    [expect.stringMatching(/^2 things came and went.*\nSettled · Gone 1.*\nSettled · Gone 2/), true],
    [`Live 1 · ${SILENT}`, false],
    [`Live 2 · ${SILENT}`, true],
  ]);
  expect(await channelOf(ann)).toMatchObject({ failing: null });
});

test.each([['One'], ['One', 'Two']])(
  'what was only told as over sounds when it comes back, and only the first time (%#)',
  async (...names) => {
    const { chat } = await linked('viewer');
    const takeUp = (incident) => steward.runner.incident('acted', { ...incident, status: 'open' });
    await world.stop();
    const incidents = [];
    for (const title of names) incidents.push(await takeUp(await stick(title)));
    await steward.prisma.post.updateMany({ data: { notBefore: new Date(Date.now() - hours(1)) } });
    world.start();
    await stick('Other');
    await idle();

    for (let times = 0; times < 2; times++) {
      await takeUp(incidents[0]);
      await idle();
      await world.escalate(incidents[0], 'silent', 'no_activity');
      await idle();
    }
    expect(chat.messages).toMatchObject([
      { text: expect.stringMatching(/Changed · One .* → Steward is on it again/), silent: true },
      { text: `Other · ${SILENT}`, silent: false },
      { text: `One · ${SILENT}`, silent: false, edits: 2 },
    ]);
  },
);

test('a crash between sending and marking repeats the message, and loses none', async () => {
  const { chat } = await linked('viewer');
  await world.stop();
  // From the moment that a message is out, nothing that this outbox does reaches the database.
  let isDead = false;
  const prisma = steward.prisma.$extends({
    query: {
      $allOperations({ args, query }) {
        isDead ||= chat.messages.length > 0;
        return isDead ? Promise.reject(new Error('The process is gone')) : query(args);
      },
    },
  });
  world.start({ leaseMs: 300 }, { ...steward.control, prisma });
  const stuck = await stick('One');
  await until(() => isDead);
  await world.stop();
  await stick('Two');

  world.start();
  await idle();
  await recover(stuck);
  await idle();
  expect(titles(chat)).toEqual(['One', 'Settled', 'Two']);
});

test('two outboxes send each message once and in order, and an idle one asks the database nothing', async () => {
  const people = [await linked('viewer'), await linked('viewer')];
  const database = await openDatabase(steward.databaseUrl);
  const second = await openControl({
    database,
    secret: SECRET,
    log: steward.log,
    telegramApi: steward.control.telegramApi,
  });
  world.start({}, second);
  const channelIds = await Promise.all(people.map(async (person) => (await channelOf(person)).id));
  const texts = Array.from({ length: 12 }, (_, index) => `Message ${index}`);
  for (const key of [...texts, ...texts]) await postOnce(steward.prisma, { key, channelIds, message: fixed(key) });
  await idle();
  await world.stop();
  await second.close();
  await database.close();
  expect(people.map(({ chat }) => chat.texts)).toEqual([texts, texts]);

  const queried = vi.fn(({ args, query }) => query(args));
  world.start({}, { ...steward.control, prisma: steward.prisma.$extends({ query: { $allOperations: queried } }) });
  await steward.startCard(steward.project);
  await world.stop();
  expect(queried).toHaveBeenCalledTimes(1);
});

test('a spent budget is one message in its own words, and it and a notice link to Spend', async () => {
  const { chat } = await linked('viewer');
  const about = { projectId: steward.project.id, cardId: null, subject: 'budget' };
  await tell(steward.prisma, about, [{ key: 'notice', text: 'Budget · 80% is used' }]);
  await stick('First', 'api_error', 'budget_spent');
  await steward.prisma.notification.updateMany({ data: { joinedAt: new Date(Date.now() - hours(5)) } });
  await stick('Second', 'session_ended', 'budget_spent');
  await idle();
  expect(titles(chat)).toEqual(['Budget', 'First']);
  expect(chat.messages.map(({ links }) => links[0].url)).toEqual([`${steward.url}/spend`, `${steward.url}/spend`]);
});

test('old posts are pruned, but not while their news is unsettled', async () => {
  const ann = await linked('viewer');
  await postOnce(steward.prisma, { key: 'old', channelIds: [(await channelOf(ann)).id], message: fixed('Old') });
  await recover(await stick('Over'));
  await stick('Still stuck');
  await idle();
  await prune(steward.control, Date.now() + hours(29 * 24));
  expect(await steward.prisma.post.count()).toBe(3);
  await prune(steward.control, Date.now() + hours(31 * 24));
  expect(await steward.prisma.post.count()).toBe(1);
});
