import { hours, type Instant, type Usage } from '@steward/core';

/** Longer than any zone's day. */
const KEPT_MS = hours(26);

/** The journal's usage of about the last day, whether or not its sessions have ended. A minute replaces itself. */
export class RecentUsage {
  /** Changes whenever the usage does. */
  revision = 0;
  private readonly minutes = new Map<Instant, Map<string, Usage>>();

  constructor(stored: Usage[] = []) {
    this.add(stored);
  }

  add(reported: Usage[]): void {
    for (const usage of reported) {
      const { minute, subjectId, round, model } = usage;
      const known = this.minutes.get(minute) ?? new Map<string, Usage>();
      this.minutes.set(minute, known.set(`${subjectId} ${round} ${model}`, usage));
    }
    const oldest = Math.min(Math.max(...this.minutes.keys()), Date.now()) - KEPT_MS;
    for (const minute of this.minutes.keys()) if (minute < oldest) this.minutes.delete(minute);
    this.revision += 1;
  }

  all(isWanted: (minute: Instant) => boolean = () => true): Usage[] {
    return [...this.minutes].flatMap(([minute, usage]) => (isWanted(minute) ? [...usage.values()] : []));
  }
}
