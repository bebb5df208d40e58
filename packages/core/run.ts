import { CARRY_ON, escalate, isAfter, type Observation, resolve, type Trouble, troubleOf } from './decision.ts';
import type { Incident } from './incident.ts';
import type { AgentName, Settings } from './settings.ts';
import { hours, type Instant, minutes, seconds } from './time.ts';

/** A headless job that `steward run` watches. Its arguments and output stay on its host. */
export type Run = {
  id: string;
  projectId: string;
  /** The person's label, such as `planner`. */
  kind: string;
  /** The command's name, without its folder or arguments. */
  program: string;
  agent: AgentName | null;
  startedAt: Instant;
  endedAt: Instant | null;
  /** Both are null while it runs, and when it vanished without a word. */
  exitCode: number | null;
  signal: string | null;
};

/** An agent's final API failure. It is `certain` in the CLI's own records, and not in text, which may only quote one. */
export type RunFailure = { trouble: Trouble; at: Instant; certain: boolean };

export type RunSight = {
  /** The failure that nothing good has followed. */
  failure: RunFailure | null;
  /** When it last printed something, or its transcript grew. */
  activeAt: Instant | null;
  /** For how long it has been still while the host was awake. */
  quietMs: number;
};

/** A script that tries again at once needs nobody. */
const RETRY_MS = seconds(10);
const FAILURE_SHOWN_MS = hours(24);
/** A person's Ctrl-C, and a reader such as `head` that has seen enough. */
const WANTED_SIGNALS = ['SIGINT', 'SIGPIPE'];

/** Nothing can be done for a run but to tell a person. A job that falls silent after an error's words is stuck on that error. */
export function observeRun(
  incident: Incident | null,
  { failure, activeAt, quietMs }: RunSight,
  settings: Settings,
  now: Instant,
): Observation {
  if (!settings.enabled) return incident ? resolve('switched_off') : CARRY_ON;
  if (failure?.certain) return now - failure.at < RETRY_MS ? CARRY_ON : escalate(failure.trouble);
  if (quietMs >= minutes(settings.silenceMinutes))
    return escalate(failure?.trouble ?? troubleOf('silent', 'no_activity'));
  if (!incident || failure?.trouble.kind === incident.kind) return CARRY_ON;
  return incident.kind !== 'silent' || isAfter(activeAt, incident.since) ? resolve('moved') : CARRY_ON;
}

/** A failing exit code alone is the job's own business, and a good one outweighs mere words. */
export function afterRunEnded({ exitCode, signal }: Run, failure: RunFailure | null, settings: Settings): Observation {
  if (!settings.enabled) return resolve('switched_off');
  if (signal && WANTED_SIGNALS.includes(signal)) return resolve('session_over');
  if (exitCode === null) return escalate(troubleOf('session_ended', 'died'));
  if (failure && (failure.certain || exitCode !== 0)) return escalate(failure.trouble);
  return resolve(exitCode === 0 ? 'moved' : 'session_over');
}

/** A failed run's incident stands until a later run of its kind in its project succeeds, or for a day. */
export function afterRunFailed(run: Run, success: Run | null, settings: Settings, now: Instant): Observation {
  if (run.endedAt === null) return CARRY_ON;
  if (!settings.enabled) return resolve('switched_off');
  const isMadeGood =
    success?.projectId === run.projectId && success.kind === run.kind && success.startedAt >= run.endedAt;
  if (isMadeGood) return resolve('moved');
  return now - run.endedAt >= FAILURE_SHOWN_MS ? resolve('session_over') : CARRY_ON;
}
