/**
 * What counts as trouble in any session, a round's or a slot's, and when it is over: when the work moves again, not when
 * its symptom leaves the screen.
 */
import { CARRY_ON, escalate, isAfter, type Observation, resolve, type Sight, troubleOf, wait } from './decision.ts';
import type { Incident, IncidentKind } from './incident.ts';
import { denialIn } from './prompt.ts';
import type { Settings } from './settings.ts';
import type { Round } from './task.ts';
import { type Instant, minutes, seconds } from './time.ts';

/** A prompt that one of the user's own hooks answers is gone by then. */
const SETTLE_MS = seconds(2);
/** How long a draft, or a screen that is not understood, may stand before a person is told. */
export const PATIENCE_MS = seconds(30);
/** A person who is attached probably opened the menu, and gets this long to use it. */
const ATTACHED_PATIENCE_MS = minutes(1);
const DENIAL_LAG_MS = seconds(10);

/** What the screen means if Steward does nothing about it. Null when it shows no trouble. */
export function onScreen(
  { reading, progress, pulse, attached }: Sight,
  settings: Settings,
  now: Instant,
): Observation | null {
  const after = (ms: number, observation: Observation): Observation => (pulse.steadyMs < ms ? CARRY_ON : observation);
  switch (reading.state) {
    case 'api_error':
      return escalate(troubleOf('api_error', reading.reason));
    case 'quota':
      return escalate({ kind: 'quota', reason: reading.reason, resetsAt: reading.resetsAt });
    case 'permission_prompt':
    case 'question':
      return after(SETTLE_MS, escalate(troubleOf(reading.state, reading.reason)));
    case 'dialog':
      return after(attached ? ATTACHED_PATIENCE_MS : SETTLE_MS, escalate(troubleOf('dialog', reading.reason)));
    case 'unknown':
    case 'session_ended': {
      if (reading.reason) return after(SETTLE_MS, escalate(troubleOf('unknown', reading.reason)));
      const patienceMs = attached ? minutes(settings.silenceMinutes) : PATIENCE_MS;
      const moving = isAfter(progress.movedAt, now - patienceMs);
      return moving ? CARRY_ON : after(patienceMs, escalate(troubleOf('unknown', 'not_understood')));
    }
    default:
      return null;
  }
}

/** `restIsFine` is for a session that a person started: it has no `finish`, so an ended turn is not silence. */
export function overTime(
  { reading, progress, pulse }: Sight,
  settings: Settings,
  restIsFine: boolean,
): Observation | null {
  if (pulse.backgroundMs >= minutes(settings.backgroundMinutes)) return escalate(troubleOf('background', 'long_wait'));
  if (pulse.quietMs < minutes(settings.silenceMinutes) || (restIsFine && reading.state !== 'working')) return null;
  return escalate(troubleOf('silent', progress.interrupted ? 'interrupted' : 'no_activity'));
}

/** Trouble that stands in front of the work, which goes on when it is gone. */
const OBSTACLES: IncidentKind[] = ['permission_prompt', 'question', 'dialog', 'unknown'];

/** With no records to say that the model answered, a later turn that ended well on screen must do. */
function recoveredOnScreen({ kind, since, resetsAt }: Incident, { reading, progress, pulse }: Sight): boolean {
  const hasRecords = (progress.promptedAt ?? progress.movedAt ?? progress.turnEndedAt) !== null;
  // A limit's banner can vanish while the limit lasts.
  const canBeOver = kind === 'api_error' || (kind === 'quota' && !isAfter(resetsAt, pulse.lookedAt));
  const endedWell = reading.state === 'idle' || reading.state === 'background';
  return !hasRecords && canBeOver && endedWell && isAfter(pulse.activeAt, since);
}

/** A Deny leaves the screen before the records say that it ended the turn, and what it adds to them is not work. */
function restsOnDenial(incident: Incident, { progress, pulse }: Sight): boolean {
  if (progress.interrupted) return denialIn(incident) !== null;
  const answer = incident.kind === 'permission_prompt' ? incident.prompt?.answer : null;
  return answer?.choice === 'deny' && pulse.lookedAt < answer.at + DENIAL_LAG_MS;
}

/** What becomes of an incident once the screen shows no trouble. Null while it stands as it is. */
export function afterTrouble(incident: Incident, sight: Sight, restIsFine: boolean): Observation | null {
  const [{ kind, status, since }, { reading, progress, pulse }] = [incident, sight];
  // A background subagent's work is movement, and is the very thing that is being waited on.
  if (kind === 'background') return reading.state === 'background' ? null : resolve('moved');
  // A refusal is recorded as the tool's result, and the turn may still be drawn as open for a moment. Neither is work.
  const wasDenied = kind === 'permission_prompt' && status === 'escalated' && progress.interrupted && !restIsFine;
  if (wasDenied) return wait(troubleOf('silent', 'interrupted'));
  if (restsOnDenial(incident, sight)) return null;
  // Movement that is dated later than this look is from before the clock was set back.
  const hasMoved = isAfter(progress.movedAt, since) && !isAfter(progress.movedAt, pulse.lookedAt);
  if (hasMoved || recoveredOnScreen(incident, sight)) return resolve('moved');
  if (kind !== 'silent' && !OBSTACLES.includes(kind)) return null;

  const atWork = reading.state === 'working' && (kind !== 'silent' || isAfter(pulse.activeAt, since));
  if (atWork || reading.state === 'background') return resolve('moved');
  if (kind === 'silent') return restIsFine && reading.state !== 'working' ? resolve('cleared') : null;
  // The obstacle is gone, but no work goes on. A card that needed a person still does, and they need not be told again.
  if (restIsFine || status !== 'escalated') return resolve('cleared');
  return wait(troubleOf('silent', progress.interrupted ? 'interrupted' : 'idle'));
}

/**
 * A person's Continue is about the trouble that they saw. Once the session has gone on, by itself or by someone's hand,
 * the same words could pass for an answer to whatever the agent said next.
 */
export function continueStands({ continuedAt }: Round, incident: Incident | null, sight: Sight): boolean {
  const { reading, progress } = sight;
  if (!incident || continuedAt === null) return false;
  if (isAfter(progress.promptedAt, continuedAt) || isAfter(progress.movedAt, continuedAt)) return false;
  const stillFails = reading.state === 'api_error' || reading.state === 'quota';
  return stillFails || afterTrouble(incident, sight, false)?.verdict !== 'resolve';
}

/** A person who is typing in a session can see it, so they are told only once they have stopped. */
export const unlessTyping = <D extends { verdict: string }>(
  decision: D | Observation,
  { typing }: Sight,
): D | Observation =>
  typing && decision.verdict === 'escalate' && 'trouble' in decision ? wait(decision.trouble) : decision;
