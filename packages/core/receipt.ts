/** A digest's receipt: what Steward fixed, what stalls cost, and when nobody was watching. */
import { HOST_KINDS } from './alarms.ts';
import type { Incident, IncidentKind } from './incident.ts';
import { type Instant, minutes } from './time.ts';

/** It leaves out its last instant. */
export type Period = { from: Instant; to: Instant };

/** A runner knows the first three of itself. `unreported` is all that others can say of one that is out of touch. */
export const LAPSE_CAUSES = ['not_running', 'asleep', 'tmux_silent', 'unreported'] as const;
export type Lapse = Period & { cause: (typeof LAPSE_CAUSES)[number] };

/** In these the agent is working, or has a question, or was stopped on purpose, or the trouble is no session's. */
const NO_STALLS: IncidentKind[] = [
  'trailer',
  'background',
  'question',
  'budget',
  'breaker',
  'violation',
  ...HOST_KINDS,
];

export function clip<P extends Period>(periods: P[], { from, to }: Period): P[] {
  return periods
    .map((period) => ({ ...period, from: Math.max(period.from, from), to: Math.min(period.to, to) }))
    .filter((period) => period.from < period.to);
}

/** Time that several periods share counts once. */
export function lengthOf(periods: Period[]): number {
  let total = 0;
  let reached = Number.NEGATIVE_INFINITY;
  for (const { from, to } of periods.toSorted((a, b) => a.from - b.from)) {
    total += Math.max(to - Math.max(from, reached), 0);
    reached = Math.max(reached, to);
  }
  return total;
}

/** A slot or a run loses no more time once it has ended, at `sessionEnd`, though its incident may stay. A duty is no session. */
export function stalledMs(incident: Incident, sessionEnd: Instant | null, window: Period): number {
  if (incident.dutyId) return 0;
  const end = Math.min(incident.resolvedAt ?? window.to, sessionEnd ?? window.to);
  const troubles = [...incident.earlier, incident];
  const stalls = troubles.flatMap(({ kind, since }, index) =>
    NO_STALLS.includes(kind) ? [] : [{ from: since, to: Math.min(troubles[index + 1]?.since ?? end, end) }],
  );
  return lengthOf(clip(stalls, window));
}

export const fixesIn = ({ actions }: Incident, { from, to }: Period): number =>
  actions.filter(({ result, at }) => result === 'succeeded' && at >= from && at < to).length;

export const wholeMinutes = (ms: number): number => Math.round(ms / minutes(1));
