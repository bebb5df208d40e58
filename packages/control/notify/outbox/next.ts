/** What a channel is to be sent next. New messages go first, in the order they were written, and then edits. */
import { createHash } from 'node:crypto';
import { type Instant, minutes } from '@steward/core';
import type { Channel, Post, Prisma } from '@steward/db';
import type { Control } from '../../control.ts';
import type { Parcel, Turn } from '../carrier.ts';
import { carrierOf } from '../carriers.ts';
import { composeFold, composeMessage, type Setting } from '../compose.ts';
import { isQuiet } from '../hours.ts';
import type { Message } from '../message.ts';
import { loadStory, readerOf, type Story } from '../story.ts';

/** What had waited this long when the channel last made a sound is part of the same backlog, and makes none. */
const BACKLOG_MS = minutes(1);
const FOLDED_POSTS = 200;
/** What `shown` starts with while a message says how its news ended. */
const ENDED = 'ended:';

export type Sending = {
  step: 'send';
  post: Post;
  parcel: Parcel;
  /** What the post shows once it is carried. */
  showing: Pick<Post, 'shown' | 'concernIds'>;
  /** The posts that it tells of as over. None gets a message of its own by that, so each is news again if it comes back. */
  folded: Post[];
};
export type Step = Sending | { step: 'skip'; post: Post } | { step: 'postpone'; post: Post; until: Instant };

type Scene = Setting & { control: Control; channel: Channel };

const hashOf = (value: unknown): string => createHash('sha256').update(JSON.stringify(value)).digest('base64url');

const dueIn = ({ channel, now }: Scene): Prisma.PostWhereInput => ({
  channelId: channel.id,
  pending: true,
  notBefore: { lte: new Date(now) },
});

const storyOf = ({ control, reader }: Scene, post: Post): Promise<Story | null> =>
  loadStory(control.prisma, reader, post.receipt === null ? { ...post, concernIds: [] } : post);

function makesNoSound({ channel, reader, now }: Scene, { receipt, notBefore }: Post): boolean {
  const isBacklog = channel.soundedAt !== null && notBefore.getTime() + BACKLOG_MS < channel.soundedAt.getTime();
  return receipt !== null || isBacklog || isQuiet(reader.quietHours, reader.zone, now);
}

function sending(scene: Scene, post: Post, message: Message, turn: Turn, folded: Post[] = []): Sending {
  const shown = (turn === 'settled' ? ENDED : '') + hashOf([message.lines, message.excerpt, message.buttons]);
  const notificationIds = [...new Set([post, ...folded])].flatMap((each) => each.notificationId?.toString() ?? []);
  const event = { id: hashOf([post.id, post.carriedAt, shown]), turn, notificationIds };
  const silent = message.silent || makesNoSound(scene, post);
  const parcel = { postId: post.id, message: { ...message, silent }, replaces: post.receipt, event };
  return { step: 'send', post, parcel, showing: { shown, concernIds: [] }, folded };
}

function fixedStep(scene: Scene, post: Post): Step {
  const isTheirs = post.projectIds.every((id) => scene.reader.projects.some(({ projectId }) => projectId === id));
  return isTheirs ? sending(scene, post, post.message as Message, 'message') : { step: 'skip', post };
}

/** One quiet message for `first` and all other news that settled before it was told. */
async function foldStep(scene: Scene, first: Post, story: Story): Promise<Step> {
  const others = await scene.control.prisma.post.findMany({
    where: {
      ...{ ...dueIn(scene), id: { not: first.id }, receipt: null, carriedAt: null, isReminder: false },
      notification: { concerns: { some: { settled: true } } },
    },
    orderBy: { seq: 'asc' },
    take: FOLDED_POSTS,
  });
  const bygones = new Map([[first, story]]);
  for (const post of others) {
    const other = await storyOf(scene, post);
    if (other?.settled) bygones.set(post, other);
  }
  const message = bygones.size === 1 ? composeMessage(story, first, scene) : composeFold([...bygones.values()], scene);
  return sending(scene, first, message, 'settled', [...bygones.keys()]);
}

function turnOf({ settled, live }: Story, { receipt, concernIds, shown }: Post): Turn {
  if (settled) return 'settled';
  if (receipt === null) return 'opened';
  if (live.some(({ id }) => !concernIds.includes(id))) return 'grew';
  return shown?.startsWith(ENDED) ? 'returned' : 'changed';
}

async function newsStep(scene: Scene, post: Post): Promise<Step> {
  const story = await storyOf(scene, post);
  const isBygone = story?.settled && post.receipt === null;
  if (!story || (isBygone && (post.isReminder || post.carriedAt))) return { step: 'skip', post };
  if (isBygone) return foldStep(scene, post, story);

  const turn = turnOf(story, post);
  const step = sending(scene, post, composeMessage(story, post, scene), turn);
  const concernIds = story.concerns.map(({ id }) => id);
  if (post.receipt !== null) {
    const followUpMs = carrierOf(scene.channel).followUpMs?.(scene.channel, turn);
    const isSame = step.showing.shown === post.shown && turn !== 'grew';
    if (isSame || followUpMs === null) return { step: 'skip', post };
    const until = (post.carriedAt?.getTime() ?? 0) + (followUpMs ?? 0);
    if (until > scene.now) return { step: 'postpone', post, until };
  }
  return { ...step, showing: { ...step.showing, concernIds } };
}

/** Null when nothing is due. */
export async function nextStep(control: Control, channel: Channel, now: Instant): Promise<Step | null> {
  const { prisma, origin } = control;
  const scene = { control, channel, origin, now, reader: await readerOf(prisma, channel) };
  const post =
    (await prisma.post.findFirst({ where: { ...dueIn(scene), receipt: null }, orderBy: { seq: 'asc' } })) ??
    (await prisma.post.findFirst({ where: dueIn(scene), orderBy: { notBefore: 'asc' } }));
  if (!post) return null;
  return post.notificationId === null ? fixedStep(scene, post) : newsStep(scene, post);
}
