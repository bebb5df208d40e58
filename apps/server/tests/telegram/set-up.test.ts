import { prune } from '@steward/control';
import { hours, minutes } from '@steward/core';
import { expect, test } from 'vitest';
import { botProblem } from '../../../../packages/control/notify/telegram/bot.ts';
import { until } from '../runner.fixture.ts';
import { refusalOf } from '../steward.fixture.ts';
import { nextIn, say, shareBot } from './bot.fixture.ts';

const world = shareBot();
const { steward } = world;

test('a token that is malformed, unknown or cannot be checked is refused, and the bot stays', async () => {
  const set = (token) => refusalOf(steward.owner.telegram.setBot({ token }));
  expect(await set('123/../getMe')).toMatch(/^400 token should look like/);
  expect(await set('123:unknown')).toMatch(/^400 Telegram does not know this token/);
  const other = world.telegram.addBot('other_bot');
  other.fail('getMe', { status: 502 });
  expect(await set(other.token)).toMatch(/^503 Telegram did not answer, so nothing was saved/);
  expect(await say(world.ann, '/status')).toContain('Nothing needs you');
  expect(world.bot.menu.map(({ command }) => command)).toContain('status');
});

test('the token and the codes are in no row, answer or log, whatever goes wrong', async () => {
  const { bot } = world;
  const { owner, prisma } = steward;
  const code = (await owner.telegram.link()).url.split('=')[1];
  const { channelId: id } = (await owner.telegram.get()).chat;
  const answers = [];
  for (const status of [400, 401, 500, 502]) {
    bot.fail('sendMessage', { status, description: `Cannot POST /bot${bot.token}/sendMessage` });
    answers.push(await refusalOf(owner.channels.test({ id })), await owner.telegram.get());
  }
  bot.fail('getUpdates', { status: 502, times: Infinity });
  await until(world.botProblem);
  const rows = [await prisma.telegramBot.findMany(), await prisma.linkCode.findMany(), await prisma.channel.findMany()];
  const seen = JSON.stringify([answers, rows, steward.logged]);
  expect(seen).toContain('Cannot POST /bot[token]');
  expect([bot.token.split(':')[1], code].filter((secret) => seen.includes(secret))).toEqual([]);
});

test('a revoked token shows, and a new one is used at once with nothing lost', async () => {
  const { bot, ann } = world;
  bot.revoke();
  await expect.poll(world.botProblem).toMatch(/no longer accepts the bot’s token/);
  expect(await botProblem(steward.control)).toMatch(/no longer accepts/);
  await world.escalate('Stuck meanwhile');
  await expect.poll(world.chatProblem).toMatch(/no longer accepts/);
  ann.send('/tasks');

  await steward.owner.telegram.setBot({ token: ` ${bot.token}\n` });
  await expect.poll(() => ann.chat.texts.filter((text) => text.includes('Stuck meanwhile'))).toHaveLength(2);
  expect([await world.botProblem(), await world.chatProblem(), await botProblem(steward.control)]).toEqual([
    null,
    null,
    null,
  ]);
});

test('with another bot, chats stay linked, and what waits arrives after /start', async () => {
  const other = world.telegram.addBot('other_bot');
  const group = await world.addGroup(world.bot.group('Team'));
  await steward.owner.telegram.setBot({ token: other.token });
  expect((await steward.owner.channels.list({})).map(({ failing }) => failing.problem)).toEqual([
    '@other_bot cannot write to this chat yet. Open it in Telegram and send /start.',
    '@other_bot is not in this group. Add it there, and what is waiting will arrive.',
  ]);
  await world.escalate('Stuck meanwhile');
  const ann = other.person('Ann', world.ann.user.id);
  ann.send('/start');
  await expect.poll(() => ann.chat.texts.join()).toContain('Stuck meanwhile');
  expect([await world.chatProblem(), group.texts.length]).toEqual([null, 1]);
});

test('a token that no longer unseals says so, until it is pasted again', async () => {
  await steward.prisma.telegramBot.updateMany({ data: { sealedToken: 'v1.sealed.under.another' } });
  expect(await world.botProblem()).toMatch(/cannot be read, because Steward’s secret has changed/);
  const { channelId: id } = (await steward.owner.telegram.get()).chat;
  expect(await refusalOf(steward.owner.channels.test({ id }))).toMatch(/^409 The bot’s token cannot be read/);
  await steward.owner.telegram.setBot({ token: world.bot.token });
  expect(await say(world.ann, '/help')).toContain('/task show');
  expect([await world.botProblem(), await world.chatProblem()]).toEqual([null, null]);
});

