/** Turns a decision into the changes to record. Deciding the same thing again changes nothing. */
import type { Incident, IncidentChange } from './incident.ts';
import type { Instant } from './time.ts';
import type { Decision, Subject, Trouble } from './watch.ts';

export type ChangedIncident = { change: IncidentChange; incident: Incident };

/** What an incident is made from, should this decision open one or change its kind. */
export type IncidentSeed = Pick<Incident, 'id' | 'projectId' | 'taskId' | 'round' | 'excerpt'>;

function open(seed: IncidentSeed, trouble: Trouble, now: Instant): Incident {
  const unset = { escalatedAt: null, resolvedAt: null, resolution: null };
  return { ...seed, ...trouble, ...unset, status: 'open', openedAt: now, since: now, actions: [] };
}

export function changesFor(
  decision: Decision,
  { incident: live, actions }: Pick<Subject, 'incident' | 'actions'>,
  seed: IncidentSeed,
  now: Instant,
): ChangedIncident[] {
  if (decision.verdict === 'carry_on') return [];
  if (decision.verdict === 'resolve') {
    const { resolution } = decision;
    return live ? [{ change: 'resolved', incident: { ...live, status: 'resolved', resolvedAt: now, resolution } }] : [];
  }

  const { trouble } = decision;
  const changes: ChangedIncident[] = [];
  let incident = live ?? open(seed, trouble, now);
  const newKind = incident.kind !== trouble.kind;
  if (!live) changes.push({ change: 'opened', incident });
  if (newKind) incident = { ...incident, ...trouble, since: now, excerpt: seed.excerpt };

  if (decision.verdict === 'act') {
    const attempt = actions.filter(({ action }) => action === decision.action).length + 1;
    const action = { action: decision.action, at: now, result: 'attempted', attempt } as const;
    return [...changes, { change: 'acted', incident: { ...incident, actions: [...incident.actions, action] } }];
  }
  const wasTold = incident.escalatedAt !== null && incident.escalatedAt >= incident.since;
  const isNews = newKind || !wasTold || incident.reason !== trouble.reason;
  if (decision.verdict === 'escalate' && isNews) {
    const escalated = { status: 'escalated', escalatedAt: now, excerpt: seed.excerpt ?? incident.excerpt } as const;
    return [...changes, { change: 'escalated', incident: { ...incident, ...trouble, ...escalated } }];
  }
  // A reset time is fixed at first sight, and is a detail: it never notifies again.
  const learnedReset = incident.resetsAt === null && trouble.resetsAt !== null;
  if (learnedReset) incident = { ...incident, resetsAt: trouble.resetsAt };
  return newKind || learnedReset ? [{ change: 'updated', incident }] : changes;
}
