/**
 * What Steward does about a round, given what it sees and what it has done before.
 *
 * - It acts in four ways only, each with a limit that is counted from recorded attempts.
 * - An action that is switched off, used up or unsafe is replaced by telling a person.
 * - An incident is over when the work moves again, not when its symptom leaves the screen.
 */
import {
  type Action,
  type ActionName,
  type Incident,
  type IncidentKind,
  NUDGES_PER_ROUND,
  RESUMES_PER_ROUND,
  type Reason,
  type Resolution,
} from './incident.ts';
import type { Pulse } from './pulse.ts';
import type { Progress, Reading } from './reading.ts';
import type { Settings } from './settings.ts';
import { lastRound, type Round, type Task } from './task.ts';
import { type Instant, minutes, seconds } from './time.ts';

export const NUDGE_GAP_MS = minutes(2);
/** How long an action has to show its effect. */
export const CONFIRM_MS = seconds(10);
/** A prompt that one of the user's own hooks answers is gone by then. */
const SETTLE_MS = seconds(2);
/** How long a draft, or a screen that is not understood, may stand before a person is told. */
const PATIENCE_MS = seconds(30);
/** A person who is attached probably opened the menu, and gets this long to use it. */
const ATTACHED_PATIENCE_MS = minutes(1);

export type Trouble = { kind: IncidentKind; reason: Reason; resetsAt: Instant | null };

export type Decision =
  | { verdict: 'carry_on' }
  | { verdict: 'resolve'; resolution: Resolution }
  | { verdict: 'wait'; trouble: Trouble }
  | { verdict: 'act'; trouble: Trouble; action: ActionName }
  | { verdict: 'escalate'; trouble: Trouble };

/** A round, its live incident, and every action taken in it so far. */
export type Subject = { round: Round; incident: Incident | null; actions: Action[] };

export type Sight = { reading: Reading; progress: Progress; pulse: Pulse; attached: boolean };

/** Trouble that stands in front of the work, which goes on when it is gone. */
const OBSTACLES: IncidentKind[] = ['permission_prompt', 'dialog', 'unknown'];

const CARRY_ON: Decision = { verdict: 'carry_on' };
const troubleOf = (kind: IncidentKind, reason: Reason): Trouble => ({ kind, reason, resetsAt: null });
const resolve = (resolution: Resolution): Decision => ({ verdict: 'resolve', resolution });
const wait = (trouble: Trouble): Decision => ({ verdict: 'wait', trouble });
const act = (trouble: Trouble, action: ActionName): Decision => ({ verdict: 'act', trouble, action });
const escalate = (trouble: Trouble, reason: Reason = trouble.reason): Decision => ({
  verdict: 'escalate',
  trouble: { ...trouble, reason },
});
const only = (name: ActionName, actions: Action[]): Action[] => actions.filter(({ action }) => action === name);
const isAfter = (time: Instant | null, other: Instant): boolean => time !== null && time > other;

/** The decision about a session that is alive. */
export function decide(subject: Subject, sight: Sight, settings: Settings, now: Instant): Decision {
  const { incident } = subject;
  if (!settings.enabled) return incident ? resolve('switched_off') : CARRY_ON;

  const aboutScreen = afterReading(subject, sight, settings, now);
  if (aboutScreen) return aboutScreen;
  if (incident && hasRecovered(incident, subject.round, sight)) return resolve('moved');
  if (incident && OBSTACLES.includes(incident.kind)) return afterObstacle(incident, sight);
  if (subject.round.owed && isInTheWay(sight)) return escalate(troubleOf('silent', 'cannot_type'));

  const aboutCommits = !incident || incident.kind === 'trailer' ? afterAttribution(subject.round, sight) : null;
  if (aboutCommits?.verdict === 'escalate') return aboutCommits;
  if (sight.pulse.quietMs >= minutes(settings.silenceMinutes)) {
    return escalate(troubleOf('silent', sight.progress.interrupted ? 'interrupted' : 'no_activity'));
  }
  return aboutCommits ?? CARRY_ON;
}

/** Null when the screen shows no trouble. */
function afterReading(subject: Subject, sight: Sight, settings: Settings, now: Instant): Decision | null {
  const { reading, progress, pulse, attached } = sight;
  // A round that has asked or finished needs no further turn, so a failed one is no trouble.
  const needsTheModel = subject.round.phase === 'working';
  switch (reading.state) {
    case 'api_error':
      return needsTheModel ? afterApiError(subject, sight, reading, settings, now) : null;
    case 'quota':
      return needsTheModel ? escalate({ kind: 'quota', reason: reading.reason, resetsAt: reading.resetsAt }) : null;
    case 'permission_prompt':
      return pulse.steadyMs < SETTLE_MS ? CARRY_ON : escalate(troubleOf('permission_prompt', reading.reason));
    case 'question':
      return pulse.steadyMs < SETTLE_MS ? CARRY_ON : escalate(troubleOf('dialog', reading.reason));
    case 'dialog':
      return afterDialog(subject, sight, reading, settings, now);
    case 'unknown':
    case 'session_ended': {
      const patienceMs = attached ? minutes(settings.silenceMinutes) : PATIENCE_MS;
      const stalled = pulse.steadyMs >= patienceMs && !isAfter(progress.movedAt, now - patienceMs);
      return stalled ? escalate(troubleOf('unknown', 'not_understood')) : CARRY_ON;
    }
    default:
      return null;
  }
}