test('removing the bot unlinks everything and ends the polling', async () => {
  await world.addGroup(world.bot.group('Team'));
  await steward.owner.telegram.removeBot();
  await until(() => !world.bot.updates.isPolled);
  expect(await steward.owner.telegram.get()).toEqual({ bot: null, chat: null, openLinks: [] });
  expect([await steward.owner.channels.list({}), await botProblem(steward.control)]).toEqual([[], null]);
  expect(await refusalOf(steward.owner.telegram.link())).toMatch(/^409 Steward has no Telegram bot/);
});

test('a link works once, for ten minutes, and only the newest', async () => {
  const { api, name } = await steward.addMember(steward.project, 'viewer');
  const [bob, eve] = [world.bot.person('Bob'), world.bot.person('Eve')];
  const [replaced, late] = [await api.telegram.link(), await api.telegram.link()];
  expect(Math.round((Date.parse(late.expiresAt) - Date.now()) / minutes(1))).toBe(10);
  expect(await say(bob, replaced.command)).toMatch(/^This link has expired or has been used/);
  await steward.prisma.linkCode.updateMany({ data: { expiresAt: new Date() } });
  expect(await say(bob, late.command)).toMatch(/^This link has expired/);

  const { command } = await api.telegram.link();
  expect(command).toMatch(/^\/start [a-z\d]{20}$/);
  expect(await say(bob, command)).toMatch(`Linked to ${name}.`);
  expect(await say(eve, command)).toMatch(/^This link has expired/);
  expect(await api.telegram.get()).toMatchObject({ chat: { name: '@bob', problem: null }, openLinks: [] });
});

test('one Telegram account is one person, and one person has one account', async () => {
  const { api } = await steward.addMember(steward.project, 'viewer');
  expect(await world.link(world.ann, api)).toMatch(/is linked to someone else/);
  const newPhone = world.bot.person('Annie');
  await world.link(newPhone, steward.owner);
  expect(await say(world.ann, '/status')).toMatch(/^This Telegram account is not linked/);
  await steward.owner.telegram.unlink();
  expect(await say(newPhone, '/status')).toMatch(/^This Telegram account is not linked/);
});

test('a group is added only by the administrator who made the link, while they still are one', async () => {
  const { bot, ann } = world;
  const project = steward.project.id;
  const unlinked = await steward.addMember(steward.project, 'administrator');
  expect(await refusalOf(unlinked.api.telegram.linkGroup({ project }))).toMatch(/^409 Link your own Telegram account/);

  const bob = await world.linked('Bob', 'administrator');
  const chat = bot.group('Team <b>');
  const { url, command } = await bob.api.telegram.linkGroup({ project });
  bot.person('Eve').open(url, chat);
  expect(await say(ann, command, { chat })).toBe('Only the person who made this link can use it.');
  expect(await say(bob, command)).toMatch(/^This code is for a group/);
  expect((await nextIn(chat, () => bob.open(url, chat))).text).toMatch(`${steward.project.name} posts here now`);
  expect(await steward.owner.channels.list({ project })).toMatchObject([{ kind: 'telegram', name: 'Team <b>' }]);

  const second = await bob.api.telegram.linkGroup({ project });
  await steward.owner.members.setRole({ project, id: (await bob.api.me.get()).id, role: 'operator' });
  expect(await say(bob, second.command, { chat })).toMatch(/^You are an operator/);
});

test('a person’s own code that is sent in a group stops working', async () => {
  const chat = await world.addGroup(world.bot.group('Team'));
  const { api } = await steward.addMember(steward.project, 'operator');
  const { command } = await api.telegram.link();
  expect(await say(world.bot.person('Bob'), command, { chat })).toMatch(/has been cancelled/);
  expect(await say(world.bot.person('Eve'), command)).toMatch(/^This link has expired/);
});

test('words are dropped once handled, and all else is pruned in time', async () => {
  const { prisma, control } = steward;
  await say(world.ann, 'my private words');
  await world.settled();
  await steward.owner.telegram.link();
  const kept = async () => [await prisma.telegramUpdate.count(), await prisma.linkCode.count()];
  await prune(control, Date.now());
  expect(await kept()).toEqual([2, 1]);
  expect((await prisma.telegramUpdate.findMany()).map(({ heard }) => heard)).toEqual([null, null]);
  await prune(control, Date.now() + hours(49));
  expect(await kept()).toEqual([0, 0]);
});
