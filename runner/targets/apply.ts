/**
 * An apply is never cut short by the runner's stopping, since it may be restarting that very runner. So it prints to a file,
 * and leaves a receipt, by which the next runner waits for it and learns how it ended.
 */
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Environment } from '@steward/agents';
import type { Instant } from '@steward/core';
import { makeFolder, readIfPresent, removePath } from '../host/files.ts';
import { processOf } from '../host/processes.ts';
import { killGroup, spawn } from '../host/spawn.ts';
import { type Call, type Ending, type Failed, howItFailed, jobOf, READ_BYTES, tailOf } from './driver.ts';

const LOOK_AGAIN_MS = 250;
const WITH_RECEIPT = 'at=$1; shift; echo "$at $$" >"$0"; "$@"; code=$?; echo $code >>"$0"; exit $code';
/** A shell adds the signal's number to this. */
const SIGNALLED = 128;

/** `at` tells it from the applies before it. */
export type Apply = { logFile: string; at: Instant; timeoutMs: number };

const receiptOf = ({ logFile }: Apply): string => `${logFile}.receipt`;

function failureOf(ending: Ending, { logFile, timeoutMs }: Apply): Failed | null {
  if (ending.exitCode === 0) return null;
  const output = tailOf(readIfPresent(logFile)?.subarray(-READ_BYTES).toString() ?? '');
  return { detail: `${howItFailed(ending, timeoutMs)}. Its output is in ${logFile}`, output };
}

export async function apply(call: Call, one: Apply): Promise<Failed | null> {
  const { logFile, at, timeoutMs } = one;
  const job = jobOf(call, 'apply');
  makeFolder(dirname(logFile));
  removePath(logFile);
  const outcome = await spawn({
    ...{ ...job, timeoutMs, logFile },
    argv: ['/bin/sh', '-c', WITH_RECEIPT, receiptOf(one), `${at}`, ...job.argv],
  });
  return failureOf(outcome, one);
}

function readReceipt(one: Apply): { pid?: number; exitCode?: number } {
  const [at, pid, exitCode] = (readIfPresent(receiptOf(one))?.toString().match(/\d+/g) ?? []).map(Number);
  return at === one.at ? { pid, exitCode } : {};
}

/** For one that an earlier runner began. `lost` is one that never started, or was killed too. */
export async function awaitApply(one: Apply, env: Environment, signal: AbortSignal): Promise<Failed | null | 'lost'> {
  const { pid } = readReceipt(one);
  while (pid && (await processOf(pid, env))?.argv().join(' ').includes(receiptOf(one))) {
    if (Date.now() - one.at >= one.timeoutMs) {
      killGroup(pid);
      return failureOf({ exitCode: null, timedOut: true, startError: null }, one);
    }
    await sleep(LOOK_AGAIN_MS, undefined, { signal });
  }
  const { exitCode } = readReceipt(one);
  return exitCode === undefined || exitCode > SIGNALLED
    ? 'lost'
    : failureOf({ exitCode, timedOut: false, startError: null }, one);
}
