/** The two continue switches. Their turns and limits are read from the recorded attempts of all of an agent's sessions. */
import { type History, isAfter, made, type Sight } from './decision.ts';
import type { Incident, Occasion } from './incident.ts';
import { hours, type Instant, minutes, seconds } from './time.ts';

/** The API's clock and this host's may differ. */
const AFTER_RESET_MS = seconds(10);
export const CONTINUE_GAP_MS = seconds(5);
export const PROBE_GAP_MS = minutes(10);
export const OUTAGE_MS = hours(6);
/** The session that was tried last waits this much longer, so that another gets the next turn. */
const GIVE_WAY_MS = seconds(5);

const lastOf = (incidents: Incident[], ...occasions: Occasion[]): Instant =>
  Math.max(
    0,
    ...incidents.flatMap(({ actions }) => occasions.flatMap((one) => made(actions, 'nudge', one))).map(({ at }) => at),
  );

const hasItsTurn = (neighbours: Incident[], now: Instant): boolean =>
  now >= lastOf(neighbours, 'reset', 'outage_over') + CONTINUE_GAP_MS;

/** A session that has not moved by itself after the reset is nudged, once per incident. */
export function isDueAtReset(
  incident: Incident,
  { reading, progress }: Sight,
  neighbours: Incident[],
  now: Instant,
): boolean {
  if (incident.kind !== 'quota' || incident.resetsAt === null || now < incident.resetsAt + AFTER_RESET_MS) return false;
  const isFree = reading.mayType && !progress.interrupted && (reading.state === 'quota' || reading.state === 'idle');
  return isFree && made(incident.actions, 'nudge', 'reset').length === 0 && hasItsTurn(neighbours, now);
}

/** Once nudges are spent: one session is tried every ten minutes for six hours, and when that works, the rest once. */
export function dueAfterOutage({ incident, actions }: History, neighbours: Incident[], now: Instant): Occasion | null {
  if (!incident || now >= incident.since + OUTAGE_MS) return null;
  const ownLast = Math.max(
    incident.escalatedAt ?? now,
    ...actions.filter(({ result }) => result !== 'shadowed').map(({ at }) => at),
  );
  const worked = neighbours.some(
    (other) =>
      other.resolution === 'moved' &&
      isAfter(other.resolvedAt, ownLast) &&
      made(other.actions, 'nudge', 'outage_probe').length > 0,
  );
  if (worked && made(incident.actions, 'nudge', 'outage_over').length === 0) {
    return hasItsTurn(neighbours, now) ? 'outage_over' : null;
  }
  const lastProbe = lastOf(neighbours, 'outage_probe');
  const giveWay = lastProbe > 0 && lastProbe === ownLast ? GIVE_WAY_MS : 0;
  return now >= Math.max(ownLast, lastProbe) + PROBE_GAP_MS + giveWay ? 'outage_probe' : null;
}
