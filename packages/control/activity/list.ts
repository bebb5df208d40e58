import type { Activity } from '@steward/db';
import { type ActivityView, incidentRecord } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { readableProjects } from '../access/roles.ts';
import { oncePerAlarm } from '../alarms/copies.ts';
import type { Control } from '../control.ts';
import { NEWEST_FIRST, type PageRequest, pageOf } from '../paging.ts';
import { CARD_REF, iso, PROJECT_REF, type Store } from '../store.ts';
import { type Filters, findActivity } from './find.ts';

/** The entries and their incidents say which subjects are duties, since a duty's own row goes when it leaves runner.yaml. */
async function dutyIdsIn(
  store: Store,
  rows: Pick<Activity, 'event' | 'sessionId' | 'incidentId'>[],
): Promise<Set<unknown>> {
  const ids = rows.flatMap(({ sessionId, incidentId }) => (sessionId && incidentId) ?? []);
  const incidents =
    ids.length > 0 ? await store.incident.findMany({ where: { id: { in: ids } }, select: { record: true } }) : [];
  return new Set([
    ...rows.filter(({ event }) => event === 'duty' || event === 'duty_asked').map(({ sessionId }) => sessionId),
    ...incidents.map(({ record }) => incidentRecord.parse(record).dutyId),
  ]);
}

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
  const dutyIds = await dutyIdsIn(prisma, rows);
  return {
    entries: oncePerAlarm(rows, ({ incidentId, event }) => [incidentId, event]).map(
      ({ id, at, card, sessionId, sessionName, ...row }) => ({
        ...{ ...row, id: String(id), at: iso(at), task: card },
        session: sessionId === null ? null : { id: sessionId, name: sessionName ?? sessionId },
        dutyId: dutyIds.has(sessionId) ? sessionId : null,
      }),
    ),
    next,
  };
}
