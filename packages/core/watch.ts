/**
 * What Steward does about a round, given what it sees and what it has done before.
 *
 * - It acts in four ways only, each with a limit that is counted from recorded attempts.
 * - An action that is switched off, used up or unsafe is replaced by telling a person.
 * - So is a nudge or a resume while the budget is spent. That is no attempt, and is made once there is budget again.
 * - While a person has control of the terminal, every action waits. That is no attempt either.
 */

import { dueAfterOutage, isDueAtReset } from './continuing.ts';
import {
  act,
  CARRY_ON,
  type Decision,
  escalate,
  type History,
  isAfter,
  made,
  resolve,
  type Sight,
  type Trouble,
  troubleOf,
  wait,
} from './decision.ts';
import { type Incident, NUDGES_PER_ROUND, REASONS, RESUMES_PER_ROUND } from './incident.ts';
import { hasLeft } from './moving.ts';
import type { Settings } from './settings.ts';
import { isSpendHalt, type SpendHalt } from './spend/budget.ts';
import { lastRound, type Round, type Task } from './task.ts';
import { type Instant, minutes, seconds } from './time.ts';
import { afterTrouble, onScreen, overTime, PATIENCE_MS, unlessTyping } from './trouble.ts';

export const NUDGE_GAP_MS = minutes(2);
/** How long an action has to show its effect. */
export const CONFIRM_MS = seconds(10);
/** After a reboot every round is dead at once, and an agent's start is its heaviest moment. */
export const RESUME_PACE = { rounds: 3, everyMs: seconds(15) };

export type Subject = History & {
  round: Round;
  /** The incidents of every session of the same agent on this host, this one's included. */
  neighbours: () => Incident[];
  /** The limit that its project has reached today, if any. */
  spent: SpendHalt | null;
};

function unlessSpent(decision: Decision, { spent }: Subject): Decision {
  const wouldSpend = decision.verdict === 'act' && decision.deed.action !== 'dismiss';
  return spent && wouldSpend ? escalate(decision.trouble, spent) : decision;
}

const unlessHeld = (decision: Decision, held = false): Decision =>
  held && decision.verdict === 'act' ? wait(decision.trouble) : decision;

/** Whether the last thing to happen in it was that an action was withheld for want of budget. */
const awaitsBudget = ({ reason, actions, escalatedAt }: Incident): boolean =>
  isSpendHalt(reason) && actions.every(({ at }) => isAfter(escalatedAt, at));

/** The decision about a round whose session is alive. */
export function decide(subject: Subject, sight: Sight, settings: Settings, now: Instant): Decision {
  if (!settings.enabled) return subject.incident ? resolve('switched_off') : CARRY_ON;
  const decision = afterScreen(subject, sight, settings, now) ?? afterCalm(subject, sight, settings, now);
  return unlessTyping(unlessHeld(unlessSpent(decision, subject), sight.held), sight);
}

function afterScreen(subject: Subject, sight: Sight, settings: Settings, now: Instant): Decision | null {
  const seen = onScreen(sight, settings, now);
  if (seen?.verdict !== 'escalate') return seen;
  const { trouble } = seen;
  if (trouble.kind === 'dialog') return afterDialog(subject, sight, trouble, settings, now);
  if (trouble.kind !== 'api_error' && trouble.kind !== 'quota') return seen;
  // A round that has asked or finished needs no further turn, so a failed one is no trouble.
  if (subject.round.phase !== 'working') return null;
  return (trouble.kind === 'quota' ? afterQuota : afterApiError)(subject, sight, trouble, settings, now);
}

/** The screen shows no trouble. */
function afterCalm(subject: Subject, sight: Sight, settings: Settings, now: Instant): Decision {
  const { incident, round } = subject;
  const restIsFine = round.slotId !== null;
  if (incident?.kind === 'trailer' ? !round.attribution : incident && round.phase !== 'working')
    return resolve('moved');
  const { reading, pulse } = sight;
  const isInTheWay = reading.state !== 'working' && !reading.mayType && !sight.held;
  if (round.owed && isInTheWay && pulse.steadyMs >= PATIENCE_MS) {
    return escalate(troubleOf('silent', 'cannot_type'));
  }
  const outcome = incident && incident.kind !== 'trailer' ? afterTrouble(incident, sight, restIsFine) : null;
  if (outcome) return outcome;
  // A limit's banner can vanish while the limit lasts.
  if (incident?.kind === 'quota' && incident.resetsAt !== null && reading.state === 'idle') {
    const { kind, resetsAt } = incident;
    const reason = isSpendHalt(incident.reason) ? 'usage_limit' : incident.reason;
    return afterQuota(subject, sight, { kind, reason, resetsAt }, settings, now);
  }
  const aboutCommits = !incident || incident.kind === 'trailer' ? afterAttribution(subject, sight) : null;
  if (aboutCommits?.verdict === 'escalate') return aboutCommits;
  return overTime(sight, settings, restIsFine) ?? aboutCommits ?? CARRY_ON;
}

