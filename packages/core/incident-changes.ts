/** Turns a decision into the changes to record. Deciding the same thing again changes nothing. */

import { type Decision, type Deed, type History, made, type Trouble } from './decision.ts';
import type { About, Action, Incident, IncidentChange } from './incident.ts';
import { LIMITS } from './limits.ts';
import { type Instant, minutes } from './time.ts';

export type ChangedIncident = { change: IncidentChange; incident: Incident };

/** What an incident is made from, should this decision open one or change its kind. */
export type IncidentSeed = About & Pick<Incident, 'id' | 'excerpt' | 'evidence' | 'atDiscovery'>;

function open(seed: IncidentSeed, trouble: Trouble, now: Instant): Incident {
  const unset = { escalatedAt: null, resolvedAt: null, resolution: null, note: null };
  return { ...seed, ...trouble, ...unset, status: 'open', openedAt: now, since: now, earlier: [], actions: [] };
}

/** A banner gives the minute, and can be read before the transcript that gives the second. */
function learnsReset(known: Instant | null, seen: Instant | null, now: Instant): boolean {
  if (seen === null || seen === known) return false;
  if (known === null) return true;
  const isFiner = known % minutes(1) === 0 && Math.abs(seen - known) < minutes(1);
  return isFiner || (known < now && seen > now);
}

const withStretchKept = ({ earlier, kind, reason, since }: Incident): Incident['earlier'] =>
  [...earlier, { kind, reason, since }].slice(0, LIMITS.earlierTroubles);

/** The prompts before this one were time lost too. However many they were, they are one stretch. */
const withPromptsKept = (incident: Incident): Incident =>
  incident.earlier.at(-1)?.kind === 'permission_prompt'
    ? incident
    : { ...incident, earlier: withStretchKept(incident) };

/** After the clock is set back, what has happened must still come before what happens next, and in the same order. */
function beforeNow(incident: Incident, now: Instant): Incident {
  const { since, escalatedAt } = incident;
  const aheadMs = Math.max(since, escalatedAt ?? since) - now;
  if (aheadMs <= 0) return incident;
  return { ...incident, since: since - aheadMs - 1, escalatedAt: escalatedAt && escalatedAt - aheadMs - 1 };
}

export function changesFor(
  decision: Decision,
  { incident: live, actions }: History,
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
  let incident = live ? beforeNow(live, now) : open(seed, trouble, now);
  const newKind = incident.kind !== trouble.kind;
  if (!live) changes.push({ change: 'opened', incident });
  if (newKind) {
    // A prompt from an earlier stretch must not pass for the one that is open now.
    const { prompt: _, ...withoutPrompt } = incident;
    incident = {
      ...(trouble.kind === 'permission_prompt' ? withoutPrompt : incident),
      ...trouble,
      earlier: withStretchKept(incident),
      since: now,
      excerpt: seed.excerpt,
      evidence: seed.evidence,
      note: null,
    };
  }

  // Another prompt is another stretch of waiting, and is news.
  const newPrompt = trouble.prompt !== undefined && trouble.prompt.id !== live?.prompt?.id;
  if (newPrompt) incident = { ...(!newKind && live?.escalatedAt ? withPromptsKept(incident) : incident), since: now };

  const isLike = (deed: Deed) => (other: Action) => other.action === deed.action && other.occasion === deed.occasion;
  const note = (deed: Deed, result: Action['result']): void => {
    const action = { ...deed, at: now, result, attempt: made(actions, deed.action, deed.occasion).length + 1 };
    incident = { ...incident, actions: [...incident.actions, action] };
    changes.push({ change: 'acted', incident });
  };
  if (decision.verdict === 'act') {
    note(decision.deed, 'attempted');
    return changes;
  }
  const withheld = decision.verdict === 'escalate' ? decision.wouldHave : undefined;
  if (withheld && !incident.actions.filter(isLike(withheld)).some(({ result }) => result === 'shadowed')) {
    note(withheld, 'shadowed');
  }

  const wasTold = incident.escalatedAt !== null && incident.escalatedAt >= incident.since;
  const isNews = newKind || newPrompt || !wasTold || incident.reason !== trouble.reason;
  if (decision.verdict === 'escalate' && isNews) {
    const escalated = { status: 'escalated', escalatedAt: now, excerpt: seed.excerpt ?? incident.excerpt } as const;
    return [...changes, { change: 'escalated', incident: { ...incident, ...trouble, ...escalated } }];
  }
  // A reset time is fixed at first sight, until it has passed. It is a detail, and never notifies again.
  const learnedReset = learnsReset(incident.resetsAt, trouble.resetsAt, now);
  if (learnedReset) incident = { ...incident, resetsAt: trouble.resetsAt };
  return newKind || learnedReset ? [...changes, { change: 'updated', incident }] : changes;
}
