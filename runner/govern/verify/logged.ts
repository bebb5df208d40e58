/** Runs one command of a contract. Both of its streams go to one file, so that they stay in order. */
import { createReadStream, mkdirSync, rmSync, truncateSync } from 'node:fs';
import { dirname } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Environment } from '@steward/agents';
import { type Argv, seconds } from '@steward/core';
import { type Outcome, spawn } from '../../host/spawn.ts';
import { sha256OfFile } from './digest.ts';
import { statsOf } from './paths.ts';

const LOG_MB = 64;
const LOG_BYTES = LOG_MB * 1024 * 1024;
const TAIL_BYTES = 64 * 1024;
const SIZE_CHECK_MS = 100;

/** How a shell says that it could not start a program. */
const SHELL_REFUSALS: Record<number, string> = {
  126: 'a program that it calls is not executable',
  127: 'a program that it calls was not found',
};

type Command = { argv: Argv; timeoutSeconds: number };
type Place = { cwd: string; env: Environment; logFile: string; signal: AbortSignal; leaveNothing: boolean };
type Ending = { exitCode: number | null; ran: boolean; detail: string | null };

/** `tail` is not redacted yet. */
export type Logged = Ending & { outputDigest: string; durationMs: number; tail: string };

function endingOf({ exitCode, startError, timedOut }: Outcome, { argv: [program], timeoutSeconds }: Command): Ending {
  if (startError) {
    const known: Record<string, string> = { ENOENT: 'was not found', EACCES: 'is not executable' };
    return { exitCode, ran: false, detail: `${program} ${known[startError] ?? `could not start (${startError})`}` };
  }
  if (timedOut) return { exitCode, ran: true, detail: `timed out after ${timeoutSeconds} s` };
  if (exitCode === null) return { exitCode, ran: true, detail: 'was killed by a signal' };
  const refusal = SHELL_REFUSALS[exitCode];
  return { exitCode, ran: !refusal, detail: refusal ?? null };
}

/** A line that is cut could hold the end of a secret, which would no longer look like one. */
async function tailOf(file: string, bytes: number): Promise<string> {
  const start = Math.max(bytes - TAIL_BYTES, 0);
  const tail = await text(createReadStream(file, { start, end: bytes }));
  return start > 0 ? tail.replace(/^.*\n(?=[\s\S])/, '') : tail;
}

export async function runLogged(command: Command, place: Place): Promise<Logged> {
  const { logFile } = place;
  mkdirSync(dirname(logFile), { recursive: true, mode: 0o700 });
  rmSync(logFile, { force: true });
  const size = (): number => statsOf(logFile)?.size ?? 0;
  const flood = new AbortController();
  const watch = setInterval(() => size() > LOG_BYTES && flood.abort(), SIZE_CHECK_MS);
  const started = performance.now();
  const signal = AbortSignal.any([place.signal, flood.signal]);
  const outcome = await spawn({ ...place, argv: command.argv, timeoutMs: seconds(command.timeoutSeconds), signal })
    .catch((error: NodeJS.ErrnoException): Outcome => {
      place.signal.throwIfAborted();
      // Node throws at once for some programs that cannot start, such as one under a path that is a file.
      if (!flood.signal.aborted && error.syscall !== 'spawn') throw error;
      return { exitCode: null, timedOut: false, startError: String(error.code), stdout: '', stderr: '' };
    })
    .finally(() => clearInterval(watch));
  const durationMs = Math.round(performance.now() - started);

  const flooded = flood.signal.aborted || size() > LOG_BYTES;
  if (flooded) truncateSync(logFile, LOG_BYTES);
  const ending = flooded
    ? { exitCode: null, ran: true, detail: `printed more than ${LOG_MB} MB` }
    : endingOf(outcome, command);
  return { ...ending, durationMs, outputDigest: sha256OfFile(logFile), tail: await tailOf(logFile, size()) };
}
