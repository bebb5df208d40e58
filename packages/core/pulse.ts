/** How long a session has been still. Only time that Steward was awake to see counts. */
import type { Progress, Reading } from './reading.ts';
import { type Instant, seconds } from './time.ts';

/** Looks come every second, so a longer gap than this means that the host slept. */
const LONGEST_GAP_MS = seconds(10);

export const awakeBetween = (lookedAt: Instant, now: Instant): number =>
  Math.min(Math.max(now - lookedAt, 0), LONGEST_GAP_MS);

export type Pulse = {
  lookedAt: Instant;
  /** Equal marks mean that nothing happened in between. */
  mark: string;
  /** When activity was last seen. Null until some has been: a first look has nothing to compare with. */
  activeAt: Instant | null;
  quietMs: number;
  meaning: string;
  /** For how long the reading has been the same. */
  steadyMs: number;
  /** For how long it has waited on background work, with no turn of its own in between. */
  backgroundMs: number;
};

type Look = { reading: Reading; progress: Progress; working: boolean };

export function takePulse(before: Pulse | null, { reading, progress, working }: Look, now: Instant): Pulse {
  const mark = `${progress.promptedAt} ${progress.movedAt} ${progress.fingerprint}`;
  const meaning = `${reading.state} ${reading.reason} ${reading.mayType}`;
  if (!before) return { lookedAt: now, mark, activeAt: null, quietMs: 0, meaning, steadyMs: 0, backgroundMs: 0 };

  const awakeMs = awakeBetween(before.lookedAt, now);
  const active = mark !== before.mark;
  const excused = !working || reading.state === 'background';
  return {
    lookedAt: now,
    mark,
    // After the clock is set back, old activity must not pass for new.
    activeAt: active ? now : before.activeAt && Math.min(before.activeAt, now),
    quietMs: active || excused ? 0 : before.quietMs + awakeMs,
    meaning,
    steadyMs: meaning === before.meaning ? before.steadyMs + awakeMs : 0,
    backgroundMs: working && reading.state === 'background' ? before.backgroundMs + awakeMs : 0,
  };
}
