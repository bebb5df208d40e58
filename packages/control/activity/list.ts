import type { Prisma } from '@steward/db';
import type { ActivityView } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { inProjects, readableProjects } from '../access/roles.ts';
import { oncePerAlarm } from '../alarms/copies.ts';
import type { Control } from '../control.ts';
import { NEWEST_FIRST, olderThan, type PageRequest, pageOf } from '../paging.ts';
import { CARD_REF, containing, iso, PROJECT_REF } from '../store.ts';

type Filters = { project?: string; taskId?: string; type?: ActivityView['type']; event?: string; search?: string };

function mentioning(search: string | undefined): Prisma.ActivityWhereInput {
  if (!search) return {};
  const words = containing(search);
  return { OR: [{ text: words }, { by: words }, { sessionName: words }, { card: { title: words } }] };
}

export async function listActivity(
  { prisma }: Control,
  caller: Caller,
  { project, taskId, type, event, search, before, limit }: Filters & PageRequest,
): Promise<{ entries: ActivityView[]; next: string | null }> {
  const projects = await readableProjects(prisma, caller, project);
  const fetched = await prisma.activity.findMany({
    where: { ...inProjects(projects), cardId: taskId, type, event, AND: [mentioning(search), olderThan(before)] },
    include: { project: PROJECT_REF, card: CARD_REF },
    omit: { projectId: true, cardId: true, recordedAt: true },
    orderBy: NEWEST_FIRST,
    take: limit + 1,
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
