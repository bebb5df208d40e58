import { seconds } from '@steward/core';
import type { Control } from '../../control.ts';
import { describeFault } from '../../faults.ts';
import type { Carrier, Outcome, Parcel } from '../carrier.ts';
import { type Bot, openBot } from './client.ts';
import { type Address, address, followGroup, isGroup } from './places.ts';
import { showPost } from './series.ts';
import {
  describeBotTrouble,
  describeChatTrouble,
  NO_BOT,
  TOKEN_UNREADABLE,
  type Trouble,
  troubleOf,
} from './trouble.ts';

function outcomeOf(trouble: Trouble, { username }: Bot, to: Address): Outcome {
  if (trouble.kind === 'wait') return { result: 'wait', forMs: trouble.forMs };
  if (trouble.kind === 'token') return { result: 'broken', problem: describeBotTrouble(trouble) };
  if (trouble.kind === 'refused') {
    return { result: 'refused', problem: `Telegram refused a message (${trouble.detail}). Read it in the web app.` };
  }
  const problem = describeChatTrouble(trouble.kind, username, isGroup(to));
  return problem ? { result: 'broken', problem } : { result: 'failed', problem: describeBotTrouble(trouble) };
}

async function carryTo(control: Control, to: Address, parcel: Parcel, signal: AbortSignal): Promise<Outcome> {
  const stored = await control.prisma.telegramBot.findFirst();
  const bot = stored && openBot(control, stored);
  if (!bot) return { result: 'broken', problem: stored ? TOKEN_UNREADABLE : NO_BOT };
  try {
    return { result: 'carried', receipt: await showPost(control.prisma, { ...to, bot, signal }, parcel) };
  } catch (error) {
    const trouble = troubleOf(error);
    if (trouble.kind !== 'moved' || trouble.chatId === to.chatId) return outcomeOf(trouble, bot, to);
    await followGroup(control, to.chatId, trouble.chatId);
    return carryTo(control, { chatId: trouble.chatId, topicId: null }, parcel, signal);
  }
}

export const telegramCarrier: Carrier = {
  /** Telegram allows about a message a second in a chat, and twenty a minute in a group. */
  gapMs: ({ projectId }) => seconds(projectId ? 3 : 1),

  async carry(control, channel, parcel, signal) {
    try {
      return await carryTo(control, address.parse(channel.address), parcel, signal);
    } catch (error) {
      control.log.error(describeFault(error), 'A message for Telegram could not be prepared');
      return { result: 'failed', problem: 'Steward could not prepare a message. It keeps trying; its log says more.' };
    }
  },
};
