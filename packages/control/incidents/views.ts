import {
  describeResolution,
  describeTrouble,
  type Incident,
  isToldByProposal,
  type Settings,
  subjectOf,
} from '@steward/core';
import type { Prisma } from '@steward/db';
import { type IncidentView, incidentRecord } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { inProjects, type ProjectRef, readableProjects } from '../access/roles.ts';
import { oncePerAlarm } from '../alarms/copies.ts';
import type { Control } from '../control.ts';
import { settingsOf } from '../projects/settings.ts';
import { CARD_REF, iso, isoOrNull, RUNNER_REF, type Store } from '../store.ts';

const LISTED_INCIDENTS = 1000;

export type KnownIncident = {
  incident: Incident;
  project: ProjectRef;
  settings: Settings;
  task: IncidentView['task'];
  /** The slot, run or duty that it is about, if it is about no card. */
  sessionId: string | null;
  hostId: string | null;
  /** The name of its card, slot, run or host, or else of its project. */
  subject: string;
};

/** Newest first, and an alarm about a host once. */
export async function loadIncidents(
  store: Store,
  where: Prisma.IncidentWhereInput,
  take?: number,
): Promise<KnownIncident[]> {
  const include = { project: true, card: CARD_REF, host: RUNNER_REF };
  const rows = await store.incident.findMany({ where, include, orderBy: [{ openedAt: 'desc' }, { id: 'asc' }], take });
  return oncePerAlarm(rows, ({ id }) => [id]).map(({ project, card, host, record, sessionId, sessionName }) => {
    const incident = incidentRecord.parse(record);
    return {
      ...{ incident, sessionId, task: card, hostId: host?.id ?? null, settings: settingsOf(project) },
      project: { id: project.id, name: project.name },
      subject: card?.title ?? host?.name ?? sessionName ?? (subjectOf(incident) || project.name),
    };
  });
}

/** The escalated incidents of a project's slots, runs, duties and hosts, and of the project itself, that no card asks about. */
export async function sessionsInNeed(store: Store, projectId: string): Promise<KnownIncident[]> {
  const OR = [{ sessionId: { not: null } }, { runnerId: null }];
  const live = await loadIncidents(store, { projectId, live: true, OR });
  return live.filter(({ incident }) => incident.status === 'escalated' && !isToldByProposal(incident));
}

export function offerOn(incident: Incident, settings: Settings): IncidentView['offer'] {
  const { taskId, status, kind, reason, resetsAt } = incident;
  if (taskId === null || status === 'resolved') return null;
  if (kind === 'quota' && resetsAt !== null && !settings.continueAtReset) return 'continueAtReset';
  const nudgesAreSpent = kind === 'api_error' && reason === 'limit_reached';
  return nudgesAreSpent && !settings.continueAfterOutage ? 'continueAfterOutage' : null;
}

export function viewIncident({ incident, project, settings, task, hostId, subject }: KnownIncident): IncidentView {
  const { id, taskId, round, slotId, runId, agent, kind, status, reason, evidence, note, excerpt } = incident;
  return {
    ...{ id, project, taskId, task, round, slotId, runId, hostId, subject, agent, kind, status, reason, note, excerpt },
    dutyId: incident.dutyId ?? null,
    summary: describeTrouble(incident),
    earlier: incident.earlier.map((trouble) => ({ summary: describeTrouble(trouble), since: iso(trouble.since) })),
    openedAt: iso(incident.openedAt),
    since: iso(incident.since),
    escalatedAt: isoOrNull(incident.escalatedAt),
    resolvedAt: isoOrNull(incident.resolvedAt),
    resolution: status === 'resolved' ? describeResolution(incident) : null,
    resetsAt: isoOrNull(incident.resetsAt),
    actions: incident.actions.map((action) => ({ ...action, at: iso(action.at) })),
    rule: evidence?.rule ?? null,
    why: evidence?.why ?? null,
    offer: offerOn(incident, settings),
  };
}

export async function viewIncidents(store: Store, where: Prisma.IncidentWhereInput): Promise<IncidentView[]> {
  return (await loadIncidents(store, where, LISTED_INCIDENTS)).map(viewIncident);
}

export async function listIncidents(
  { prisma }: Control,
  caller: Caller,
  { project, all }: { project?: string; all: boolean },
): Promise<IncidentView[]> {
  const projects = await readableProjects(prisma, caller, project);
  return viewIncidents(prisma, { ...inProjects(projects), live: all ? undefined : true });
}
