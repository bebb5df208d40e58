/** Ends a round for its contract's sake. Its session is closed afterwards, so an agent in mid-turn is sent no key. */
import {
  changeRound,
  describeStop,
  ended,
  excerpt,
  type Failure,
  LIMITS,
  proofOfTask,
  type Stop,
  type StoppedLoop,
  type Task,
} from '@steward/core';
import type { Parts } from '../parts.ts';
import { usedByRound } from './use.ts';

export type Halt = Stop & { known?: Partial<StoppedLoop> };

function causeOf({ outcome, reason }: Stop): Failure['cause'] {
  if (outcome === 'breaker' || outcome === 'violation') return outcome;
  if (outcome === 'refused') return reason === 'contract_changed' ? 'contract_moved' : 'contract_refused';
  return reason === 'no_verdict' ? reason : 'gate_could_not_run';
}

export function halted(parts: Parts, task: Task, round: number, { known, ...stop }: Halt): Task | null {
  const stamp = { at: Date.now(), by: null };
  const bounded = { ...stop, detail: stop.detail && excerpt(stop.detail, LIMITS.detailChars) };
  const proof = proofOfTask(task, bounded, { ...known, at: stamp.at }, usedByRound(parts, task));
  if (!proof) return null;
  const cause = causeOf(stop);
  const detail = excerpt((stop.outcome === 'refused' && proof.detail) || describeStop(proof), LIMITS.detailChars);
  return changeRound({ ...task, proof }, round, 'failed', stamp, () =>
    ended('failed', stamp, { cause, detail, output: null }),
  );
}

export async function haltRound(parts: Parts, taskId: string, round: number, halt: Halt): Promise<void> {
  await parts.tasks.update(taskId, (latest) => halted(parts, latest, round, halt));
}
