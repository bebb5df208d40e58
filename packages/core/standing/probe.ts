/** A probe is a check that repeats: a command that must exit with 0, or a file that must be fresh. */
import type { Instant } from '../time.ts';
import { describeEvery, describeSpan } from './span.ts';
import type { DutyBase, DutyStanding, Fact } from './standing.ts';

export const FAILURES_BEFORE_INCIDENT = 3;

/** A command's arguments stay on its host. */
export type Check = { program: string } | { file: string; maxAgeMs: number };

export const REPAIR_REASONS = ['repair_failed', 'repair_did_not_help', 'repairs_used_up'] as const;
export type RepairReason = (typeof REPAIR_REASONS)[number];

/** A task that was filed to repair it. How that went is the task's own to say. */
export type Repair = {
  taskId: string;
  at: Instant;
  /** When the failures that it is for began. */
  stretch: Instant;
  /** Why a person must confirm it. Null for one that runs by itself. */
  proposed: RepairReason | null;
};

export type Probe = DutyBase & {
  kind: 'probe';
  check: Check;
  everyMs: number;
  monitorOnly: boolean;
  /** `failure` is Steward's own account, such as "it exited with 7", and null for a pass. */
  last: { at: Instant; failure: string | null } | null;
  /** The failures in a row up to now. */
  failing: { since: Instant; count: number } | null;
  /** Those of this stretch of failures, and any others of the last day. */
  repairs: Repair[];
};

export const isDown = ({ failing }: Probe): boolean => (failing?.count ?? 0) >= FAILURES_BEFORE_INCIDENT;

export function afterCheck(probe: Probe, failure: string | null, at: Instant): Probe {
  const { since = at, count = 0 } = probe.failing ?? {};
  return { ...probe, last: { at, failure }, failing: failure === null ? null : { since, count: count + 1 } };
}

/** A check that is dated ahead is from before the clock was set back. */
export const isCheckDue = ({ last, everyMs }: Probe, now: Instant): boolean =>
  !last || now - last.at >= everyMs || last.at > now;

function chipOf(probe: Probe): DutyStanding['chip'] {
  const { last, failing } = probe;
  if (!failing) return last ? { text: 'Passing', tone: 'proven' } : { text: 'Not checked yet', tone: 'neutral' };
  return { text: isDown(probe) ? 'Failing' : `Failed ${failing.count}/${FAILURES_BEFORE_INCIDENT}`, tone: 'steward' };
}

export function standingOfProbe(probe: Probe): DutyStanding {
  const { check, everyMs, monitorOnly, last, failing, repairs } = probe;
  const what =
    'program' in check
      ? `Runs ${check.program}`
      : `Checks that ${check.file} is under ${describeSpan(check.maxAgeMs)} old,`;
  const facts: Fact[] = [];
  if (last) facts.push({ label: 'Checked', time: last.at });
  if (failing) facts.push({ label: 'First failed', time: failing.since });
  return {
    chip: chipOf(probe),
    purpose: `${what} ${describeEvery(everyMs)}${monitorOnly ? ', and only monitors' : ''}`,
    line:
      failing && last && `Failed ${failing.count === 1 ? 'once' : `${failing.count} times in a row`}: ${last.failure}`,
    facts,
    taskId: repairs.at(-1)?.taskId ?? null,
  };
}

/** Failing and recovering are its incident's news. */
export function newsOfProbe(before: Probe | null, { repairs }: Probe): string | null {
  const newest = repairs.at(-1);
  if (!newest || newest.taskId === before?.repairs.at(-1)?.taskId) return null;
  return newest.proposed ? 'Proposed a repair, which waits for a person' : 'Filed a repair';
}
