/** What a person says is stored, and sent to the world's runner, in order, until its journal says that it was heard. */
import { hasRole, hours, LIMITS } from '@steward/core';
import type { Conversation, Prisma } from '@steward/db';
import { filledText, type ToRunner } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { enterProject, membershipsOf } from '../access/roles.ts';
import { hashSecret } from '../access/secrets.ts';
import type { Control } from '../control.ts';
import { Refusal } from '../refusal.ts';
import { changeProject, type Store } from '../store.ts';
import { conversationIdOf } from './names.ts';
import { A_WORLD, type World } from './worlds.ts';

const WAITS_MS = hours(24);
const MOST_WAITING = 50;
const MOST_PROJECTS = 200;

/** `name` is missing where Telegram did not say what the topic is called. */
type Saying = { chatId: number; topicId: number | null; name?: string; key: string; text: string };

export const unheard = (): Prisma.UtteranceWhereInput => ({
  text: { not: null },
  at: { gt: new Date(Date.now() - WAITS_MS) },
});

/** It stays with its runner, which has its history, for as long as that keeps the world. */
async function openConversation(tx: Store, world: World, { chatId, topicId, name }: Saying): Promise<Conversation> {
  const place = { projectId: world.id, chatId, topicId };
  const known = await tx.conversation.findFirst({ where: place });
  const runnerId = world.runnerIds.find((id) => id === known?.runnerId) ?? world.runnerIds[0] ?? '';
  const now = { runnerId, name: name ?? known?.name ?? `topic ${topicId}`, activeAt: new Date() };
  const id = known?.id ?? conversationIdOf(now.name, JSON.stringify(place));
  return tx.conversation.upsert({ where: { id }, create: { id, ...place, ...now }, update: { ...place, ...now } });
}

/** Saying it again under the same `key` does nothing. */
export async function say(control: Control, caller: Caller, world: World, saying: Saying): Promise<void> {
  const { key, text } = saying;
  const id = hashSecret(key).slice(0, 24);
  const fault = filledText(LIMITS.messageChars).safeParse(text).error?.issues[0]?.message;
  if (fault) throw new Refusal('BAD_REQUEST', `Your message ${fault}, so it was not sent.`);

  const { runnerId } = await changeProject(control.prisma, world.id, async (tx) => {
    await enterProject(tx, caller, world.id, 'operator');
    const conversation = await openConversation(tx, world, saying);
    const conversationId = conversation.id;
    if ((await tx.utterance.count({ where: { ...unheard(), conversationId, id: { not: id } } })) >= MOST_WAITING) {
      throw new Refusal('CONFLICT', `${MOST_WAITING} messages wait for the runner already, so this one was not kept.`);
    }
    const operated = (await membershipsOf(tx, caller)).filter(({ role }) => hasRole(role, 'operator'));
    const operates = operated.slice(0, MOST_PROJECTS).map((project) => project.id);
    const data = { id, conversationId, by: caller.name, text, operates };
    await tx.utterance.createMany({ data, skipDuplicates: true });
    return conversation;
  });
  control.queues.wake(runnerId);
}

/** `sent` has those that have gone out on this socket, and are still not heard. */
export async function sendUtterances(
  store: Store,
  runnerId: string,
  sent: Set<string>,
  send: (message: ToRunner) => void,
): Promise<void> {
  const rows = await store.utterance.findMany({
    where: { ...unheard(), conversation: { runnerId, project: { duties: { some: { ...A_WORLD, runnerId } } } } },
    include: { conversation: { select: { projectId: true } } },
    orderBy: { seq: 'asc' },
  });
  const fresh = rows.filter(({ id }) => !sent.has(id));
  sent.clear();
  for (const { id } of rows) sent.add(id);
  for (const { id, conversationId, conversation, by, at, text, operates } of fresh) {
    const said = { by, at: at.getTime(), text: text ?? '', operates };
    send({ type: 'say', utterance: { id, conversationId, projectId: conversation.projectId, ...said } });
  }
}
