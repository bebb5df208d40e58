/** A process that cannot outlive Steward, and whose output is heard line by line as it comes. */
import { closeSync, readSync } from 'node:fs';
import { dirname } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Environment } from '@steward/agents';
import { type Argv, excerpt, minutes } from '@steward/core';
import { makeFolder, openToWrite, readIfPresent, removePath } from '../../host/files.ts';
import { type Outcome, spawn } from '../../host/spawn.ts';
import { tethered } from '../../host/tether.ts';

const LOOK_MS = 200;
const MEGABYTE = 1024 * 1024;
const OUTPUT_MEGABYTES = 256;
const LAST_LINES = 5;
const LAST_CHARS = 600;

type Tethered = {
  argv: Argv;
  env: Environment;
  cwd: string;
  input: string;
  logFile: string;
  timeoutMs: number;
  signal: AbortSignal;
  onLine(line: string): void;
  /** Called several times a second, and once more, with null, when the process has ended. */
  onLook?(pid: number | null): Promise<void>;
};

function failureOf({ exitCode, timedOut, startError }: Outcome, timeoutMs: number): string | null {
  if (timedOut) return `It did not finish in ${Math.round(timeoutMs / minutes(1))} min`;
  if (startError) return `It could not start (${startError})`;
  if (exitCode === 0) return null;
  return exitCode === null ? 'It was killed' : `It exited with ${exitCode}`;
}

/** Answers how it failed, with its last words, or null. It rejects when the signal ends it. */
export async function runTethered({ argv, onLine, onLook, signal, ...place }: Tethered): Promise<string | null> {
  const pidFile = `${place.logFile}.pid`;
  makeFolder(dirname(pidFile));
  const log = openToWrite(place.logFile, 'w+');
  const [decoder, chunk, over] = [new StringDecoder(), Buffer.alloc(64 * 1024), new AbortController()];
  const lastLines: string[] = [];
  let [bytes, unfinished] = [0, ''];

  function hear(line: string): void {
    if (!line.trim()) return;
    if (!line.startsWith('{') && lastLines.push(line.slice(0, LAST_CHARS)) > LAST_LINES) lastLines.shift();
    onLine(line);
  }

  const isFlooding = (): boolean => bytes > OUTPUT_MEGABYTES * MEGABYTE;
  function catchUp(): void {
    for (let read = readSync(log, chunk); read > 0 && !isFlooding(); read = readSync(log, chunk)) {
      bytes += read;
      const [first = '', ...rest] = decoder.write(chunk.subarray(0, read)).split('\n');
      const lines = [unfinished.length < MEGABYTE ? unfinished + first : unfinished, ...rest];
      unfinished = lines.pop() ?? '';
      lines.forEach(hear);
    }
  }

  const running = spawn({
    ...place,
    argv: tethered(argv, pidFile),
    signal: AbortSignal.any([signal, over.signal]),
  });
  const ended = running.then(
    () => true,
    () => true,
  );
  try {
    while (!(await Promise.race([ended, sleep(LOOK_MS, false)]))) {
      catchUp();
      if (isFlooding()) return `It printed more than ${OUTPUT_MEGABYTES} MB.`;
      await onLook?.(Number(readIfPresent(pidFile)?.toString()) || null);
    }
  } finally {
    over.abort();
    await ended;
    catchUp();
    hear(unfinished);
    closeSync(log);
    removePath(pidFile);
    await onLook?.(null);
  }
  const failure = failureOf(await running, place.timeoutMs);
  const lastWords = excerpt(lastLines.join(' '), LAST_CHARS);
  return failure && (lastWords ? `${failure}: ${lastWords}` : `${failure}.`);
}
