/** One check of a probe. A command has the agents' authority, since a repair can change what it runs. */
import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Environment } from '@steward/agents';
import { describeSpan, excerpt, LIMITS } from '@steward/core';
import { hasCode } from '../host/problem.ts';
import { type Outcome, spawn } from '../host/spawn.ts';
import type { ProbeConfig } from './config.ts';

/** Far more than is kept, so that a secret is masked before it can be cut. */
const READ_CHARS = 64 * 1024;

/** `failure` is Steward's own account, and null for a pass. `output` is session content. */
export type Checked = { failure: string | null; output: string | null };

export function failureIn({ exitCode, timedOut, startError }: Outcome, timeoutMs: number): string | null {
  if (timedOut) return `it did not end within ${describeSpan(timeoutMs)}`;
  if (startError) return `it could not start (${startError})`;
  if (exitCode === null) return 'it was killed, or printed more than 64 MB';
  return exitCode === 0 ? null : `it exited with ${exitCode}`;
}

async function staleness(path: string, maxAgeMs: number): Promise<string | null> {
  try {
    const { mtimeMs } = await stat(path);
    return Date.now() - mtimeMs > maxAgeMs ? `the file is more than ${describeSpan(maxAgeMs)} old` : null;
  } catch (error) {
    return hasCode(error, 'ENOENT') ? 'the file is missing' : 'the file cannot be looked at';
  }
}

export async function runCheck(
  check: ProbeConfig['check'],
  { env, cwd, signal }: { env: Environment; cwd: string; signal: AbortSignal },
): Promise<Checked> {
  if (check.file !== undefined)
    return { failure: await staleness(resolve(cwd, check.file), check.maxAgeMs), output: null };
  const outcome = await spawn({ ...check, env, cwd, signal, leaveNothing: true });
  const tail = `${outcome.stdout}${outcome.stderr}`.trim().slice(-READ_CHARS);
  return { failure: failureIn(outcome, check.timeoutMs), output: excerpt(tail, LIMITS.excerptChars) || null };
}
