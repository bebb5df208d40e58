/** Runs a job as if nothing stood between it and its caller, while someone listens. */
import { spawn } from 'node:child_process';
import { closeSync } from 'node:fs';
import { constants } from 'node:os';
import { type Run, seconds } from '@steward/core';
import { remark } from '../output.ts';
import { codeOf } from '../problem.ts';
import { carry, openPipe, outputsAreOne } from './outlet.ts';
import { withSignals } from './signals.ts';

const STREAMS = ['stdout', 'stderr'] as const;
/** A shell, and a CLI that tidies up first, report these as 128 and their number. */
const FATAL: NodeJS.Signals[] = ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGABRT', 'SIGKILL', 'SIGSEGV', 'SIGPIPE', 'SIGTERM'];
/** A job that outlives a signal by this long was not ended by it. */
const TIDYING_MS = seconds(30);

type Listener = { started(pid: number): void; hear(stream: (typeof STREAMS)[number], chunk: Buffer): void };
type Exit = { code: number | null; signal: NodeJS.Signals | null };

/** `status` is what a shell would have in `$?`. */
export type Outcome = Pick<Run, 'exitCode' | 'signal'> & { status: number };

const statusOf = (signal: NodeJS.Signals): number => 128 + constants.signals[signal];

function outcomeOf({ code, signal }: Exit, received: NodeJS.Signals | null): Outcome {
  const status = signal ? statusOf(signal) : (code ?? 1);
  const obeyed = status !== 0 || received === 'SIGINT' ? received : null;
  const cause = signal ?? obeyed ?? FATAL.find((one) => statusOf(one) === status) ?? null;
  return { status, signal: cause, exitCode: cause ? null : status };
}

function afterFailedStart(program: string, error: unknown): Exit {
  const isMissing = codeOf(error) === 'ENOENT';
  const problem = isMissing
    ? 'was not found. Check its name, and the PATH.'
    : `cannot be run (${codeOf(error)}). Check that it is an executable file.`;
  remark(`steward: ${JSON.stringify(program)} ${problem}`);
  return { code: isMissing ? 127 : 126, signal: null };
}

export async function runJob([program = '', ...args]: string[], listener: Listener): Promise<Outcome> {
  const first = openPipe();
  const isShared = first !== null && outputsAreOne();
  const pipes = [first, isShared ? first : openPipe()];
  let received = { signal: null as NodeJS.Signals | null, at: 0 };
  let started: ReturnType<typeof withSignals>;
  try {
    started = withSignals(
      () => spawn(program, args, { stdio: ['inherit', ...pipes.map((pipe) => pipe?.jobEnd ?? ('pipe' as const))] }),
      (signal) => {
        if (FATAL.includes(signal)) received = { signal, at: Date.now() };
      },
    );
  } catch (error) {
    return outcomeOf(afterFailedStart(program, error), null);
  }
  const { job, release } = started;
  for (const pipe of new Set(pipes)) if (pipe) closeSync(pipe.jobEnd);
  const drains = STREAMS.slice(0, isShared ? 1 : 2).flatMap((name, index) => {
    const source = pipes[index]?.source ?? job[name];
    return source ? carry(source, process[name], (chunk) => listener.hear(name, chunk)) : [];
  });
  if (job.pid) listener.started(job.pid);

  const exit = await new Promise<Exit>((ended) => {
    job.on('exit', (code, signal) => ended({ code, signal }));
    job.on('error', (error) => job.pid ?? ended(afterFailedStart(program, error)));
  });
  const outcome = outcomeOf(exit, Date.now() - received.at < TIDYING_MS ? received.signal : null);
  release();
  await Promise.all(drains.map((drain) => drain()));
  return outcome;
}
