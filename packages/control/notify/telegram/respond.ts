/** What the bot does about each thing that it hears. Only a linked person is heard, and with their own roles. */
import { seconds } from '@steward/core';
import type { Caller } from '../../access/caller.ts';
import { type LateAnswer, orRefusal as linesOrRefusal } from '../../chat/asking.ts';
import { answerCommand } from '../../chat/commands.ts';
import type { Control } from '../../control.ts';
import { describeFault } from '../../faults.ts';
import { Refusal } from '../../refusal.ts';
import { transact } from '../../store.ts';
import { mendChannels } from '../channels.ts';
import type { Line } from '../message.ts';
import { press, replyTo } from '../responses.ts';
import { queueAnswer, wakeBot } from './answers.ts';
import { type Bot, forGrammy } from './client.ts';
import type { Heard, Pressed, Said } from './heard.ts';
import { cancelExposedCode, linkChat, linkGroup } from './linking.ts';
import { callerOf, channelsAt, flagChannels, followGroup, inChat, isGroup } from './places.ts';
import { readButton, receiptOf, receiptPrefix } from './receipts.ts';
import { isChatter, talk, talkIn, warnOfPrivacy, worldsAt } from './talk.ts';
import { describeAbsence } from './trouble.ts';

const HOW_TO_LINK = 'This Telegram account is not linked to Steward. Sign in to Steward, and link it under Channels.';
const HINT =
  'To answer a question, reply to its message with text. /status says what needs you, and /help lists the rest.';
const ONLY_TEXT = 'A conversation hears only text that you write yourself, so this was not passed on.';
const EXPOSED = 'That code was for a private chat, so it has been cancelled. Make a new one in Steward.';
const UNKNOWN_BUTTON = 'That button no longer applies, so nothing was done.';

const POP_UP_CHARS = 200;
const POP_UP_MS = seconds(5);

async function orRefusal(line: Promise<string>): Promise<{ text: string; refused: boolean }> {
  try {
    return { text: await line, refused: false };
  } catch (error) {
    if (error instanceof Refusal) return { text: error.message, refused: true };
    throw error;
  }
}

const inOneLine = async (line: Promise<string>): Promise<Line[]> => [[(await orRefusal(line)).text]];

function answerLater({ prisma, log }: Control, said: Said, answer: Promise<LateAnswer>): void {
  const queue = (late: LateAnswer): Promise<void> =>
    transact(prisma, async (tx) => {
      await queueAnswer(tx, said, { ...late, repliesTo: said.messageId });
      await wakeBot(tx);
    });
  answer.then(queue).catch((error: unknown) => log.error(describeFault(error), 'An answer for Telegram was lost'));
}

async function answerPerson(control: Control, bot: Bot, caller: Caller, said: Said): Promise<Line[]> {
  const { prisma } = control;
  const spoken = await talkIn(prisma, bot, said);
  if (spoken && (await talk(control, caller, bot, spoken))) return [];
  switch (said.kind) {
    case 'code':
      return [[await linkGroup(control, caller, said)], ...(await warnOfPrivacy(control, bot, said))];
    case 'command': {
      const channels = isGroup(said) ? await channelsAt(prisma, said) : null;
      const projectIds = channels?.flatMap(({ projectId }) => projectId ?? []) ?? null;
      const later = (answer: Promise<LateAnswer>): void => answerLater(control, said, answer);
      const lines = await answerCommand(control, caller, { text: said.text, projectIds, later });
      return said.text === '/help' ? [...lines, ...(await warnOfPrivacy(control, bot, said))] : lines;
    }
    case 'reply': {
      const channelIds = (await prisma.channel.findMany({ where: inChat(said.chatId) })).map(({ id }) => id);
      const receipt = await receiptOf(prisma, receiptPrefix(bot.id, said.chatId), said.repliesTo);
      return [[await replyTo(control, caller, { channelIds, receipt, text: said.text })]];
    }
    default:
      if ((await worldsAt(prisma, said)).length > 0) return [[ONLY_TEXT]];
      return isGroup(said) ? [] : [[HINT]];
  }
}

async function answerMessage(control: Control, bot: Bot, said: Said): Promise<Line[]> {
  const { prisma } = control;
  const caller = await callerOf(control, said.fromId);
  if (isGroup(said)) {
    if (said.kind === 'code' && (await cancelExposedCode(prisma, said.hash))) return [[EXPOSED]];
    return caller && !(await isChatter(prisma, said)) ? linesOrRefusal(answerPerson(control, bot, caller, said)) : [];
  }
  if (said.kind === 'code') return inOneLine(linkChat(control, said));
  if (!caller)
    return (await prisma.telegramAnswer.count({ where: { chatId: said.chatId } })) > 0 ? [] : [[HOW_TO_LINK]];
  // They have just written, so the bot may write back.
  await mendChannels(prisma, { ...inChat(said.chatId), problem: { not: null } });
  return linesOrRefusal(answerPerson(control, bot, caller, said));
}

/** False if Telegram did not show it, as when the press has expired. */
function popUp({ api }: Bot, { queryId }: Pressed, line: string, insist: boolean): Promise<boolean> {
  const text = line.length > POP_UP_CHARS ? `${line.slice(0, POP_UP_CHARS - 1).replace(/\p{Surrogate}$/u, '')}…` : line;
  const soon = forGrammy(AbortSignal.timeout(POP_UP_MS));
  return api.answerCallbackQuery(queryId, { text, show_alert: insist }, soon).catch(() => false);
}

/** The answer pops up over the chat. If it cannot, or not in full, it comes as a message. */
async function answerPress(control: Control, bot: Bot, pressed: Pressed): Promise<Line[]> {
  const caller = await callerOf(control, pressed.fromId);
  const button = readButton(pressed.data);
  if (!caller || !button) {
    await popUp(bot, pressed, caller ? UNKNOWN_BUTTON : HOW_TO_LINK, true);
    return [];
  }
  const { text, refused } = await orRefusal(press(control, caller, button));
  return (await popUp(bot, pressed, text, refused)) && text.length <= POP_UP_CHARS ? [] : [[text]];
}

/** Returns what to say back in the same chat, which may be nothing. */
export async function respond(control: Control, bot: Bot, heard: Heard): Promise<Line[]> {
  switch (heard.kind) {
    case 'moved':
      await followGroup(control, heard.chatId, heard.to);
      return [];
    case 'standing': {
      const problem = describeAbsence(bot.username, isGroup(heard) ? 'group' : 'blocked');
      if (heard.isIn) await mendChannels(control.prisma, inChat(heard.chatId));
      else await flagChannels(control.prisma, inChat(heard.chatId), problem);
      return [];
    }
    case 'press':
      return answerPress(control, bot, heard);
    default:
      return answerMessage(control, bot, heard);
  }
}
