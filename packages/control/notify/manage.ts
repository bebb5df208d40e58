/** A person sees to their own channels, and a project's administrators to the project's. */
import { seconds } from '@steward/core';
import type { Channel, Prisma } from '@steward/db';
import type { ChannelView } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { enterProject, membershipsOf } from '../access/roles.ts';
import { recordProjectActivity } from '../activity/record.ts';
import type { Control } from '../control.ts';
import { newId } from '../ids.ts';
import { Refusal } from '../refusal.ts';
import { iso, isoOrNull, lockProjects, PROJECT_REF, type Store, transact } from '../store.ts';
import { carrierOf } from './carriers.ts';
import { announceChannel, mendChannels } from './channels.ts';
import type { Message } from './message.ts';
import { addressOf } from './webhook/address.ts';

const TEST_MS = seconds(15);

/** A person's own channels, and their projects'. */
export const channelsOf = ({ id: userId }: Caller): Prisma.ChannelWhereInput => ({
  OR: [{ userId }, { project: { members: { some: { userId } } } }],
});

export async function viewChannels(
  store: Store,
  caller: Caller,
  where: Prisma.ChannelWhereInput,
): Promise<ChannelView[]> {
  const administered = (await membershipsOf(store, caller)).filter(({ role }) => role === 'administrator');
  const untold = { carriedAt: null, isReminder: false, OR: [{ pending: true }, { refused: true }] };
  const channels = await store.channel.findMany({
    where: { ...where, ...channelsOf(caller) },
    include: { project: PROJECT_REF, _count: { select: { posts: { where: untold } } } },
    orderBy: { createdAt: 'asc' },
  });
  return channels.map((channel) => {
    const { id, kind, name, project, problem, failingSince, createdAt } = channel;
    const address = kind === 'webhook' ? addressOf(channel) : null;
    return {
      ...{ id, kind, name, project, waiting: channel._count.posts, lastSentAt: isoOrNull(channel.carriedAt) },
      webhook: address && { host: address.host, format: address.format },
      failing: problem === null ? null : { problem, since: iso(failingSince ?? createdAt) },
      mayManage: !project || administered.some((own) => own.id === project.id),
    };
  });
}

export async function listChannels(
  { prisma }: Control,
  caller: Caller,
  { project }: { project?: string },
): Promise<ChannelView[]> {
  const projectId = project && (await enterProject(prisma, caller, project, 'viewer')).id;
  return viewChannels(prisma, caller, { projectId });
}

async function enterChannel(store: Store, caller: Caller, id: string): Promise<Channel> {
  const channel = await store.channel.findFirst({ where: { id, ...channelsOf(caller) } });
  if (!channel) throw new Refusal('NOT_FOUND', `You have no channel ${id}. Check the list of channels.`);
  if (channel.projectId) await enterProject(store, caller, channel.projectId, 'administrator');
  return channel;
}

const testMessage = (origin: string, caller: Caller): Message => ({
  lines: [[{ text: 'Steward', href: origin }, ` · a test from ${caller.name} · this channel works`]],
  ...{ excerpt: null, buttons: [], silent: false },
});

/** It goes at once, past whatever waits, so that the answer is about the channel as it is now. */
export async function testChannel(control: Control, caller: Caller, { id }: { id: string }): Promise<void> {
  const { prisma, origin } = control;
  const channel = await enterChannel(prisma, caller, id);
  const parcel = { postId: newId(), message: testMessage(origin, caller), replaces: null };
  const outcome = await carrierOf(channel).carry(control, channel, parcel, AbortSignal.timeout(TEST_MS));
  if (outcome.result === 'carried') {
    await prisma.channel.updateMany({ where: { id }, data: { carriedAt: new Date() } });
    return mendChannels(prisma, { id });
  }
  if (outcome.result === 'wait') {
    throw new Refusal('CONFLICT', `The service asks for a pause. Try again in ${Math.ceil(outcome.forMs / 1000)} s.`);
  }
  const { problem } = outcome;
  await prisma.channel.updateMany({
    where: { id },
    data: { problem, failingSince: channel.failingSince ?? new Date() },
  });
  await announceChannel(prisma, channel);
  throw new Refusal('CONFLICT', problem);
}

export async function removeChannel({ prisma }: Control, caller: Caller, { id }: { id: string }): Promise<void> {
  const channel = await enterChannel(prisma, caller, id);
  const { projectId, name } = channel;
  await transact(prisma, async (tx) => {
    if (projectId) await lockProjects(tx, [projectId]);
    const { count } = await tx.channel.deleteMany({ where: { id } });
    if (projectId && count > 0)
      await recordProjectActivity(tx, projectId, 'settings', `Channel removed: ${name}`, caller.name);
    await announceChannel(tx, channel);
  });
}
