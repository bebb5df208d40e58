/** While a person waits for a reply, the chat shows that the bot is typing, or is told once that the runner is away. */
import { hours, seconds } from '@steward/core';
import type { Conversation, Utterance } from '@steward/db';
import type { Control } from '../../control.ts';
import { speakIn } from '../../conversations/report.ts';
import { unheard } from '../../conversations/utterances.ts';
import { changeProject, RUNNER_REF } from '../../store.ts';
import { type Bot, forGrammy } from './client.ts';

/** Telegram shows it for five seconds. */
const TYPING_MS = seconds(4);
const LONGEST_TURN_MS = hours(2);
/** A runner that is frozen still counts as connected for a while. */
const HEARD_WITHIN_MS = seconds(30);

type Attended = Conversation & { runner: { name: string }; utterances: Utterance[] };

async function excuse({ prisma }: Control, conversation: Attended): Promise<void> {
  const waiting = conversation.utterances;
  const untold = waiting.filter(({ excused }) => !excused).map(({ id }) => id);
  if (untold.length === 0) return;
  const line = `The runner ${conversation.runner.name} is away. What you write here waits for it, for up to a day.`;
  await changeProject(prisma, conversation.projectId, async (tx) => {
    const where = { ...unheard(), id: { in: untold } };
    const { count } = await tx.utterance.updateMany({ where, data: { excused: true } });
    if (count > 0 && untold.length === waiting.length) await speakIn(tx, conversation, `away ${untold[0]}`, line);
  });
}

/** Returns a step, which says how long to rest. */
export function attendantFor(control: Control, { api }: Bot, signal: AbortSignal): () => Promise<number> {
  const typedAt = new Map<string, number>();

  async function showTyping({ id, chatId, topicId }: Conversation): Promise<void> {
    if (Date.now() - (typedAt.get(id) ?? 0) < TYPING_MS / 2) return;
    typedAt.set(id, Date.now());
    const where = { message_thread_id: topicId ?? undefined };
    await api.sendChatAction(Number(chatId), 'typing', where, forGrammy(signal)).catch(() => false);
  }

  async function attend(conversation: Attended): Promise<void> {
    const isLate = conversation.utterances.some(({ at }) => Date.now() - at.getTime() > HEARD_WITHIN_MS);
    if (isLate || !control.links.has(conversation.runnerId)) await excuse(control, conversation);
    else if (conversation.workingSince) await showTyping(conversation);
  }

  return async () => {
    const working = { workingSince: { gt: new Date(Date.now() - LONGEST_TURN_MS) } };
    const conversations = await control.prisma.conversation.findMany({
      where: { chatId: { not: null }, OR: [working, { utterances: { some: { ...unheard(), excused: false } } }] },
      include: { runner: RUNNER_REF, utterances: { where: unheard(), orderBy: { seq: 'asc' } } },
    });
    for (const id of typedAt.keys()) if (!conversations.some((each) => each.id === id)) typedAt.delete(id);
    await Promise.all(conversations.map(attend));
    return conversations.length > 0 ? TYPING_MS : Number.POSITIVE_INFINITY;
  };
}
