/** What a runner says of its conversations. Each reply is taken once, and waits as the bot's answers until it is sent. */
import type { Conversation } from '@steward/db';
import type { ConversationRecord, ConversationReply } from '@steward/protocol';
import { queueAnswer, wakeBot } from '../notify/telegram/answers.ts';
import { inChat } from '../notify/telegram/places.ts';
import type { Store } from '../store.ts';
import { DESK } from './names.ts';

export async function applyHeard(tx: Store, runnerId: string, id: string): Promise<void> {
  await tx.utterance.updateMany({ where: { id, conversation: { runnerId } }, data: { text: null } });
}

export async function applyTurn(
  tx: Store,
  runnerId: string,
  { id, projectId, working }: ConversationRecord,
): Promise<void> {
  const where = { id, projectId, runnerId };
  // A desk is the runner's own, and is known here only by its turns.
  if (id.startsWith(DESK)) {
    await tx.conversation.createMany({ data: { ...where, name: id.slice(DESK.length) }, skipDuplicates: true });
  }
  await tx.conversation.updateMany({
    where,
    data: { activeAt: new Date(), workingSince: working ? new Date() : null },
  });
  if (working) await wakeBot(tx);
}

/** For a snapshot, which may stand for their ends. */
export async function forgetTurns(tx: Store, runnerId: string): Promise<void> {
  await tx.conversation.updateMany({ where: { runnerId }, data: { workingSince: null } });
}

/** Nothing goes to a group that has left the project, or to a person who has. */
async function isStillLinked(tx: Store, projectId: string, chatId: number): Promise<boolean> {
  const readers = [{ projectId }, { user: { memberships: { some: { projectId } } } }];
  return (await tx.channel.count({ where: { AND: [inChat(chatId), { OR: readers }] } })) > 0;
}

/** Says it once for each `key`. */
export async function speakIn(tx: Store, conversation: Conversation, key: string, text: string): Promise<void> {
  const { id: conversationId, projectId, topicId } = conversation;
  if (conversation.chatId === null || text.trim() === '') return;
  const [chatId, replyId] = [Number(conversation.chatId), `${conversationId} ${key}`];
  const data = { id: replyId, conversationId };
  const { count } = await tx.conversationReply.createMany({ data, skipDuplicates: true });
  if (count === 0 || !(await isStillLinked(tx, projectId, chatId))) return;
  await queueAnswer(tx, { chatId, topicId }, { lines: [[text]], replyId });
  await wakeBot(tx);
}

export async function applyReply(tx: Store, runnerId: string, reply: ConversationReply): Promise<void> {
  const { conversationId: id, projectId, answers } = reply;
  const conversation = await tx.conversation.findFirst({ where: { id, projectId, runnerId } });
  if (!conversation) return;
  await tx.utterance.updateMany({ where: { conversationId: id, id: { in: answers } }, data: { text: null } });
  await speakIn(tx, conversation, reply.id, reply.text);
}
