/**
 * When a rhythm runs its procedure: once its trigger has fired, and only if its input has something new.
 *
 * - It never overlaps. A run that is open holds the next, also while it is blocked or in review.
 * - An interval's beats are fixed times. One that finds it held, or comes late, is skipped and not made up.
 * - A quiet input, or a leader that is done, waits out a hold and then gives one run, however many there might have been.
 */
import { escalate, type Observation, resolve, troubleOf, wait } from '../decision.ts';
import type { Incident } from '../incident.ts';
import { type Instant, minutes, seconds } from '../time.ts';
import { CANNOT_RUN, chipOfRun, isOpenRun, type LastRun } from './procedure.ts';
import { describeEvery, describeSpan, SPAN_UNITS } from './span.ts';
import type { DutyBase, DutyStanding, Fact } from './standing.ts';

export const RHYTHM_INPUTS = ['repository', 'world'] as const;

/** A restart or a slow remote costs no run, and a host that was off all night does not start one at breakfast. */
export const LATE_BEAT_MS = minutes(15);

type Interval = { everyMs: number; offsetMs: number };
export type Trigger = Interval | { quietMs: number } | { after: string };

export type Rhythm = DutyBase & {
  kind: 'rhythm';
  procedure: string;
  trigger: Trigger;
  input: (typeof RHYTHM_INPUTS)[number];
  paths: string[];
  /** Every beat up to this moment has had its run, or has been skipped. */
  settledAt: Instant;
  /** The last run of its leader that it has answered. */
  followed: string | null;
  /** What is new in its input, as a fingerprint, and since when it has looked like that. */
  fresh: { key: string; since: Instant } | null;
  last: LastRun | null;
  /** Why its input could not be looked at, or its run not be filed. */
  problem: string | null;
};

export type Scene = {
  now: Instant;
  /** Paused, switched off or over budget. */
  halted: boolean;
  /** The newest run that is done, of the rhythm that it comes after. */
  leader: string | null;
};

/** Beats are counted from midnight UTC on 1 January 1970, so they depend on nothing that happened. */
export const beatUpTo = ({ everyMs, offsetMs }: Interval, at: Instant): Instant =>
  Math.floor((at - offsetMs) / everyMs) * everyMs + offsetMs;

const isHeld = ({ last }: Rhythm, { halted }: Scene): boolean => halted || isOpenRun(last);

/** Uses up whatever has fired. */
export const settled = (rhythm: Rhythm, { now, leader }: Scene): Rhythm => ({
  ...rhythm,
  settledAt: Math.max(rhythm.settledAt, now),
  followed: leader,
  fresh: null,
});

/** A run is known by its task alone, so one that was filed just before a crash counts as well. */
export const withLastRun = (rhythm: Rhythm, last: LastRun | null, scene: Scene): Rhythm => ({
  ...(last && last.taskId !== rhythm.last?.taskId ? settled(rhythm, scene) : rhythm),
  last,
});

/** A clock that is set back a little repeats no beat, and one that is set back far does not stop the rhythm. */
export function asTimePasses(rhythm: Rhythm, scene: Scene): Rhythm {
  const [{ trigger, fresh, settledAt }, { now }] = [rhythm, scene];
  if (fresh && fresh.since > now) return asTimePasses({ ...rhythm, fresh: { ...fresh, since: now } }, scene);
  if (!('everyMs' in trigger)) return rhythm;
  if (settledAt - now > trigger.everyMs) return { ...rhythm, settledAt: now };
  const beat = beatUpTo(trigger, now);
  const isSkipped = beat > settledAt && (isHeld(rhythm, scene) || now - beat > LATE_BEAT_MS);
  return isSkipped ? settled(rhythm, scene) : rhythm;
}

function hasFired({ trigger, settledAt, fresh, followed }: Rhythm, { now, leader }: Scene): boolean {
  if ('everyMs' in trigger) return beatUpTo(trigger, now) > settledAt;
  if ('after' in trigger) return leader !== null && leader !== followed;
  return fresh !== null && now - fresh.since >= trigger.quietMs;
}

