import type { ActivityView } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { readableProjects } from '../access/roles.ts';
import { oncePerAlarm } from '../alarms/copies.ts';
import type { Control } from '../control.ts';
import { NEWEST_FIRST, type PageRequest, pageOf } from '../paging.ts';
import { CARD_REF, iso, PROJECT_REF } from '../store.ts';
import { type Filters, findActivity } from './find.ts';

export async function listActivity(
  { prisma }: Control,
  caller: Caller,
  { project, limit, ...filters }: Filters & PageRequest & { project?: string },
): Promise<{ entries: ActivityView[]; next: string | null }> {
  const projectIds = (await readableProjects(prisma, caller, project)).map(({ id }) => id);
  const ids = await findActivity(prisma, { ...filters, projectIds, count: limit + 1 });
  const fetched = await prisma.activity.findMany({
    where: { id: { in: ids } },
    include: { project: PROJECT_REF, card: CARD_REF },
    omit: { projectId: true, cardId: true, recordedAt: true },
    orderBy: NEWEST_FIRST,
  });
  const { rows, next } = pageOf(fetched, limit);
  return {
    entries: oncePerAlarm(rows, ({ incidentId, event }) => [incidentId, event]).map(
      ({ id, at, card, sessionId, sessionName, ...row }) => ({
        ...{ ...row, id: String(id), at: iso(at), task: card },
        session: sessionId === null ? null : { id: sessionId, name: sessionName ?? sessionId },
      }),
    ),
    next,
  };
}
