/** The few words on a card, and their colour. */
import { BREAKERS } from './govern/breakers.ts';
import type { Incident, IncidentKind } from './incident.ts';
import { describeAction, KIND_WORDS } from './incident-wording.ts';
import { isPushInDoubt } from './landing.ts';
import { denialIn } from './prompt.ts';
import { BREAKER_WORDS, describeRed, finishOf } from './proof-wording.ts';
import { describeReport } from './standing/procedure-run.ts';
import { lastRound, openPause, type Round, statusOf, type Task } from './task.ts';
import { FAILURE_WORDS } from './wording.ts';

/** `steward` is amber: Steward is on it. `needs_you` is red, and `proven` green. */
export const TONES = ['neutral', 'steward', 'needs_you', 'proven'] as const;
export type Chip = { text: string; tone: (typeof TONES)[number] };

function stopChip(kind: 'breaker' | 'violation', reason: string | undefined): Chip {
  const breaker = BREAKERS.find((each) => each === reason);
  const words = kind === 'violation' ? 'Violation' : breaker ? `Breaker: ${BREAKER_WORDS[breaker]}` : 'Breaker';
  return { text: `${words} · needs you`, tone: 'needs_you' };
}

/** A breaker or a violation: it ends a round, and has an incident of its own. */
export const isStop = (cause: string | undefined): cause is 'breaker' | 'violation' =>
  cause === 'breaker' || cause === 'violation';

export function incidentChip(incident: Incident): Chip {
  if (isStop(incident.kind)) return stopChip(incident.kind, incident.reason);
  const waits = { question: 'Question', background: 'Long background wait' } as Partial<Record<IncidentKind, string>>;
  const isDenied = incident.kind === 'silent' && denialIn(incident);
  const stuck = isDenied ? 'Denied' : (waits[incident.kind] ?? `Stuck: ${KIND_WORDS[incident.kind]}`);
  if (incident.status === 'escalated') return { text: `${stuck} · needs you`, tone: 'needs_you' };
  const action = incident.actions.findLast(({ at }) => at >= incident.since);
  return { text: `${stuck} · ${action ? describeAction(action) : 'waiting to act'}`, tone: 'steward' };
}

function blockedChip({ proof }: Task, round: Round | undefined): Chip {
  const failure = round?.ending?.failure;
  if (isStop(failure?.cause)) return stopChip(failure.cause, proof?.reason);
  if (failure) return { text: `Blocked: ${FAILURE_WORDS[failure.cause]}`, tone: 'needs_you' };
  const stopped = round?.slotId ? 'Released' : proof?.outcome === 'rejected' ? 'Rejected' : 'Stopped';
  return { text: round?.ending?.outcome === 'exited' ? 'Exited' : stopped, tone: 'neutral' };
}

/** "Repairing 2/8" is the second of eight iterations, which the agent is working on. */
function runningChip(task: Task, round: Round | undefined): Chip {
  const { loop, change } = task;
  const onIt = (text: string): Chip => ({ text, tone: 'steward' });
  if (round?.phase === 'starting') return { text: 'Starting', tone: 'neutral' };
  if (round?.phase === 'verifying') {
    if (isPushInDoubt(task)) return onIt('Landing');
    return loop?.contract.gates.length ? onIt('Verifying') : { text: 'Finishing', tone: 'neutral' };
  }
  if (round?.owed === 'conflict' || change.kind === 'conflicted') return onIt('Resolving a conflict');
  if (!loop?.last || !describeRed(loop.last)) return { text: 'Working', tone: 'neutral' };
  return onIt(`Repairing ${Math.min(loop.iterations.length + 1, loop.limits.iterations)}/${loop.limits.iterations}`);
}

/** The few words on a card. A draft has none. */
export function chipOf(task: Task | null, incident: Incident | null): Chip | null {
  if (!task) return null;
  if (incident && incident.status !== 'resolved') return incidentChip(incident);
  const round = lastRound(task);
  const plain = (text: string): Chip => ({ text, tone: 'neutral' });
  switch (statusOf(task)) {
    case 'proposed':
      return { text: 'Proposed · needs you', tone: 'needs_you' };
    case 'queued':
      return plain('Queued');
    case 'waiting':
      return { text: `${openPause(task) ? 'Approval' : 'Question'} · needs you`, tone: 'needs_you' };
    case 'blocked':
      return blockedChip(task, round);
    case 'review':
      if (finishOf(task) === 'proven') return { text: 'Proven', tone: 'proven' };
      return plain(finishOf(task) === 'unchanged' ? 'Unverified · no changes' : 'Unverified');
    case 'done':
      if (task.liveOn?.length) return { text: `Live on ${task.liveOn.join(', ')}`, tone: 'proven' };
      if (finishOf(task) === 'landed') return { text: 'Landed', tone: 'proven' };
      if (task.closed?.as === 'reported') return plain(describeReport(task));
      return plain(task.closed?.as === 'merged' ? 'Merged' : 'Marked done');
    case 'cancelled':
      return plain(task.closed?.as === 'rejected' ? 'Rejected' : 'Cancelled');
    default:
      return runningChip(task, round);
  }
}
