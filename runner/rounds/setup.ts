import { dirname } from 'node:path';
import type { Environment } from '@steward/agents';
import { commandLine, type Failure, type SetupStep, seconds } from '@steward/core';
import { makeFolder, readIfPresent, removePath } from '../host/files.ts';
import { type Outcome, spawn } from '../host/spawn.ts';

export const SETUP_TIMEOUT_SECONDS = 900;
const TAIL_BYTES = 16 * 1024;

type Place = { cwd: string; env: Environment; logFile: string; signal: AbortSignal };

function howItEnded({ startError, timedOut, exitCode }: Outcome, timeoutSeconds: number): string {
  if (startError) return startError === 'ENOENT' ? 'is not installed on the runner' : `could not start (${startError})`;
  if (timedOut) return `did not finish in ${timeoutSeconds} s`;
  return exitCode === null ? 'was killed' : `exited with ${exitCode}`;
}

/** Runs a checkout's set-up in a worktree, and stops at the first command that fails. */
export async function runSetup(steps: SetupStep[], place: Place): Promise<Failure | null> {
  makeFolder(dirname(place.logFile));
  removePath(place.logFile);
  for (const { argv, timeoutSeconds = SETUP_TIMEOUT_SECONDS } of steps) {
    const outcome = await spawn({ ...place, argv, timeoutMs: seconds(timeoutSeconds) });
    if (outcome.exitCode === 0) continue;
    const next = outcome.startError ? 'Install it, or change runner.yaml.' : `Its output is in ${place.logFile}.`;
    return {
      cause: 'setup_failed',
      detail: `\`${commandLine(argv)}\` ${howItEnded(outcome, timeoutSeconds)}. ${next}`,
      output: readIfPresent(place.logFile)?.subarray(-TAIL_BYTES).toString() ?? null,
    };
  }
  return null;
}
