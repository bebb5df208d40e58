import { type Evidence, hours, type Instant } from '@steward/core';
import type { Failure } from '../meaning.ts';
import { eventsOf, newest, type SessionEvent } from './events.ts';
import { failureOf } from './failures.ts';
import type { SessionStatus } from './formats.ts';

/** How the running process's last turn stands, by its own records. */
export type Turn = {
  /** `none`: it has had no turn, so whatever the screen shows is replayed. `unknown`: the records do not say. */
  outcome: 'unknown' | 'none' | 'open' | 'answered' | 'interrupted' | 'failed';
  failure: Failure | null;
  /** The last words of a turn that was answered, where they were recorded. */
  reply: string | undefined;
  /** A request for a person's decision after which nothing has happened. */
  request: 'question' | 'permission' | null;
  /** Whether the turn left background tasks behind, lately enough to be believed. */
  leftTasks: boolean;
  wakesLater: boolean;
};

/** A task's end is not always recorded, so the list from the end of a turn goes stale. */
const TASK_LIST_LIFE_MS = hours(1);

const OUTCOMES = {
  prompted: 'open',
  woken: 'open',
  moved: 'open',
  answered: 'answered',
  stopped: 'answered',
  interrupted: 'interrupted',
  failed: 'failed',
} as const;
const TURN_KINDS = Object.keys(OUTCOMES) as (keyof typeof OUTCOMES)[];

/** The hook and the transcript both report a failure, and only the transcript has a limit's exact reset time. */
function lastFailure(events: SessionEvent[], timeZone: string): Failure | null {
  const turnStart = newest(events, 'prompted', 'woken', 'moved', 'answered')?.at ?? 0;
  const reports = events.filter((event) => event.kind === 'failed').filter(({ at }) => at >= turnStart);
  const report = reports.findLast(({ code }) => code === 'usage_limit') ?? reports.at(-1);
  if (!report) return null;
  const failure = failureOf(report.text, { now: report.at, timeZone }, report.code);
  return failure.state === 'quota' && report.resetsAt ? { ...failure, resetsAt: report.resetsAt } : failure;
}

function lastReply(events: SessionEvent[]): string | undefined {
  const turnStart = newest(events, 'prompted', 'woken')?.at ?? 0;
  const endings = events.filter((event) => event.kind === 'answered' || event.kind === 'stopped');
  return endings.findLast(({ at, reply }) => at >= turnStart && reply)?.reply;
}

function outcomeOf(current: SessionEvent[], all: SessionEvent[]): Turn['outcome'] {
  const last = newest(current, ...TURN_KINDS);
  if (!last) return newest(all, 'started', ...TURN_KINDS) ? 'none' : 'unknown';
  const isSummedUp = (newest(current, 'summed_up')?.at ?? 0) >= last.at;
  return OUTCOMES[last.kind] === 'open' && isSummedUp ? 'answered' : OUTCOMES[last.kind];
}

export function turnOf(
  evidence: Evidence & { timeZone: string },
  status: SessionStatus | undefined,
  now: Instant,
): Turn {
  const all = eventsOf(evidence);
  const startedAt = Math.max(newest(all, 'started')?.at ?? 0, status?.sessionSince ?? status?.startedAt ?? 0);
  const events = all.filter(({ at }) => at >= startedAt);
  const outcome = outcomeOf(events, all);
  const request = newest(events, 'requested', 'subagent_moved', ...TURN_KINDS);
  const stop = newest(events, 'stopped');
  return {
    outcome,
    failure: outcome === 'failed' ? lastFailure(events, evidence.timeZone) : null,
    reply: outcome === 'answered' ? lastReply(events) : undefined,
    request: request?.kind !== 'requested' ? null : request.isQuestion ? 'question' : 'permission',
    leftTasks: Boolean(stop?.hasTasks && now - stop.at < TASK_LIST_LIFE_MS),
    wakesLater: (newest(events, 'stopped', 'scheduled')?.wakesAt ?? 0) > now,
  };
}