/** The first error is nudged at once, the second two minutes after that, and a third goes to a person. */
function afterApiError(subject: Subject, sight: Sight, trouble: Trouble, settings: Settings, now: Instant): Decision {
  const { reading, progress, pulse } = sight;
  if (progress.interrupted) return escalate(trouble, 'interrupted');
  if (reading.state !== 'api_error' || !reading.retryable) return escalate(trouble);

  const last = subject.actions.findLast(({ action, result }) => action === 'nudge' && result !== 'shadowed');
  const isTheNudgedError = last && !isAfter(progress.turnEndedAt ?? pulse.activeAt, last.at);
  if (isTheNudgedError) return now < last.at + CONFIRM_MS ? wait(trouble) : escalate(trouble, 'action_failed');

  const nudges = made(subject.actions, 'nudge');
  const [first] = nudges;
  if (!settings.nudge) return escalate(trouble, 'action_off');
  if (nudges.length >= NUDGES_PER_ROUND)
    return afterNudges(subject, sight, { ...trouble, reason: 'limit_reached' }, settings, now);
  if (first && now < first.at + NUDGE_GAP_MS) return wait(trouble);
  if (!reading.mayType) return pulse.steadyMs < PATIENCE_MS ? wait(trouble) : escalate(trouble, 'cannot_type');
  return act(trouble, 'nudge', settings);
}

/** A person is told first, whatever is tried afterwards. */
function afterNudges(
  subject: Subject,
  { reading }: Sight,
  trouble: Trouble,
  settings: Settings,
  now: Instant,
): Decision {
  const { incident } = subject;
  if (!settings.continueAfterOutage || !reading.mayType || incident?.kind !== 'api_error') return escalate(trouble);
  const occasion = awaitsBudget(incident) ? 'outage_probe' : dueAfterOutage(subject, subject.neighbours(), now);
  return occasion ? act(trouble, 'nudge', settings, occasion) : escalate(trouble);
}

function afterQuota(
  { incident, neighbours }: Subject,
  sight: Sight,
  trouble: Trouble,
  settings: Settings,
  now: Instant,
): Decision {
  const isDue = settings.continueAtReset && incident && isDueAtReset(incident, sight, neighbours(), now);
  // The reset that has passed stays the incident's, so that a nudge which waits for budget stays due.
  return isDue ? act({ ...trouble, resetsAt: incident.resetsAt }, 'nudge', settings, 'reset') : escalate(trouble);
}

/** A listed dialog is closed once per incident, and only while nobody is attached. Any other is left untouched. */
function afterDialog(
  { incident }: Subject,
  { reading, attached }: Sight,
  trouble: Trouble,
  settings: Settings,
  now: Instant,
): Decision {
  if (reading.state !== 'dialog' || !reading.dismissKey || attached) return escalate(trouble);
  const [tried] = made(incident?.actions ?? [], 'dismiss');
  if (tried) return now < tried.at + CONFIRM_MS ? wait(trouble) : escalate(trouble, 'limit_reached');
  return settings.dismiss ? act(trouble, 'dismiss', settings) : escalate(trouble, 'action_off');
}

/** The agent gets one turn to rewrite the commits. */
function afterAttribution(
  { round: { attribution }, incident }: Subject,
  { reading, progress }: Sight,
): Decision | null {
  if (!attribution) return null;
  const trouble = troubleOf('trailer', 'attribution');
  if (!attribution.held) return escalate(trouble, incident?.reason === 'shadow' ? 'shadow' : 'action_off');
  const { toldAt } = attribution;
  // The note that the turn before has ended can be written late, so the model must also have spoken since.
  const hadItsTurn = toldAt !== null && isAfter(progress.turnEndedAt, toldAt) && isAfter(progress.movedAt, toldAt);
  return hadItsTurn && reading.state === 'idle' ? escalate(trouble, 'not_rewritten') : wait(trouble);
}

