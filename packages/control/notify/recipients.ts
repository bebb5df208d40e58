/** Who hears of a project outside the web app: its members, unless they muted it, and its own channels. */
import type { Store } from '../store.ts';

export type Recipient = {
  channelId: string;
  kind: string;
  userId: string | null;
  zone: string | null;
  projectIds: string[];
};

export async function recipientsOf(store: Store, projectIds: string[]): Promise<Recipient[]> {
  const projectId = { in: projectIds };
  const heard = { projectId, muted: false };
  const channels = await store.channel.findMany({
    where: { OR: [{ projectId }, { user: { memberships: { some: heard } } }] },
    include: { user: { select: { zone: true, memberships: { where: heard, select: { projectId: true } } } } },
    orderBy: { createdAt: 'asc' },
  });
  return channels.map(({ id, userId, user, ...own }) => ({
    channelId: id,
    kind: own.kind,
    userId,
    zone: user ? user.zone : own.zone,
    projectIds: (user?.memberships ?? [own]).flatMap((each) => each.projectId ?? []),
  }));
}
