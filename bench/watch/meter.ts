import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** /proc counts in hundredths of a second. */
const TICKS_PER_SECOND = 100;

/** A process's CPU time so far, with that of its children that have ended. */
export function cpuSeconds(pid: number): number {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  const times = stat
    .slice(stat.lastIndexOf(')') + 2)
    .split(' ')
    .slice(11, 15);
  return times.reduce((sum, ticks) => sum + Number(ticks), 0) / TICKS_PER_SECOND;
}

/** The percentage of one core that these processes use together over the next while. */
export async function percentOfCore(pids: number[], seconds: number): Promise<number> {
  const total = (): number => pids.reduce((sum, pid) => sum + cpuSeconds(pid), 0);
  const [before, startedAt] = [total(), performance.now()];
  await sleep(seconds * 1000);
  return (100_000 * (total() - before)) / (performance.now() - startedAt);
}

function statusField(pid: number, file: string, name: string): number {
  return Number(readFileSync(`/proc/${pid}/${file}`, 'utf8').match(new RegExp(`^${name}:\\s+(\\d+)`, 'm'))?.[1]);
}

export const peakMegabytes = (pid: number): number => statusField(pid, 'status', 'VmHWM') / 1024;
export const residentMegabytes = (pid: number): number => statusField(pid, 'status', 'VmRSS') / 1024;
export const megabytesRead = (pid: number): number => statusField(pid, 'io', 'rchar') / 2 ** 20;

export const percentile = (samples: number[], share: number): number =>
  samples.toSorted((a, b) => a - b)[Math.ceil(share * samples.length) - 1] ?? Number.NaN;
