import type { SessionView } from '@steward/protocol';
import type { Control } from '../control.ts';
import { announce } from '../live/changes.ts';
import { announceRunners } from '../runners/vitals.ts';

export type RunnerRef = { id: string; name: string };

export const viewRunner = ({ links }: Control, { id, name }: RunnerRef): SessionView['runner'] => ({
  id,
  name,
  connected: links.has(id),
});

/** These runners have connected or gone, which their projects and cards show. */
export async function announceConnections({ prisma }: Control, runnerIds: string[]): Promise<void> {
  const checkouts = await prisma.checkout.findMany({
    where: { runnerId: { in: runnerIds } },
    select: { projectId: true },
  });
  await announceRunners(prisma);
  for (const projectId of new Set(checkouts.map(({ projectId }) => projectId))) {
    await announce(prisma, { topic: 'project', projectId });
    await announce(prisma, { topic: 'tasks', projectId });
  }
}
