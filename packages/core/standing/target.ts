/**
 * A target is a place where a project runs. Its driver says what is there, and Steward's record is only of what it last said.
 *
 * - It is live only when the driver sees exactly the wanted revision, healthy. An apply that exits with 0 proves nothing.
 * - A revision whose apply has failed is not applied again until a person asks. One that was cut short, or has since been
 *   replaced on the target, is applied at most three times in all.
 * - Nothing is applied to a target that cannot be observed.
 */
import { CARRY_ON, escalate, type Observation, resolve, troubleOf, wait } from '../decision.ts';
import type { Instant } from '../time.ts';
import type { DutyBase, DutyStanding, Fact } from './standing.ts';

export const APPLIES_PER_REVISION = 3;
export const TARGET_REASONS = [
  'ref_unreadable',
  'unobservable',
  'review_refused',
  'apply_failed',
  'not_serving',
] as const;

export type Seen = { revision: string | null; healthy: boolean };
export type TargetFault = { reason: (typeof TARGET_REASONS)[number]; detail: string };

/** `ended` is null while the driver runs, and stays so if the runner dies first. */
export type Applying = {
  revision: string;
  count: number;
  at: Instant;
  ended: 'applied' | 'failed' | 'served' | null;
  detail: string | null;
};

export type Target = DutyBase & {
  kind: 'target';
  /** As `runner.yaml` has it. */
  ref: string;
  /** A person's other choice. */
  retargeted: { ref: string; by: string; at: Instant } | null;
  wanted: string | null;
  seen: Seen | null;
  /** The last revision that was seen live. */
  live: { revision: string; since: Instant } | null;
  applying: Applying | null;
  /** The review that `wanted` waits for, or did not pass. */
  reviewTaskId: string | null;
  fault: (TargetFault & { since: Instant }) | null;
  /** When a person last pressed Run now. */
  askedAt: Instant | null;
};

const short = (commit: string): string => commit.slice(0, 7);

export const refOf = ({ ref, retargeted }: Target): string => retargeted?.ref ?? ref;

export const isLive = ({ wanted, seen }: Target): boolean =>
  wanted !== null && seen?.revision === wanted && seen.healthy;

function notServing({ wanted, seen }: Target): TargetFault {
  const serves = seen?.revision
    ? `it serves ${short(seen.revision)}${seen.healthy ? '' : ', and is not healthy'}`
    : 'it serves nothing';
  return { reason: 'not_serving', detail: seen?.revision === wanted ? 'it is not healthy' : serves };
}

/** For a target that has just been observed, and is not live: how often the wanted revision has been applied, or why it is not again. */
export function nextApply(target: Target): { count: number } | TargetFault {
  const { applying, wanted, askedAt, seen } = target;
  if (applying?.revision !== wanted || (askedAt !== null && askedAt > applying.at)) return { count: 1 };
  if (applying.ended === 'failed') return { reason: 'apply_failed', detail: applying.detail ?? 'the driver failed' };
  const hasDrifted = applying.ended === 'served' && seen?.revision !== wanted && seen?.healthy;
  const mayAgain = (applying.ended === null || hasDrifted) && applying.count < APPLIES_PER_REVISION;
  return mayAgain ? { count: applying.count + 1 } : notServing(target);
}

/** However the fault changes, it has lasted since the target was last well. */
export const withFault = (target: Target, fault: TargetFault, now: Instant): Target => ({
  ...target,
  fault: { ...fault, since: Math.min(target.fault?.since ?? now, now) },
});

export function asLive(target: Target, now: Instant): Target {
  const { wanted: revision, live, applying } = target;
  if (revision === null) return target;
  return {
    ...{ ...target, fault: null, reviewTaskId: null },
    live: live?.revision === revision ? live : { revision, since: now },
    applying:
      applying?.revision === revision
        ? { ...applying, ended: 'served', detail: null }
        : { revision, count: 0, at: now, ended: 'served', detail: null },
  };
}

export function troubleOfTarget(target: Target, patienceMs: number, now: Instant): Observation {
  const { fault } = target;
  if (!fault) return isLive(target) ? resolve('recovered') : CARRY_ON;
  const trouble = troubleOf('target', fault.reason);
  return now - fault.since >= patienceMs ? escalate(trouble) : wait(trouble);
}

const FAULT_LEADS: Record<TargetFault['reason'], string> = {
  ref_unreadable: 'Its ref cannot be read',
  unobservable: 'Its driver cannot say what is there',
  review_refused: 'Its review did not pass',
  apply_failed: 'The apply failed',
  not_serving: 'It is not live',
};

function chipOf(target: Target): DutyStanding['chip'] {
  const { fault, applying, wanted, reviewTaskId } = target;
  if (applying?.revision === wanted && applying.ended === null && !fault) return { text: 'Deploying', tone: 'steward' };
  if (fault)
    return {
      text: applying?.ended === 'applied' && fault.reason === 'not_serving' ? 'Not live yet' : 'Failing',
      tone: 'steward',
    };
  if (isLive(target)) return { text: 'Live', tone: 'proven' };
  return reviewTaskId ? { text: 'In review', tone: 'steward' } : { text: 'Not seen yet', tone: 'neutral' };
}

export function standingOfTarget(target: Target): DutyStanding {
  const { retargeted, ref, wanted, seen, live, fault } = target;
  const facts: Fact[] = [];
  if (seen?.revision) facts.push({ label: 'Serving', commit: seen.revision });
  if (wanted && wanted !== seen?.revision) facts.push({ label: 'Wanted', commit: wanted });
  if (live && isLive(target)) facts.push({ label: 'Went live', time: live.since });
  return {
    chip: chipOf(target),
    purpose: retargeted
      ? `Follows ${retargeted.ref}, which ${retargeted.by} chose in place of ${ref}`
      : `Follows ${ref}`,
    line: fault && `${FAULT_LEADS[fault.reason]}: ${fault.detail}`,
    facts,
    taskId: target.reviewTaskId,
  };
}

/** Failing and recovering are its incident's news. */
export function newsOfTarget(before: Target | null, { live, applying }: Target): string | null {
  if (live && live.revision !== before?.live?.revision) return `${short(live.revision)} is live`;
  return applying?.ended === null && applying.at !== before?.applying?.at
    ? `Applying ${short(applying.revision)}`
    : null;
}
