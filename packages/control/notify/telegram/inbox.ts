/**
 * An update is stored before Telegram is told that it arrived, and marked as begun before it is acted on. So a crash
 * loses none, and can leave one half done, which its sender is told, but never has one done twice.
 */
import { Prisma } from '@steward/db';
import type { Update } from 'grammy/types';
import type { Control } from '../../control.ts';
import { describeFault } from '../../faults.ts';
import { type Store, transact } from '../../store.ts';
import type { Line } from '../message.ts';
import { queueAnswer } from './answers.ts';
import type { Bot } from './client.ts';
import { type Heard, hear, keyOf, type Listener } from './heard.ts';
import { callerOf, isGroup } from './places.ts';
import { respond } from './respond.ts';
import { isChatter, talkIn } from './talk.ts';

const UNSURE = 'It may not have been done: check with /status, and try again if need be.';

const UNHANDLED = { heard: { not: Prisma.DbNull } };

const mayLinkAGroup = ({ kind }: Heard): boolean => kind === 'code' || kind === 'moved';

/** A group's chatter is not stored, unless what came before it has yet to decide whether it is chatter. */
export async function storeUpdates(store: Store, listener: Listener, updates: Update[]): Promise<void> {
  const waiting = await store.telegramUpdate.findMany({ where: UNHANDLED });
  let isSettled = !waiting.some(({ heard }) => mayLinkAGroup(heard as Heard));
  const data = [];
  for (const update of updates) {
    const heard = hear(update, listener);
    if (!heard || (isSettled && (await isChatter(store, heard)))) continue;
    isSettled &&= !mayLinkAGroup(heard);
    data.push({ key: keyOf(update), heard });
  }
  await store.telegramUpdate.createMany({ data, skipDuplicates: true });
}

/** False for what changes nothing when it is done again, and for a stranger, who can do nothing twice. */
async function mustNotRepeat(control: Control, bot: Bot, heard: Heard): Promise<boolean> {
  if (heard.kind !== 'command' && heard.kind !== 'reply' && heard.kind !== 'press') return false;
  return !(await talkIn(control.prisma, bot, heard)) && (await callerOf(control, heard.fromId)) !== null;
}

async function actOn(control: Control, bot: Bot, heard: Heard, wasBegun: boolean): Promise<Line[]> {
  if (wasBegun && (await mustNotRepeat(control, bot, heard)))
    return [[`Steward was interrupted during this. ${UNSURE}`]];
  try {
    return await respond(control, bot, heard);
  } catch (error) {
    control.log.error(describeFault(error), 'An update from Telegram could not be handled');
    return [[`Something went wrong in Steward. ${UNSURE}`]];
  }
}

/** Handles the oldest that waits. False if there is none. */
export async function handleNext(control: Control, bot: Bot): Promise<boolean> {
  const { prisma } = control;
  const next = await prisma.telegramUpdate.findFirst({
    where: UNHANDLED,
    orderBy: { id: 'asc' },
  });
  if (!next) return false;
  const { id } = next;
  const heard = next.heard as Heard;
  const { count } = await prisma.telegramUpdate.updateMany({ where: { id, begun: false }, data: { begun: true } });
  const lines = await actOn(control, bot, heard, count === 0);
  await transact(prisma, async (tx) => {
    const done = await tx.telegramUpdate.updateMany({ where: { id }, data: { heard: Prisma.DbNull } });
    if (done.count === 0 || lines.length === 0 || !('messageId' in heard)) return;
    // In a group, or about a button, it would be unclear what is being answered.
    const repliesTo = isGroup(heard) || heard.kind === 'press' ? heard.messageId : null;
    await queueAnswer(tx, heard, { lines, repliesTo });
  });
  return true;
}
