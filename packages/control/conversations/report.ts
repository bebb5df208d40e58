/** What a runner says of its conversations. Each reply is taken once, and waits as the bot's answers until it is sent. */
import type { Conversation } from '@steward/db';
import type { ConversationReply } from '@steward/protocol';
import { queueAnswer, wakeBot } from '../notify/telegram/answers.ts';
import { inChat } from '../notify/telegram/places.ts';
import type { Store } from '../store.ts';

const DESK = 'desk';

export async function applyHeard(tx: Store, runnerId: string, id: string): Promise<void> {
  const { count } = await tx.utterance.updateMany({ where: { id, conversation: { runnerId } }, data: { text: null } });
  if (count > 0) await wakeBot(tx);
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
  const where = { id, projectId, runnerId };
  // A desk is the runner's own, and is known here only by its replies.
  if (id.startsWith(DESK)) await tx.conversation.createMany({ data: { ...where, name: id }, skipDuplicates: true });
  const [conversation] = await tx.conversation.updateManyAndReturn({ where, data: { activeAt: new Date() } });
  if (!conversation) return;
  const answered = { text: null, answered: true };
  await tx.utterance.updateMany({ where: { conversationId: id, id: { in: answers } }, data: answered });
  await speakIn(tx, conversation, reply.id, reply.text);
}
