/** What a night came to: how its incidents ended, and what its stalls cost. */
import { INCIDENT_KINDS, type Incident, type IncidentKind } from './incident.ts';
import { stretchesOf } from './night.ts';
import type { Period } from './receipt.ts';
import type { Instant } from './time.ts';

export const FATES = ['healed', 'needed_person', 'cut_short', 'open'] as const;
export type Fate = (typeof FATES)[number];

/** Steward never answers these, so whoever was at the terminal did. */
const ONLY_A_PERSON_ENDS: IncidentKind[] = ['permission_prompt', 'question'];

/**
 * An incident healed if the work went on and nobody was told. Once somebody was, it needed a person however it ended:
 * Steward cannot tell a session that recovered from one that they mended in its terminal.
 */
export function fateOf(incident: Incident): Fate {
  const { status, escalatedAt, resolution, earlier } = incident;
  if (escalatedAt !== null) return 'needed_person';
  if (status !== 'resolved') return 'open';
  if (resolution !== 'moved' && resolution !== 'cleared') return 'cut_short';
  return [...earlier, incident].some(({ kind }) => ONLY_A_PERSON_ENDS.includes(kind)) ? 'needed_person' : 'healed';
}

export type Healing = Record<Fate, number> & { share: number | null };

/** Of the incidents that touch the window. The share leaves out those that Steward is still on, and is null of none. */
export function healingIn(incidents: Incident[], { from, to }: Period): Healing {
  const counts = { healed: 0, needed_person: 0, cut_short: 0, open: 0 };
  for (const incident of incidents) {
    if (incident.openedAt < to && (incident.resolvedAt ?? to) >= from) counts[fateOf(incident)]++;
  }
  const decided = counts.healed + counts.needed_person + counts.cut_short;
  return { ...counts, share: decided === 0 ? null : counts.healed / decided };
}

export type Loss = { kind: IncidentKind; ms: number };

/** The receipt's time lost to stalls, split by kind of trouble, the costliest first. */
export function lossesIn(incidents: { incident: Incident; sessionEnd: Instant | null }[], window: Period): Loss[] {
  const stretches = incidents.flatMap(({ incident, sessionEnd }) => stretchesOf(incident, sessionEnd, window));
  const lostTo = (kind: IncidentKind): number =>
    stretches.reduce((sum, stretch) => sum + (stretch.kind === kind ? stretch.lostMs : 0), 0);
  return INCIDENT_KINDS.map((kind) => ({ kind, ms: lostTo(kind) }))
    .filter(({ ms }) => ms > 0)
    .sort((a, b) => b.ms - a.ms);
}
