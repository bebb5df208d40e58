import type { Prisma } from '@steward/db';
import type { ProjectRef } from '../access/roles.ts';
import type { Store } from '../store.ts';

/** `runnerIds` are those that keep it. */
export type World = ProjectRef & { runnerIds: string[] };

export const A_WORLD = { kind: 'world', runner: { revokedAt: null } } satisfies Prisma.DutyWhereInput;

export async function worldsAmong(store: Store, where: Prisma.ProjectWhereInput): Promise<World[]> {
  const projects = await store.project.findMany({
    where: { ...where, duties: { some: A_WORLD } },
    select: { id: true, name: true, duties: { where: A_WORLD, select: { runnerId: true }, orderBy: { id: 'asc' } } },
    orderBy: { name: 'asc' },
  });
  return projects.map(({ duties, ...project }) => ({ ...project, runnerIds: duties.map(({ runnerId }) => runnerId) }));
}
