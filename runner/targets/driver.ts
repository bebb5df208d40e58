/** Calls a target's driver, which has the runner's own authority. What it prints is session content. */
import type { Environment } from '@steward/agents';
import { describeSpan, excerpt, LIMITS, minutes, type Seen } from '@steward/core';
import { type DriverRequest, driverObservation } from '@steward/protocol';
import { type Outcome, spawn } from '../host/spawn.ts';
import type { TargetConfig } from './config.ts';

const OBSERVE_MS = minutes(1);
export const READ_BYTES = 64 * 1024;

export type Call = { config: TargetConfig; request: DriverRequest; env: Environment };
export type Failed = { detail: string; output: string | null };

export type Ending = Pick<Outcome, 'exitCode' | 'timedOut' | 'startError'>;

export function howItFailed({ timedOut, startError, exitCode }: Ending, timeoutMs: number): string {
  if (timedOut) return `the driver did not end within ${describeSpan(timeoutMs)}`;
  if (startError) return `the driver could not start (${startError})`;
  return exitCode === null ? 'the driver was killed' : `the driver exited with ${exitCode}`;
}

export const tailOf = (output: string): string | null =>
  excerpt(output.slice(-READ_BYTES), LIMITS.excerptChars) || null;

export const jobOf = (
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