/** A turn that ends with a question waits on a person at once, unless it is the turn that was answered already. */
export function asksInProse(round: Round, { reading, progress, pulse, typing }: Sight, settings: Settings): boolean {
  if (!settings.enabled || round.phase !== 'working' || round.owed || round.attribution || typing) return false;
  const answeredAt = round.questions.at(-1)?.answer?.at ?? (round.slotId ? 0 : round.startedAt);
  const isNewTurn = isAfter(progress.turnEndedAt, Math.max(answeredAt, progress.promptedAt ?? 0));
  // The turn's last records come a moment after its end, and must not pass for the agent going on.
  return reading.state === 'idle' && pulse.steadyMs >= seconds(1) && progress.endsWithQuestion && isNewTurn;
}

/** Whether a task must wait its turn to be resumed. `incidents` are those of the whole host. */
export function awaitsItsTurn(taskId: string, incidents: Iterable<Incident>, now: Instant): boolean {
  const isStarting = ({ actions }: Incident): boolean =>
    made(actions, 'resume').some(({ at }) => Math.abs(now - at) < RESUME_PACE.everyMs);
  const starting = new Set([...incidents].filter(isStarting).map((incident) => incident.taskId));
  starting.delete(taskId);
  return starting.size >= RESUME_PACE.rounds;
}

/** `held` by a person in a browser, or `queued` behind other resumes, it waits. That is no attempt. */
type Death = { interrupted: boolean; worktreeExists: boolean; held?: boolean; queued?: boolean };

/** A dead session is resumed twice in a round, unless it was a person's own, or interrupted, or its worktree is gone. */
export function afterDeath(
  { actions, round, spent }: Subject,
  { interrupted, worktreeExists, held, queued }: Death,
  settings: Settings,
): Decision {
  if (!settings.enabled) return CARRY_ON;
  const trouble = troubleOf('session_ended', 'died');
  if (round.slotId) return escalate(trouble);
  if (interrupted) return escalate(trouble, 'interrupted');
  if (!worktreeExists) return escalate(trouble, 'worktree_gone');
  if (!settings.resume) return escalate(trouble, 'action_off');
  if (made(actions, 'resume').length >= RESUMES_PER_ROUND) return escalate(trouble, 'limit_reached');
  return spent ? escalate(trouble, spent) : unlessHeld(act(trouble, 'resume', settings), held || queued);
}

/** A push with attribution is held. An agent that was told and finishes with it again goes to a person. */
export function beforeAttributedPush(told: boolean, settings: Settings): { hold: boolean; decision: Decision } {
  const trouble = troubleOf('trailer', 'attribution');
  if (!settings.enabled) return { hold: false, decision: CARRY_ON };
  if (!settings.holdPushes) return { hold: false, decision: escalate(trouble, 'action_off') };
  const hold = !settings.shadow;
  return { hold, decision: told && hold ? escalate(trouble, 'not_rewritten') : act(trouble, 'hold_push', settings) };
}

/** An incident ends with its round, unless it is what a person must still hear about how that round ended. */
export function afterRound(incident: Incident, task: Task, settings: Settings): Decision {
  if (!settings.enabled) return resolve('switched_off');
  const round = lastRound(task);
  if (round?.number !== incident.round || task.next || task.closed || hasLeft(task)) return resolve('round_ended');
  if (!round.ending) return CARRY_ON;

  const finished = round.ending.outcome === 'finished';
  const stillDead = incident.kind === 'session_ended' && round.ending.failure?.cause === 'session_died';
  const wentOut = incident.kind === 'trailer' && finished && round.attribution?.held === false;
  return stillDead || wentOut ? CARRY_ON : resolve(finished ? 'moved' : 'round_ended');
}

/** A breaker or a violation is escalated until a person decides, even where Steward fixes nothing. */
export function afterStop(task: Task): Decision | null {
  const kind = lastRound(task)?.ending?.failure?.cause;
  const reason = REASONS.find((one) => one === task.proof?.reason);
  const stands = (kind === 'breaker' || kind === 'violation') && !task.next && !task.closed;
  return stands && reason ? escalate(troubleOf(kind, reason)) : null;
}
