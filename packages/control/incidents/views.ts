import { describeResolution, describeTrouble } from '@steward/core';
import type { Prisma } from '@steward/db';
import { type IncidentView, incidentRecord } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { inProjects, readableProjects } from '../access/roles.ts';
import type { Control } from '../control.ts';
import { CARD_REF, iso, isoOrNull, PROJECT_REF, type Store } from '../store.ts';

const LISTED_INCIDENTS = 1000;

/** Newest first. */
export async function viewIncidents(store: Store, where: Prisma.IncidentWhereInput): Promise<IncidentView[]> {
  const rows = await store.incident.findMany({
    where,
    include: { project: PROJECT_REF, card: CARD_REF },
    orderBy: { openedAt: 'desc' },
    take: LISTED_INCIDENTS,
  });
  return rows.map(({ project, card, record }) => {
    const incident = incidentRecord.parse(record);
    const { id, taskId, round, kind, status, reason, excerpt } = incident;
    return {
      ...{ id, project, taskId, task: card, round, kind, status, reason, excerpt },
      summary: describeTrouble(incident),
      openedAt: iso(incident.openedAt),
      escalatedAt: isoOrNull(incident.escalatedAt),
      resolvedAt: isoOrNull(incident.resolvedAt),
      resolution: status === 'resolved' ? describeResolution(incident) : null,
      resetsAt: isoOrNull(incident.resetsAt),
      actions: incident.actions.map((action) => ({ ...action, at: iso(action.at) })),
    };
  });
}

export async function listIncidents(
  { prisma }: Control,
  caller: Caller,
  { project, all }: { project?: string; all: boolean },
): Promise<IncidentView[]> {
  const projects = await readableProjects(prisma, caller, project);
  return viewIncidents(prisma, { ...inProjects(projects), live: all ? undefined : true });
}
