/** Calls a target's driver, which has the runner's own authority. What it prints is session content. */
import { dirname } from 'node:path';
import type { Environment } from '@steward/agents';
import { describeSpan, excerpt, LIMITS, minutes, type Seen } from '@steward/core';
import { type DriverRequest, driverObservation } from '@steward/protocol';
import { makeFolder, readIfPresent, removePath } from '../host/files.ts';
import { type Outcome, spawn } from '../host/spawn.ts';
import type { TargetConfig } from './config.ts';

const OBSERVE_MS = minutes(1);
const READ_BYTES = 64 * 1024;

type Call = { config: TargetConfig; request: DriverRequest; env: Environment };
export type Failed = { detail: string; output: string | null };

function howItFailed({ timedOut, startError, exitCode }: Outcome, timeoutMs: number): string {
  if (timedOut) return `the driver did not end within ${describeSpan(timeoutMs)}`;
  if (startError) return `the driver could not start (${startError})`;
  return exitCode === null ? 'the driver was killed' : `the driver exited with ${exitCode}`;
}

const tailOf = (output: string): string | null => excerpt(output.slice(-READ_BYTES), LIMITS.excerptChars) || null;

const jobOf = (
  { config, request, env }: Call,
  verb: 'observe' | 'apply',
): { argv: [string, ...string[]]; env: Environment; cwd: string; input: string } => ({
  ...{ env, cwd: '/', input: `${JSON.stringify(request)}\n` },
  argv: [...config.driver, verb],
});

function seenIn(stdout: string): Seen | undefined {
  try {
    return driverObservation.safeParse(JSON.parse(stdout)).data;
  } catch {
    return undefined;
  }
}

export async function observe(call: Call, signal: AbortSignal): Promise<Seen | Failed> {
  const outcome = await spawn({ ...jobOf(call, 'observe'), timeoutMs: OBSERVE_MS, signal });
  const output = tailOf(`${outcome.stdout}${outcome.stderr}`);
  if (outcome.exitCode !== 0) return { detail: howItFailed(outcome, OBSERVE_MS), output };
  const expected = 'the driver must print only {"revision": a whole commit id or null, "healthy": true or false}';
  return seenIn(outcome.stdout) ?? { detail: expected, output };
}

/** It is never cut short by the runner's stopping, and prints to a file, since it may be restarting that very runner. */
export async function apply(call: Call, logFile: string): Promise<Failed | null> {
  const timeoutMs = call.config.timeout;
  makeFolder(dirname(logFile));
  removePath(logFile);
  const outcome = await spawn({ ...jobOf(call, 'apply'), timeoutMs, logFile });
  if (outcome.exitCode === 0) return null;
  const output = tailOf(readIfPresent(logFile)?.subarray(-READ_BYTES).toString() ?? '');
  return { detail: `${howItFailed(outcome, timeoutMs)}. Its output is in ${logFile}`, output };
}
