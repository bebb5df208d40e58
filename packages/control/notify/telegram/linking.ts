/** One-time codes, made in the web app and redeemed in Telegram: for a person's own chat, or a project's group. */
import { minutes } from '@steward/core';
import type { LinkCode } from '@steward/db';
import type { TelegramLink } from '@steward/protocol';
import type { Caller } from '../../access/caller.ts';
import { enterProject } from '../../access/roles.ts';
import { hashSecret } from '../../access/secrets.ts';
import { recordProjectActivity } from '../../activity/record.ts';
import type { Control } from '../../control.ts';
import { newId } from '../../ids.ts';
import { Refusal } from '../../refusal.ts';
import { iso, type Store, transact } from '../../store.ts';
import { addChannel, announceChannel } from '../channels.ts';
import { type Address, ownChannelOf, placeOf, TELEGRAM } from './places.ts';
import { NO_BOT } from './trouble.ts';

const CODE_MS = minutes(10);
/** Letters and digits only: Telegram's apps rewrite `--` and `__` as they are typed. */
const CODE_CHARS = 20;

/** `name` is what the chat will be called. */
type Redemption = Address & { hash: string; name: string };

/** It takes the place of the person's last one for the same purpose. */
function makeLink({ prisma }: Control, userId: string, projectId: string | null): Promise<TelegramLink> {
  const code = newId(CODE_CHARS);
  const expiresAt = new Date(Date.now() + CODE_MS);
  return transact(prisma, async (tx) => {
    const bot = await tx.telegramBot.findFirst();
    if (!bot) throw new Refusal('CONFLICT', NO_BOT);
    await tx.linkCode.deleteMany({ where: { userId, projectId } });
    await tx.linkCode.create({ data: { hash: hashSecret(code), userId, projectId, expiresAt } });
    return {
      url: `https://t.me/${bot.username}?${projectId ? 'startgroup' : 'start'}=${code}`,
      command: projectId ? `/link@${bot.username} ${code}` : `/start ${code}`,
      expiresAt: iso(expiresAt),
    };
  });
}

export const makeChatLink = (control: Control, caller: Caller): Promise<TelegramLink> =>
  makeLink(control, caller.id, null);

export async function makeGroupLink(
  control: Control,
  caller: Caller,
  input: { project: string },
): Promise<TelegramLink> {
  const project = await enterProject(control.prisma, caller, input.project, 'administrator');
  if ((await control.prisma.channel.count({ where: { ...TELEGRAM, userId: caller.id } })) === 0) {
    throw new Refusal('CONFLICT', 'Link your own Telegram account first, under Channels, so that the bot knows you.');
  }
  return makeLink(control, caller.id, project.id);
}

export function unlinkChat({ prisma }: Control, { id: userId }: Caller): Promise<void> {
  return transact(prisma, async (tx) => {
    await tx.channel.deleteMany({ where: { ...TELEGRAM, userId } });
    await tx.linkCode.deleteMany({ where: { userId } });
    await announceChannel(tx, { userId });
  });
}

async function findCode(tx: Store, hash: string): Promise<LinkCode> {
  const code = await tx.linkCode.findFirst({ where: { hash, expiresAt: { gt: new Date() } } });
  if (code) return code;
  throw new Refusal('NOT_FOUND', 'This link has expired or has been used. Make a new one in Steward, under Channels.');
}

async function spend(tx: Store, { hash, userId }: LinkCode): Promise<void> {
  await tx.linkCode.deleteMany({ where: { hash } });
  await announceChannel(tx, { userId });
}

const channelOf = ({ name, chatId, topicId }: Redemption): Parameters<typeof addChannel>[1] => ({
  ...TELEGRAM,
  name,
  address: { chatId, topicId },
  place: placeOf({ chatId, topicId }),
});

export function linkChat({ prisma }: Control, sent: Redemption): Promise<string> {
  return transact(prisma, async (tx) => {
    const code = await findCode(tx, sent.hash);
    const { userId, projectId } = code;
    if (projectId) throw new Refusal('BAD_REQUEST', 'This code is for a group. Send it in the group or topic.');
    if (((await ownChannelOf(tx, sent.chatId))?.userId ?? userId) !== userId) {
      throw new Refusal(
        'CONFLICT',
        'This Telegram account is linked to someone else in Steward. Unlink it there first.',
      );
    }
    await addChannel(tx, { ...channelOf(sent), userId });
    await spend(tx, code);
    const user = await tx.user.findUniqueOrThrow({ where: { id: userId } });
    return `Linked to ${user.name}. Steward will tell you here when something needs you. Try /status, or /help.`;
  });
}

/** Whoever reads a person's own code in a group could become them, so it stops working. */
export async function cancelExposedCode(store: Store, hash: string): Promise<boolean> {
  const code = await store.linkCode.findFirst({ where: { hash, projectId: null } });
  if (code) await spend(store, code);
  return code !== null;
}

export function linkGroup({ prisma }: Control, caller: Caller, sent: Redemption): Promise<string> {
  return transact(prisma, async (tx) => {
    const code = await findCode(tx, sent.hash);
    if (code.userId !== caller.id) throw new Refusal('FORBIDDEN', 'Only the person who made this link can use it.');
    const project = await enterProject(tx, caller, code.projectId ?? '', 'administrator');
    const { zone } = await tx.user.findUniqueOrThrow({ where: { id: caller.id } });
    await addChannel(tx, { ...channelOf(sent), projectId: project.id, zone });
    await spend(tx, code);
    await recordProjectActivity(tx, project.id, 'settings', `Added the Telegram group ${sent.name}`, caller.name);
    return `${project.name} posts here now. Everyone here can read it; only its linked members are heard.`;
  });
}
