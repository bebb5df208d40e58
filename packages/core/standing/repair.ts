/**
 * What is done about a probe that is down.
 *
 * - One repair runs at a time, and the next waits for a cooldown after it.
 * - In any 24 hours at most 3 repairs start by themselves, and none does once 2 have landed.
 * - After two that failed, one that landed and did not help, or the day's last, the next is only proposed.
 * - Once a person has stopped or moved a repair, or decided on a proposal, the rest of that stretch of failures is theirs.
 */
import { CARRY_ON, escalate, type Observation, resolve, troubleOf, wait } from '../decision.ts';
import type { Incident } from '../incident.ts';
import { hasLeft } from '../moving.ts';
import type { Settings } from '../settings.ts';
import { lastRound, statusOf, type Task } from '../task.ts';
import { hours, type Instant } from '../time.ts';
import { isDown, type Probe, REPAIR_REASONS, type Repair, type RepairReason } from './probe.ts';

export const REPAIRS_A_DAY = { attempts: 3, landings: 2 } as const;
const FAILURES_BEFORE_PROPOSAL = 2;
const DAY_MS = hours(24);

type Outcome = { as: 'open'; inReview?: boolean } | { as: 'landed' | 'failed' | 'declined'; at: Instant };
export type Attempt = Repair & { outcome: Outcome };

/** One that Steward cancelled has failed, or was not needed any more. Work that waits for review is still open. */
export function outcomeOfRepair(task: Task | undefined): Outcome {
  if (!task) return { as: 'open' };
  if (hasLeft(task)) return { as: 'declined', at: task.change.at };
  const [{ closed }, status, round] = [task, statusOf(task), lastRound(task)];
  if (closed && status === 'done') return { as: 'landed', at: closed.at };
  if (closed?.by) return { as: 'declined', at: closed.at };
  const at = round?.ending?.at ?? task.change.at;
  if (closed) return { as: 'failed', at };
  if (status === 'blocked') return { as: round?.ending?.outcome === 'failed' ? 'failed' : 'declined', at };
  if (status === 'review' && round?.candidate?.publication === 'unchanged') return { as: 'failed', at };
  return { as: 'open', inReview: status === 'review' };
}

export type RepairStep = { decision: Observation; file?: Pick<Repair, 'proposed'> };

const FAILING = troubleOf('probe', 'probe_failing');
const WAIT: RepairStep = { decision: wait(FAILING) };
const TELL: RepairStep = { decision: escalate(FAILING) };

const propose = (reason: RepairReason): RepairStep => ({
  decision: escalate(FAILING, reason),
  file: { proposed: reason },
});

const isRecent = ({ at }: Pick<Repair, 'at'>, now: Instant): boolean => now - at < DAY_MS;

/** Those that a limit, a cooldown or a withdrawal can still need. */
export const worthKeeping = (attempts: Attempt[], { failing }: Probe, now: Instant): Attempt[] =>
  attempts.filter((attempt) => {
    const { outcome, proposed, stretch } = attempt;
    if (outcome.as === 'open' || stretch === failing?.since) return true;
    return isRecent(outcome, now) && (!proposed || outcome.as === 'landed' || attempt === attempts.at(-1));
  });

function areUsedUp(attempts: Attempt[], now: Instant): boolean {
  const started = attempts.filter((one) => !one.proposed && isRecent(one, now));
  const landed = attempts.filter(({ outcome }) => outcome.as === 'landed' && isRecent(outcome, now));
  return started.length >= REPAIRS_A_DAY.attempts || landed.length >= REPAIRS_A_DAY.landings;
}

type Terms = Pick<Settings, 'shadow'> & { cooldownMs: number };

export function afterProbe(probe: Probe, attempts: Attempt[], { shadow, cooldownMs }: Terms, now: Instant): RepairStep {
  const { failing, last } = probe;
  if (!failing || !last || !isDown(probe)) return { decision: resolve('recovered') };
  if (probe.monitorOnly) return TELL;
  const own = attempts.filter(({ stretch }) => stretch === failing.since);
  const latest = own.at(-1);
  // A repair is judged by a check that came a whole cooldown after it, since what it landed has yet to be deployed.
  const isCooling = attempts.some(({ outcome }) => outcome.as !== 'open' && last.at < outcome.at + cooldownMs);

  if (latest?.outcome.as === 'open' && latest.outcome.inReview)
    return { decision: escalate(FAILING, 'repair_in_review') };
  if (latest?.proposed) {
    if (latest.outcome.as === 'open') return { decision: escalate(FAILING, latest.proposed) };
    return latest.outcome.as === 'declined' || isCooling ? { decision: CARRY_ON } : TELL;
  }
  if (latest?.outcome.as === 'declined') return TELL;
  if (attempts.some(({ outcome }) => outcome.as === 'open')) return WAIT;
  if (shadow) return { decision: escalate(FAILING, 'shadow') };
  if (own.filter(({ outcome }) => outcome.as === 'failed').length >= FAILURES_BEFORE_PROPOSAL)
    return propose('repair_failed');
  if (isCooling) return WAIT;
  if (latest?.outcome.as === 'landed') return propose('repair_did_not_help');
  return areUsedUp(attempts, now) ? propose('repairs_used_up') : { ...WAIT, file: { proposed: null } };
}

/** Its proposed card asks the person, so the incident sends no message of its own. */
export const isToldByProposal = ({ reason }: Pick<Incident, 'reason'>): boolean =>
  REPAIR_REASONS.some((each) => each === reason);