/** Only a rhythm that waits for quiet looks at its input before it has fired. */
export function isInputLookDue(rhythm: Rhythm, scene: Scene, lookedAt: Instant | null): boolean {
  const { trigger, problem } = rhythm;
  if (isHeld(rhythm, scene)) return false;
  const sinceMs = lookedAt === null || lookedAt > scene.now ? Number.POSITIVE_INFINITY : scene.now - lookedAt;
  const spanMs = 'quietMs' in trigger ? trigger.quietMs : 'everyMs' in trigger ? trigger.everyMs : minutes(4);
  const isTime = sinceMs >= Math.min(Math.max(spanMs / 4, seconds(1)), minutes(1));
  if (problem) return isTime;
  return hasFired(rhythm, scene) || ('quietMs' in trigger && isTime);
}

/** `key` is the fingerprint of what is new, and null when nothing is. A run settles the rhythm once its task exists. */
export function afterInputLook(seen: Rhythm, key: string | null, scene: Scene): { rhythm: Rhythm; run: boolean } {
  const isSame = !('quietMs' in seen.trigger) || key === (seen.fresh?.key ?? null);
  const fresh = key === null ? null : { key, since: scene.now };
  const rhythm = { ...seen, problem: null, fresh: isSame ? seen.fresh : fresh };
  if (isHeld(rhythm, scene) || !hasFired(rhythm, scene)) return { rhythm, run: false };
  return key === null ? { rhythm: settled(rhythm, scene), run: false } : { rhythm, run: true };
}

/** One file, before and after. Each side is its mode and its object. */
export type FileChange = { path: string; from: string; to: string };

/** What `own` does not account for. It goes by content, so it knows own work that was squashed, rebased or merged. */
export function changesBesides(changes: FileChange[], own: FileChange[]): FileChange[] {
  const byPath = new Map<string, FileChange[]>();
  for (const change of own) byPath.set(change.path, [...(byPath.get(change.path) ?? []), change]);
  return changes.filter(({ path, from, to }) => {
    const reached = new Set([from]);
    for (const side of reached) for (const step of byPath.get(path) ?? []) if (step.from === side) reached.add(step.to);
    return !reached.has(to);
  });
}

function describeOffset({ everyMs, offsetMs }: { everyMs: number; offsetMs: number }): string {
  if (everyMs === SPAN_UNITS.d) return ` at ${new Date(offsetMs).toISOString().slice(11, 16)} UTC`;
  return offsetMs > 0 ? `, offset by ${describeSpan(offsetMs)}` : '';
}

function describeTrigger({ trigger, input, paths }: Rhythm): string {
  const what = paths.length > 0 ? `${paths.join(', ')} in the ${input}` : `the ${input}`;
  if ('quietMs' in trigger) return `once ${what} has changed and been quiet for ${describeSpan(trigger.quietMs)}`;
  if ('after' in trigger) return `after ${trigger.after}, if ${what} has changed`;
  return `${describeEvery(trigger.everyMs)}${describeOffset(trigger)}, if ${what} has changed`;
}

const HOLDS: Partial<Record<LastRun['status'], string>> = {
  waiting: 'Its run waits for a person, and no other starts until that one is over.',
  blocked: 'Its run is blocked, and no other starts until you retry or cancel that card.',
  review: 'Its run is in review, and no other starts until you merge or close that card.',
};

function nextOf({ trigger, settledAt, fresh }: Rhythm): Instant | null {
  if ('everyMs' in trigger) return beatUpTo(trigger, settledAt) + trigger.everyMs;
  return 'quietMs' in trigger && fresh ? fresh.since + trigger.quietMs : null;
}

/** A remote that is away for a moment needs nobody. */
export function troubleOfRhythm({ problem }: Rhythm, incident: Incident | null, now: Instant): Observation {
  if (!problem) return resolve('recovered');
  const trouble = troubleOf('rhythm', 'cannot_run');
  return incident && now - incident.since >= minutes(15) ? escalate(trouble) : wait(trouble);
}

export function standingOfRhythm(rhythm: Rhythm): DutyStanding {
  const { procedure, last, fresh, problem } = rhythm;
  const next = nextOf(rhythm);
  const facts: Fact[] = [];
  if (last) facts.push({ label: 'Last run', time: last.at }, { label: 'On', commit: last.commit });
  if (next !== null) facts.push({ label: 'Next', time: next });
  return {
    chip: problem ? CANNOT_RUN : fresh ? { text: 'Waiting for quiet', tone: 'neutral' } : chipOfRun(last),
    purpose: `Runs ${procedure} ${describeTrigger(rhythm)}`,
    line: problem ?? (last && (HOLDS[last.status] ?? last.gist)),
    facts,
    taskId: last?.taskId ?? null,
  };
}
