/**
 * Records the time in which this runner watched nothing. The loop beats every second: a long gap between two beats was
 * a sleep, and the last beat outlives the process as a file's time, so the next start knows how long it was gone,
 * however it ended. Being cut off from the control plane is no lapse.
 */
import { statSync, utimesSync } from 'node:fs';
import { type Instant, type Lapse, seconds } from '@steward/core';
import { replaceFile } from '../host/files.ts';
import type { Journal } from '../journal/journal.ts';

/** After a kill, a lapse begins up to this much too early. */
const MARK_EVERY_MS = seconds(5);
const SHORTEST_LAPSE_MS = seconds(5);
/** A busy machine holds a tick up for less than this. */
const SHORTEST_SLEEP_MS = seconds(15);
/** Surveys that fail closer together than this are one silence. */
const SAME_SILENCE_MS = seconds(5);
const RECORD_SILENCE_EVERY_MS = seconds(30);

export class Lapses {
  private beatAt: Instant;
  private markedAt = 0;
  private silence: (Lapse & { recordedTo: Instant }) | null = null;

  constructor(
    private readonly journal: Journal,
    private readonly path: string,
    now: Instant = Date.now(),
  ) {
    const last = statSync(path, { throwIfNoEntry: false });
    if (last) this.record({ cause: 'not_running', from: Math.round(last.mtimeMs), to: now });
    else replaceFile(path, '');
    this.beatAt = now;
    this.mark(now);
  }

  beat(now: Instant = Date.now()): void {
    if (now - this.beatAt >= SHORTEST_SLEEP_MS) this.record({ cause: 'asleep', from: this.beatAt, to: now });
    this.beatAt = now;
    if (this.silence && now - this.silence.recordedTo >= RECORD_SILENCE_EVERY_MS) this.recordSilence();
    // The clock may also have been set back.
    if (Math.abs(now - this.markedAt) >= MARK_EVERY_MS) this.mark(now);
  }

  /** A tmux server with sessions to watch gave no answer to a survey that began at `askedAt`. */
  unanswered(askedAt: Instant, now: Instant = Date.now()): void {
    if (this.silence && askedAt - this.silence.to > SAME_SILENCE_MS) {
      this.recordSilence();
      this.silence = null;
    }
    this.silence ??= { cause: 'tmux_silent', from: askedAt, to: now, recordedTo: askedAt };
    this.silence.to = now;
  }

  /** Records all that there is so far: before a digest, and as the runner stops. */
  settle(now: Instant = Date.now()): void {
    this.beat(now);
    this.recordSilence();
    this.mark(now);
  }

  private recordSilence(): void {
    if (!this.silence || this.silence.recordedTo === this.silence.to) return;
    const { cause, from, to } = this.silence;
    this.record({ cause, from, to });
    this.silence.recordedTo = to;
  }

  private record(lapse: Lapse): void {
    if (lapse.to - lapse.from >= SHORTEST_LAPSE_MS) this.journal.append({ type: 'lapse', lapse });
  }

  private mark(now: Instant): void {
    if (!statSync(this.path, { throwIfNoEntry: false })) replaceFile(this.path, '');
    utimesSync(this.path, new Date(now), new Date(now));
    this.markedAt = now;
  }
}
