/**
 * A runner from the archive is two processes. The keeper starts the runner, and after an upgrade it starts the new
 * version on trial: that becomes the current one when it has connected, and if it does not, the old one starts again.
 * A keeper outlives many versions, so what passes between the two can only be added to.
 */
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { seconds } from '@steward/core';
import { Lifetime } from '../lifetime.ts';
import { remark } from '../output.ts';
import { serviceKind } from '../service/inside.ts';
import { entryOf } from './edition.ts';

export type Orders = { isOnTrial: boolean; failedUpgrade: string | null };
export type Word = { started?: true; connected?: true; restartInto?: string; problem?: string };

export const TRIAL_MS = seconds(60);
const STOP_MS = seconds(25);
const AFTER_CRASH_MS = seconds(2);

/** Null in a process that no keeper started. */
export const ordersFromKeeper = (): Orders | null =>
  process.send && process.env.STEWARD_KEPT ? JSON.parse(process.env.STEWARD_KEPT) : null;

export const tellKeeper = (word: Word): Promise<unknown> =>
  new Promise((sent) => (ordersFromKeeper() ? process.send?.(word, sent) : sent(null)));

/** All that it said, once it has ended. */
async function runOnce(version: string, orders: Orders, stop: AbortSignal): Promise<Word & { code: number | null }> {
  const env = { ...process.env, STEWARD_KEPT: JSON.stringify(orders) };
  const runner = fork(entryOf(version), process.argv.slice(2), { env, execArgv: [] });
  const heard: Word = {};
  const timers: NodeJS.Timeout[] = [];
  function end(): void {
    runner.kill('SIGTERM');
    timers.push(setTimeout(() => runner.kill('SIGKILL'), STOP_MS));
  }
  function judge(): void {
    if (heard.connected) return;
    heard.problem = `it had not connected after ${TRIAL_MS / 1000} s`;
    end();
  }
  runner.on('message', (word: Word) => Object.assign(heard, word));
  stop.addEventListener('abort', end);
  if (orders.isOnTrial) timers.push(setTimeout(judge, TRIAL_MS));

  const [code, signal] = await once(runner, 'close');
  stop.removeEventListener('abort', end);
  timers.forEach(clearTimeout);
  return { problem: `it ended with ${signal ?? `status ${code}`}`, ...heard, code };
}

/** Runs until it is signalled, or the runner ends for good. Returns the exit code. */
export async function keepRunner(first: string): Promise<number> {
  const { signal } = new Lifetime();
  let [proven, next] = [first, first];
  let failedUpgrade: string | null = null;
  while (!signal.aborted) {
    const isOnTrial = next !== proven;
    const { started, connected, restartInto, problem, code } = await runOnce(
      next,
      { isOnTrial, failedUpgrade },
      signal,
    );
    if (signal.aborted) break;
    if (isOnTrial && !connected) {
      failedUpgrade = `The new version did not start (${problem?.replace(/\.$/, '')}), so the runner went back.`;
      remark(failedUpgrade);
      next = proven;
      continue;
    }
    proven = next;
    if (restartInto) {
      [next, failedUpgrade] = [restartInto, null];
      continue;
    }
    // It has said why it ended, or else it crashed, and a service's own supervisor sees to that.
    if (!started || code === 0 || code === 1 || serviceKind()) return code ?? 1;
    remark(`The runner crashed (${problem}). Starting it again.`);
    await sleep(AFTER_CRASH_MS);
  }
  return 0;
}
