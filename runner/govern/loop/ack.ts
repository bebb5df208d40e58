/** `steward govern ack`: a person's decision about the tree that a run paused on. */
import { userInfo } from 'node:os';
import { judge, LIMITS, type StopProof } from '@steward/core';
import { RunnerProblem } from '../../host/problem.ts';
import { type Ending, endingOf } from './ending.ts';
import { reopen } from './govern.ts';
import { whileLocked } from './lock.ts';
import { openPlace, type Place, type Whereabouts } from './place.ts';
import type { Run } from './run.ts';
import { checkContract } from './verifying.ts';
import { hasWorktree, presentTree } from './worktree.ts';

type Request = Whereabouts & { decision: 'approve' | 'reject'; apply: boolean };

export class ChangedSinceReview extends RunnerProblem {}

const NOBODY = { signal: new AbortController().signal, onProgress(): void {} };

const personAt = async ({ git }: Place): Promise<string> =>
  [...((await git.ask(['config', 'user.name'])) || userInfo().username)].slice(0, LIMITS.nameChars / 2).join('');

/** An approval makes nothing green: it lets a red run have its next iteration, and unchecked work stays unverified. */
async function approve(run: Run, paused: StopProof): Promise<StopProof> {
  const { place, state, last, pinned } = run;
  if (!last || (hasWorktree(state) && (await presentTree(place, state)) !== last.tree)) {
    throw new ChangedSinceReview(
      'The files have changed since they were verified, so nothing was approved. `steward govern run` verifies them again.',
    );
  }
  const approvedBy = await personAt(place);
  const judgement = judge(last, pinned.contract);
  if (judgement === 'green') return run.stop({ outcome: 'proven', reason: 'gates_passed' }, { approvedBy });
  if (judgement === 'unverified') return run.stop({ outcome: 'unverified', reason: 'no_gates' }, { approvedBy });
  run.save({ status: 'ready' });
  return { ...paused, approvedBy };
}

export async function governAck(request: Request): Promise<Ending> {
  const place = await openPlace(request);
  return whileLocked(place.store.folder, place.env, async () => {
    const { state, last, proof: paused } = place.store.load();
    if (state?.status !== 'awaiting_ack' || !paused) {
      throw new RunnerProblem('No run is waiting for approval in this repository.');
    }
    const run = await reopen(place, { state, last, proof: paused }, NOBODY);
    const proof =
      request.decision === 'reject'
        ? run.stop({ outcome: 'rejected', reason: 'by_person' })
        : ((await checkContract(run)) ?? (await approve(run, paused)));
    return endingOf(place, run.state, proof, request);
  });
}
