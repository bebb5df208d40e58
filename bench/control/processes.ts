/** The programs that a part starts, and what they use with all their children. */
import { readdirSync, readFileSync } from 'node:fs';
import { execa, type Options } from 'execa';
import { cpuSeconds } from '../watch/meter.ts';

/** A line of Steward's log that tells of an error. */
const FAULT = /^.*"level":(50|60|"error"|"fatal").*$/gm;

export type Started = { pid: number; stop: () => Promise<unknown> };

/** Resolves once the program has said something that matches `ready`. */
export async function start(program: string, args: string[], ready: RegExp, options: Options): Promise<Started> {
  const child = execa(program, args, { ...options, extendEnv: false, reject: false, all: true, buffer: false });
  let output = '';
  await new Promise<void>((resolve, reject) => {
    child.all?.on('data', (text) => {
      output = (output + text).slice(-10_000);
      if (ready.test(output)) resolve();
      for (const fault of String(text).match(FAULT) ?? []) console.error(fault);
    });
    void child.then(() => reject(new Error(`${program} ${args.join(' ')} did not start: ${output}`)));
  });
  return { pid: child.pid ?? 0, stop: () => Promise.all([child.kill('SIGINT'), child]) };
}

/** A process can end between being listed and being read. */
function unlessGone<T>(read: () => T, otherwise: T): T {
  try {
    return read();
  } catch (error) {
    if (/ENOENT|ESRCH/.test(String(error))) return otherwise;
    throw error;
  }
}

export function familyOf(pid: number): number[] {
  const childrenOf = (thread: string): string => readFileSync(`/proc/${pid}/task/${thread}/children`, 'utf8');
  const children = unlessGone(() => readdirSync(`/proc/${pid}/task`).map(childrenOf), []);
  return [pid, ...(children.join(' ').match(/\d+/g) ?? []).map(Number).flatMap(familyOf)];
}

export const sumOverFamily = (pid: number, meter: (pid: number) => number): number =>
  familyOf(pid).reduce((sum, member) => sum + unlessGone(() => meter(member) || 0, 0), 0);

export const familyCpuSeconds = (pid: number): number => sumOverFamily(pid, cpuSeconds);
