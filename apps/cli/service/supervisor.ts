/** What keeps a user's programs running on this machine: systemd, launchd, or nothing. */
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { seconds } from '@steward/core';
import type { Check } from '@steward/protocol';
import { absolutePath } from '../home.ts';
import { codeOf, Problem } from '../problem.ts';
import type { Service } from './record.ts';

export type Plan = { name: string; title: string; argv: string[]; env: Record<string, string>; logFile: string };

export type Supervisor = {
  kind: Service['kind'];
  /** Whether this user has one, and if not, what it said. */
  probe(): Promise<Said>;
  fileOf(name: string): string;
  describe(plan: Plan): string;
  /** Now, and whenever the machine or the user's session starts. */
  start(name: string, file: string): Promise<void>;
  /** Returns once it has stopped. One that is not running is no fault. */
  stop(name: string): Promise<void>;
  /** Deletes the file, too. */
  forget(name: string, file: string): Promise<void>;
  isRunning(name: string): Promise<boolean>;
  /** Asks that it outlast a logout, where that can be asked for. */
  linger(): Promise<void>;
  checkLogout(): Promise<Check>;
  /** Commands for a person. */
  hints(name: string, logFile: string): { restart: string; stop: string; output: string };
};

/** `text` is its output, or the first line of its complaint. It is empty for a program that is not there. */
export type Said = { ok: boolean; text: string };

/** Longer than a service is given to stop. */
const CALL_MS = seconds(60);
export const STOP_SECONDS = 40;

export const ask = ([program, ...args]: [string, ...string[]], env = process.env): Promise<Said> =>
  new Promise((resolve) => {
    execFile(program, args, { env, timeout: CALL_MS }, (error, stdout, stderr) => {
      const complaint = codeOf(error) === 'ENOENT' ? '' : (stderr.trim() || error?.message)?.split('\n')[0];
      resolve(error ? { ok: false, text: complaint ?? '' } : { ok: true, text: stdout.trim() });
    });
  });

export async function tell(argv: [string, ...string[]], env = process.env): Promise<void> {
  const { ok, text } = await ask(argv, env);
  if (!ok) throw new Problem(`\`${argv.join(' ')}\` failed: ${text || `${argv[0]} is not on the PATH`}`);
}

/** Each home has its own service. */
export function serviceName(home: string): string {
  if (home === absolutePath('~/.steward')) return 'steward';
  return `steward-${createHash('sha256').update(home).digest('hex').slice(0, 8)}`;
}
