/** What a notification says to one reader, from only the concerns in their projects. */
import { type Incident, subjectOf } from '@steward/core';
import type { Prisma } from '@steward/db';
import { incidentRecord, type NotificationView } from '@steward/protocol';
import { CARD_REF, isoOrNull, PROJECT_REF, RUNNER_REF } from '../store.ts';
import { describeCause } from './causes.ts';

export const CONCERN_FACTS = {
  include: { project: PROJECT_REF, card: CARD_REF, incident: { select: { record: true, runner: RUNNER_REF } } },
  orderBy: { id: 'asc' },
} satisfies Prisma.ConcernFindManyArgs;
type Row = Prisma.ConcernGetPayload<typeof CONCERN_FACTS>;

type Wording = Pick<NotificationView, 'text' | 'settled' | 'project' | 'task' | 'incidentIds' | 'resetsAt'>;

const incidentsOf = (concerns: Row[]): Incident[] =>
  concerns.flatMap(({ incident }) => (incident ? [incidentRecord.parse(incident.record)] : []));

/** The next reset, or the last one if all have passed. */
function resetOf(incidents: Incident[]): number | null {
  const resets = incidents.flatMap(({ resetsAt }) => resetsAt ?? []).sort((a, b) => a - b);
  return resets.find((at) => at > Date.now()) ?? resets.at(-1) ?? null;
}

/** `concerns` are oldest first. Null if there is none. */
export function wordNotification(cause: string | null, concerns: Row[]): Wording | null {
  const [first] = concerns;
  if (!first) return null;
  const live = concerns.filter(({ settled }) => !settled);
  const { text, card } = live.at(-1) ?? concerns.at(-1) ?? first;
  const incidents = incidentsOf(concerns);
  const sessions = new Set(incidents.map(subjectOf)).size;
  const hosts = new Map(
    concerns.flatMap(({ incident }) => (incident?.runner ? [[incident.runner.id, incident.runner.name]] : [])),
  );
  return {
    text: describeCause(cause, sessions, [...hosts.values()]) ?? text,
    settled: live.length === 0,
    project: first.project,
    task: sessions > 1 ? null : card,
    incidentIds: [...new Set(incidents.map(({ id }) => id))],
    resetsAt: isoOrNull(cause === 'discovery' ? null : resetOf(incidentsOf(live))),
  };
}
