/**
 * When a host is trouble in itself.
 *
 * - Silence counts only while a server was there to hear, so Steward's own outage or sleep loses nobody.
 * - Each alarm ends at a better state than it began in, so a host on the edge is one alarm and not many.
 */
import { CARRY_ON, escalate, type Observation, resolve, troubleOf } from './decision.ts';
import type { Incident, IncidentKind } from './incident.ts';
import { type Instant, minutes, seconds } from './time.ts';

export const GB = 1024 ** 3;
export const SILENT_MS = minutes(3);
/** A silence this soon after the last is a link that flaps, and its alarm lasts until the link has been steady. */
export const FLAPPING_MS = minutes(60);
export const STEADY_MS = minutes(15);
export const DISK_BYTES = { low: 2 * GB, enough: 3 * GB };
/** Rounded down, so that a disk just under a limit never reads as the limit. */
export const describeFreeSpace = (bytes: number): string => `${(Math.floor((10 * bytes) / GB) / 10).toFixed(1)} GB`;
/** How often a server says that it is ready for runners. */
export const VIGIL_BEAT_MS = seconds(15);
export const VIGIL_BREAK_MS = 3 * VIGIL_BEAT_MS;

export const HOST_KINDS = ['runner_silent', 'low_disk'] as const satisfies IncidentKind[];
export type HostKind = (typeof HOST_KINDS)[number];
export const isAboutHost = (kind: string | undefined): kind is HostKind => HOST_KINDS.some((each) => each === kind);

/** The present stretch in which some server has been ready for runners, and its latest beat. */
export type Vigil = { since: Instant; at: Instant };

export type Host = {
  laptop: boolean;
  revoked: boolean;
  pairedAt: Instant;
  heardAt: Instant;
  /** When it came back from its last silence. */
  backAt: Instant | null;
  /** As last judged. */
  silentSince: Instant | null;
  freeBytes: number | null;
};

/** One kind's live alarm, and when the one before it ended. */
type Alarms = { live: Pick<Incident, 'reason'> | null; endedAt: Instant | null };

/** When it was last heard, if that is too long ago. One that is silent stays so until it is heard, whatever restarts. */
export function silenceOf({ heardAt, pairedAt, silentSince }: Host, vigil: Vigil | null, now: Instant): Instant | null {
  if (silentSince === heardAt) return heardAt;
  if (!vigil) return null;
  const unheardMs = Math.min(now, vigil.at + VIGIL_BEAT_MS) - Math.max(heardAt, pairedAt, vigil.since);
  return unheardMs >= SILENT_MS ? heardAt : null;
}

function afterSilence(host: Host, { live, endedAt }: Alarms, now: Instant): Observation {
  if (host.laptop) return resolve('may_sleep');
  if (host.silentSince !== null) {
    const isAgain = endedAt !== null && now - endedAt < FLAPPING_MS;
    return escalate(troubleOf('runner_silent', live?.reason ?? (isAgain ? 'flapping' : 'unheard')));
  }
  const isUnsteady = live?.reason === 'flapping' && host.heardAt - (host.backAt ?? 0) < STEADY_MS;
  return isUnsteady ? escalate(troubleOf('runner_silent', 'flapping')) : resolve('runner_back');
}

function afterDisk({ freeBytes }: Host, { live }: Alarms): Observation {
  if (freeBytes === null) return CARRY_ON;
  const isLow = freeBytes < (live ? DISK_BYTES.enough : DISK_BYTES.low);
  return isLow ? escalate(troubleOf('low_disk', 'disk_low')) : resolve('room_made');
}

/** `escalate` for as long as the alarm stands. */
export function judgeHost(kind: HostKind, host: Host, alarms: Alarms, now: Instant): Observation {
  if (host.revoked) return resolve('runner_revoked');
  return kind === 'low_disk' ? afterDisk(host, alarms) : afterSilence(host, alarms, now);
}

export const UNWATCHED_CAUSES = ['silent', 'asleep', 'revoked'] as const;
/** Why nobody would hear of trouble in a runner's sessions. */
export type Unwatched = { cause: (typeof UNWATCHED_CAUSES)[number]; runner: string; since: Instant };

/** "Unwatched · build-2 is silent" */
export const describeUnwatched = ({ cause, runner }: Omit<Unwatched, 'since'>): string =>
  `Unwatched · ${runner} is ${cause}`;
