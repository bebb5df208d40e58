/** The four things that Activity says about an incident. */
import {
  type Action,
  describeAction,
  describeResolution,
  describeTrouble,
  type Incident,
  type IncidentChange,
  type Instant,
  KIND_WORDS,
} from '@steward/core';
import type { STEWARD_EVENTS } from '@steward/protocol';

export type News = { event: (typeof STEWARD_EVENTS)[number]; text: string; at: Instant };

const opened = (incident: Incident, at: Instant): News => ({
  event: 'opened',
  text: `${incident.dutyId ? 'Noticed' : 'Stuck'}: ${describeTrouble(incident)}`,
  at,
});

const acted = ({ kind }: Incident, action: Action): News => ({
  event: 'action_taken',
  text: `Stuck: ${KIND_WORDS[kind]} · ${describeAction(action)}`,
  at: action.at,
});

const escalated = (incident: Incident, at: Instant): News => ({
  event: 'needs_you',
  text: `Needs you: ${describeTrouble(incident)}`,
  at,
});

const resolved = (incident: Incident, at: Instant): News => ({
  event: 'resolved',
  text: `Resolved: ${KIND_WORDS[incident.kind]} · ${describeResolution(incident)}`,
  at,
});

export function newsOfChange(change: IncidentChange, incident: Incident, at: Instant): News[] {
  switch (change) {
    case 'opened':
      return [opened(incident, at)];
    case 'acted':
      return incident.actions.slice(-1).map((action) => ({ ...acted(incident, action), at }));
    case 'escalated':
      return [escalated(incident, at)];
    case 'resolved':
      return [resolved(incident, at)];
    case 'updated':
      return [];
  }
}

/** Whether it has gone to a person, for its present kind and reason, since `known`. */
function escalatedSince(known: Incident | null, { escalatedAt, status, kind, reason }: Incident): boolean {
  if (escalatedAt === null) return false;
  if (known?.escalatedAt !== escalatedAt) return true;
  return status === 'escalated' && (known.status !== status || known.kind !== kind || known.reason !== reason);
}

/** A snapshot names no changes. These are the ones that must have happened since `known`. */
export function newsSince(known: Incident | null, incident: Incident): News[] {
  const { openedAt, escalatedAt, resolvedAt, actions } = incident;
  return [
    ...(known ? [] : [opened(incident, openedAt)]),
    ...actions.slice(known?.actions.length ?? 0).map((action) => acted(incident, action)),
    ...(escalatedAt !== null && escalatedSince(known, incident) ? [escalated(incident, escalatedAt)] : []),
    ...(resolvedAt !== null && known?.status !== 'resolved' ? [resolved(incident, resolvedAt)] : []),
  ];
}
