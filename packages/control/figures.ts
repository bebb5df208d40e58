/** The state of the whole of Steward, as counts. They name no project, person or card. */
import type { Control } from './control.ts';

export type Figures = {
  runners: Record<'connected' | 'disconnected', number>;
  cards: Record<string, number>;
  incidents: Record<'open' | 'escalated', number>;
  commandsPending: number;
  postsDue: number;
  /** How long the one that has been due longest has waited. */
  postsLateSeconds: number;
  channelsFailing: number;
  databaseBytes: number;
};

export async function readFigures({ prisma, links }: Control): Promise<Figures> {
  const now = new Date();
  const runners = await prisma.runner.findMany({ where: { revokedAt: null }, select: { id: true } });
  const connected = runners.filter(({ id }) => links.has(id)).length;
  const cards = await prisma.card.groupBy({ by: ['status'], _count: true });
  const live = (status: string): Promise<number> =>
    prisma.incident.count({ where: { live: true, record: { path: ['status'], equals: status } } });
  const posts = await prisma.post.aggregate({
    where: { pending: true, refused: false, receipt: null, notBefore: { lte: now } },
    _count: true,
    _min: { notBefore: true },
  });
  const [{ bytes }] = await prisma.$queryRaw<[{ bytes: bigint }]>`SELECT pg_database_size(current_database()) AS bytes`;
  return {
    runners: { connected, disconnected: runners.length - connected },
    cards: Object.fromEntries(cards.map(({ status, _count }) => [status, _count])),
    incidents: { open: await live('open'), escalated: await live('escalated') },
    commandsPending: await prisma.command.count({ where: { handledAt: null } }),
    postsDue: posts._count,
    postsLateSeconds: (now.getTime() - (posts._min.notBefore ?? now).getTime()) / 1000,
    channelsFailing: await prisma.channel.count({ where: { failingSince: { not: null } } }),
    databaseBytes: Number(bytes),
  };
}
