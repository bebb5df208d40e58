/** What happened in this seed, line by line, and the first promise that was broken. */
import { clock } from './clock.ts';

export const record = { lines: [] as string[], broken: null as string | null, counts: {} as Record<string, number> };

export function resetTrace(): void {
  Object.assign(record, { lines: [], broken: null, counts: {} });
}

/** Each `what` is counted, so that a run can show how much it reached. */
export function trace(what: string, detail = ''): void {
  record.counts[what] = (record.counts[what] ?? 0) + 1;
  record.lines.push(`${(clock.elapsedMs / 1000).toFixed(1).padStart(7)}  ${what}  ${detail}`.trimEnd());
}

/** It does not throw, since the product would catch that. The seed ends with its step. */
export function demand(holds: unknown, otherwise: string): void {
  if (holds || record.broken) return;
  record.broken = otherwise;
  trace('BROKEN', otherwise);
}
