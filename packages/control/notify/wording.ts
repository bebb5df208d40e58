/** What a notification says to one reader, from only the concerns in their projects. */
import { boardPath, cardPath, fleetPath, type Incident, runnersPath, standingPath, subjectOf } from '@steward/core';
import type { Prisma } from '@steward/db';
import { incidentRecord, type NotificationView } from '@steward/protocol';
import { CARD_REF, isoOrNull, PROJECT_REF, RUNNER_REF } from '../store.ts';
import { describeCause, isAboutSpend } from './causes.ts';

const SPEND_PATH = '/spend';

export const CONCERN_FACTS = {
  include: {
    project: PROJECT_REF,
    card: CARD_REF,
    incident: { select: { record: true, hostId: true, runner: RUNNER_REF } },
  },
  orderBy: { id: 'asc' },
} satisfies Prisma.ConcernFindManyArgs;
export type Told = Prisma.ConcernGetPayload<typeof CONCERN_FACTS>;

export type Wording = Pick<
  NotificationView,
  'text' | 'settled' | 'project' | 'task' | 'path' | 'incidentIds' | 'resetsAt'
> & {
  /** The concern whose own line it is, or would be if there were only one. */
  foremost: Told;
  sessions: number;
};

export const incidentIn = ({ incident }: Told): Incident | null => incident && incidentRecord.parse(incident.record);

export const incidentsOf = (concerns: Told[]): Incident[] => concerns.flatMap((concern) => incidentIn(concern) ?? []);

export const countSessions = (concerns: Told[]): number => new Set(incidentsOf(concerns).map(subjectOf)).size;

/** The next reset, or the last one if all have passed. */
function resetOf(incidents: Incident[]): number | null {
  const resets = incidents.flatMap(({ resetsAt }) => resetsAt ?? []).sort((a, b) => a - b);
  return resets.find((at) => at > Date.now()) ?? resets.at(-1) ?? null;
}

/** What keeps cards from starting is explained on their board. News of no card, session or checkout is about spend. */
function pathOf(cause: string | null, foremost: Told, sessions: number): string {
  if (isAboutSpend(cause)) return SPEND_PATH;
  if (cause === 'host') return runnersPath(foremost.incident?.hostId);
  if (sessions > 1) return fleetPath();
  const { project, card, subject } = foremost;
  if (card) return cardPath(project, card.id);
  const incident = incidentIn(foremost);
  if (incident?.dutyId) return standingPath(project, incident.dutyId);
  if (incident && subjectOf(incident)) return fleetPath(subjectOf(incident));
  return subject.startsWith('checkout:') ? boardPath(project) : SPEND_PATH;
}

/** `concerns` are oldest first. Null if there is none. */
export function wordNotification(cause: string | null, concerns: Told[]): Wording | null {
  const [first] = concerns;
  if (!first) return null;
  const live = concerns.filter(({ settled }) => !settled);
  const foremost = isAboutSpend(cause) ? first : (live.at(-1) ?? concerns.at(-1) ?? first);
  const sessions = countSessions(concerns);
  const hosts = new Map(
    concerns.flatMap(({ incident }) => (incident?.runner ? [[incident.runner.id, incident.runner.name]] : [])),
  );
  return {
    ...{ foremost, sessions },
    text: describeCause(cause, sessions, [...hosts.values()]) ?? foremost.text,
    settled: live.length === 0,
    project: first.project,
    task: sessions > 1 ? null : foremost.card,
    path: pathOf(cause, foremost, sessions),
    incidentIds: [...new Set(incidentsOf(concerns).map(({ id }) => id))],
    resetsAt: isoOrNull(cause === 'discovery' ? null : resetOf(incidentsOf(live))),
  };
}
