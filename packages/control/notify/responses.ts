/** A press or a reply is bound to the news that its message told, and is checked against the person's own role. */
import { type Choice, hours, LIMITS } from '@steward/core';
import type { Channel, Post } from '@steward/db';
import { filledText } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { membershipsOf, requireRole } from '../access/roles.ts';
import { answerPrompt } from '../approval/prompts.ts';
import { commandCard } from '../commands/orders.ts';
import type { Control } from '../control.ts';
import { newId } from '../ids.ts';
import { Refusal } from '../refusal.ts';
import { type Store, transact } from '../store.ts';
import { mayPress, reachOf, roleFor } from './buttons.ts';
import { questionIn } from './concerns.ts';
import { commandOne, continueAll, continueAtReset, stale } from './deeds.ts';
import { describeTime } from './hours.ts';
import type { Button } from './message.ts';
import { wakeOutbox } from './posts.ts';
import { askedIn, TOO_LONG } from './prompts.ts';
import { loadStory, readerOf, type Story } from './story.ts';

const SNOOZE_MS = hours(1);
const NO_QUESTION = 'That message is not a question, so nothing was sent. To tell an agent something, use /task note.';

type Placed = Post & { channel: Channel };

/** Null unless the message is in the person's own chat, or in a channel of one of their projects. */
async function storyFor(store: Store, caller: Caller, post: Placed): Promise<Story | null> {
  const { userId, projectId } = post.channel;
  const isMember = projectId && (await store.member.count({ where: { projectId, userId: caller.id } })) > 0;
  if (userId !== caller.id && !isMember) {
    throw new Refusal(
      'FORBIDDEN',
      'You are not a member of that project. Ask one of its administrators to invite you.',
    );
  }
  return loadStory(store, await readerOf(store, post.channel), post);
}

async function snooze({ prisma }: Control, { id, channel, notificationId }: Placed): Promise<string> {
  const now = Date.now();
  const notBefore = new Date(now + SNOOZE_MS);
  await transact(prisma, async (tx) => {
    const { count } = await tx.post.updateMany({
      where: { id, snoozedUntil: null },
      data: { snoozedUntil: notBefore, pending: true, changes: { increment: 1 } },
    });
    if (count === 0) throw new Refusal('CONFLICT', 'That is already snoozed, so nothing more was done.');
    const reminder = { id: newId(), key: `reminder:${id}`, isReminder: true };
    await tx.post.createMany({ data: { ...reminder, channelId: channel.id, notificationId, notBefore } });
    await wakeOutbox(tx);
  });
  const { zone } = await readerOf(prisma, channel);
  return `Snoozed. If it is not settled by ${describeTime(now + SNOOZE_MS, zone, now)}, Steward tells you again.`;
}

/** A message tells of one prompt for as long as it lasts, so its buttons can reach no other. */
async function choose(control: Control, caller: Caller, choice: Choice, story: Story): Promise<string> {
  const asked = askedIn(story);
  if (!asked) throw stale();
  if (choice === 'approve' && asked.warnings.includes(TOO_LONG)) throw new Refusal('CONFLICT', TOO_LONG);
  return (await answerPrompt(control, caller, { id: asked.cardId, promptId: asked.promptId, choice })).text;
}

export async function press(
  control: Control,
  caller: Caller,
  { postId, button }: { postId: string; button: Button },
): Promise<string> {
  const { prisma } = control;
  const post = await prisma.post.findUnique({ where: { id: postId }, include: { channel: true } });
  const story = post && (await storyFor(prisma, caller, post));
  if (!story || story.settled) throw stale();
  if (button === 'snooze') return snooze(control, post);
  if (button === 'approve' || button === 'deny') return choose(control, caller, button, story);

  const applicable = reachOf(button, story).filter(({ id }) => post.concernIds.includes(id));
  const projects = await membershipsOf(prisma, caller);
  const roles = projects.map(({ id, role }) => ({ projectId: id, role }));
  const reached = applicable.filter((concern) => mayPress(button, concern, roles));
  const [first] = reached;
  if (!first) {
    for (const project of projects) if (project.id === applicable[0]?.projectId) requireRole(project, roleFor(button));
    const isOn = button === 'continue_at_reset' && story.settings.get(story.foremost.projectId)?.continueAtReset;
    throw isOn ? new Refusal('CONFLICT', 'Continue at reset is already on, so nothing more was done.') : stale();
  }
  if (button === 'continue_at_reset') return continueAtReset(control, caller, reached);
  if (story.sessions > 1) return continueAll(control, caller, reached, story.live);
  return commandOne(control, caller, button, first);
}

export async function replyTo(
  control: Control,
  caller: Caller,
  { channelIds, receipt, text }: { channelIds: string[]; receipt: string; text: string },
): Promise<string> {
  const { prisma } = control;
  const where = { channelId: { in: channelIds }, receipt };
  const post = await prisma.post.findFirst({ where, include: { channel: true }, orderBy: { seq: 'desc' } });
  const concern = post && (await storyFor(prisma, caller, post))?.foremost;
  const asked = concern && questionIn(concern.key);
  if (!asked || !concern.card) throw new Refusal('CONFLICT', NO_QUESTION);
  const fault = filledText(LIMITS.messageChars).safeParse(text).error?.issues[0]?.message;
  if (fault) throw new Refusal('BAD_REQUEST', `Your answer ${fault}, so it was not sent. Reply again.`);

  const wish = { verb: 'answer', id: concern.card.id, text, ...asked } as const;
  const { pending, title } = await commandCard(control, caller, wish, async (tx, card) => {
    const isOpen = (await tx.concern.count({ where: { id: concern.id, settled: false } })) > 0;
    if (!isOpen) throw new Refusal('CONFLICT', 'That question is no longer open, so your answer was not sent.');
    const earlier = card.pending.find(({ order }) => order.verb === 'answer');
    if (earlier) throw new Refusal('CONFLICT', `${earlier.by} has already answered, so this answer was not sent.`);
  });
  return pending ? `Your answer to ${title} is on its way, and waits for the runner.` : `Answered ${title}.`;
}