/** The first error is nudged at once, the second two minutes after that, and a third goes to a person. */
function afterApiError(
  { actions }: Subject,
  { progress, pulse }: Sight,
  reading: Extract<Reading, { state: 'api_error' }>,
  settings: Settings,
  now: Instant,
): Decision {
  const trouble = troubleOf('api_error', reading.reason);
  if (progress.interrupted) return escalate(trouble, 'interrupted');
  if (!reading.retryable) return escalate(trouble);

  const nudges = only('nudge', actions);
  const last = nudges.at(-1);
  const isTheNudgedError = last && !isAfter(progress.turnEndedAt ?? pulse.activeAt, last.at);
  if (isTheNudgedError) return now < last.at + CONFIRM_MS ? wait(trouble) : escalate(trouble, 'action_failed');

  if (!settings.nudge) return escalate(trouble, 'action_off');
  if (nudges.length >= NUDGES_PER_ROUND) return escalate(trouble, 'limit_reached');
  if (last && now < last.at + NUDGE_GAP_MS) return wait(trouble);
  if (!reading.mayType) return pulse.steadyMs < PATIENCE_MS ? wait(trouble) : escalate(trouble, 'cannot_type');
  return act(trouble, 'nudge');
}

/** A listed dialog is closed once per incident, and only while nobody is attached. Any other is left untouched. */
function afterDialog(
  { incident }: Subject,
  { pulse, attached }: Sight,
  reading: Extract<Reading, { state: 'dialog' }>,
  settings: Settings,
  now: Instant,
): Decision {
  const trouble = troubleOf('dialog', reading.reason);
  if (pulse.steadyMs < (attached ? ATTACHED_PATIENCE_MS : SETTLE_MS)) return CARRY_ON;
  if (!reading.dismissKey || attached) return escalate(trouble);

  const [tried] = only('dismiss', incident?.actions ?? []);
  if (tried) return now < tried.at + CONFIRM_MS ? wait(trouble) : escalate(trouble, 'limit_reached');
  return settings.dismiss ? act(trouble, 'dismiss') : escalate(trouble, 'action_off');
}

/** The agent gets one turn to rewrite the commits. */
function afterAttribution({ attribution }: Round, { reading, progress }: Sight): Decision | null {
  if (!attribution) return null;
  const trouble = troubleOf('trailer', 'attribution');
  if (!attribution.held) return escalate(trouble, 'action_off');
  const hadItsTurn = attribution.toldAt !== null && isAfter(progress.turnEndedAt, attribution.toldAt);
  return hadItsTurn && reading.state === 'idle' ? escalate(trouble, 'not_rewritten') : wait(trouble);
}

/** Asked only while the screen shows no trouble. */
function hasRecovered({ kind, since }: Incident, round: Round, { reading, progress, pulse }: Sight): boolean {
  if (kind === 'trailer') return round.attribution === null;
  if (round.phase !== 'working' || isAfter(progress.movedAt, since)) return true;
  if (kind === 'silent')
    return reading.state === 'background' || (reading.state === 'working' && isAfter(pulse.activeAt, since));
  return OBSTACLES.includes(kind) && (reading.state === 'working' || reading.state === 'background');
}

/** The obstacle is gone, but no work goes on. A card that needed a person still does, and they need not be told again. */
function afterObstacle({ status }: Incident, { progress }: Sight): Decision {
  return status === 'escalated'
    ? wait(troubleOf('silent', progress.interrupted ? 'interrupted' : 'idle'))
    : resolve('cleared');
}

const isInTheWay = ({ reading, pulse }: Sight): boolean =>
  reading.state !== 'working' && !reading.mayType && pulse.steadyMs >= PATIENCE_MS;

/** A dead session is resumed twice in a round, unless a person had interrupted it or its worktree is gone. */
export function afterDeath(
  { actions }: Subject,
  { interrupted, worktreeExists }: { interrupted: boolean; worktreeExists: boolean },
  settings: Settings,
): Decision {
  if (!settings.enabled) return CARRY_ON;
  const trouble = troubleOf('session_ended', 'died');
  if (interrupted) return escalate(trouble, 'interrupted');
  if (!worktreeExists) return escalate(trouble, 'worktree_gone');
  if (!settings.resume) return escalate(trouble, 'action_off');
  if (only('resume', actions).length >= RESUMES_PER_ROUND) return escalate(trouble, 'limit_reached');
  return act(trouble, 'resume');
}

/** A push with attribution is held. An agent that was told and finishes with it again goes to a person. */
export function beforeAttributedPush(told: boolean, settings: Settings): { hold: boolean; decision: Decision } {
  const trouble = troubleOf('trailer', 'attribution');
  if (!settings.enabled) return { hold: false, decision: CARRY_ON };
  if (!settings.holdPushes) return { hold: false, decision: escalate(trouble, 'action_off') };
  return { hold: true, decision: told ? escalate(trouble, 'not_rewritten') : act(trouble, 'hold_push') };
}

/** An incident ends with its round, unless it is what a person must still hear about how that round ended. */
export function afterRound(incident: Incident, task: Task, settings: Settings): Decision {
  if (!settings.enabled) return resolve('switched_off');
  const round = lastRound(task);
  if (round?.number !== incident.round || task.next || task.closed) return resolve('round_ended');
  if (!round.ending) return CARRY_ON;

  const finished = round.ending.outcome === 'finished';
  const stillDead = incident.kind === 'session_ended' && round.ending.failure?.cause === 'session_died';
  const wentOut = incident.kind === 'trailer' && finished && round.attribution?.held === false;
  return stillDead || wentOut ? CARRY_ON : resolve(finished ? 'moved' : 'round_ended');
}
