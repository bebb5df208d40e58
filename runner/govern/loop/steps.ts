/** The loop: one step for each status, until one of them stops the run. Each can be begun again after a kill. */
import type { LoopState, StopProof } from '@steward/core';
import { messageOf } from '../../host/problem.ts';
import { violationsIn } from '../verify/index.ts';
import { afterCutShort, make, setUp } from './making.ts';
import { breakerOf, lateRefusal } from './meter.ts';
import type { Run } from './run.ts';
import { endStrays } from './strays.ts';
import { checkContract, verify } from './verifying.ts';
import { hasWorktree } from './worktree.ts';

async function whenReady(run: Run): Promise<StopProof | undefined> {
  const { git, pinned, folder } = run;
  const { base, worktree, attempts } = run.state;
  const found = attempts > 0 ? await violationsIn({ git, base, worktree, pinned, folder }) : [];
  // An install that was cut short looks like tampering, and the next turn can finish it.
  const violations = found.filter(({ kind }) => kind !== 'node_modules');
  if (violations[0]) return run.stop({ outcome: 'violation', reason: violations[0].kind }, { violations });
  const stop = lateRefusal(run) ?? breakerOf(run);
  return stop ? run.stop(stop) : make(run);
}

const STEPS: Record<NonNullable<LoopState['resumeAt']>, (run: Run) => Promise<StopProof | undefined>> = {
  starting: (run) => setUp(run).then(() => void run.save({ status: 'ready' })),
  ready: whenReady,
  making: (run) => afterCutShort(run).then((change) => void run.save(change)),
  verifying: verify,
};

export async function runToStop(run: Run): Promise<StopProof> {
  try {
    // Somebody has cleared away the worktree. Its branch has the work as of the last candidate.
    if (run.state.status !== 'starting' && !hasWorktree(run.state)) await setUp(run);
    for (let status = run.workingStatus; status; status = run.workingStatus) {
      run.signal.throwIfAborted();
      const proof = (await checkContract(run)) ?? (await STEPS[status](run));
      if (proof) return proof;
    }
    throw new Error(`A run that is ${run.state.status} has no next step.`);
  } catch (error) {
    return run.signal.aborted
      ? run.stop({ outcome: 'stopped', reason: 'by_person' })
      : run.stop({ outcome: 'error', reason: 'steward_failed', detail: messageOf(error) });
  } finally {
    await endStrays(run.state.id, run.place.env);
  }
}
