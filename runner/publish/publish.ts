/** Takes a round from `verifying` to its end: the candidate is pushed, or held, or left on its local branch. */
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type Candidate,
  changeRound,
  ended,
  forgeAtFinish,
  liveRound,
  type Round,
  seconds,
  type Task,
} from '@steward/core';
import { messageOf } from '../host/problem.ts';
import type { Parts } from '../parts.ts';
import { failRound } from '../rounds/failure.ts';
import { attributedWork } from './attributed.ts';
import { holdIfWanted } from './hold.ts';
import { BranchDiverged, pushCandidate } from './push.ts';

const PUSH_RETRY_DELAYS_MS = [seconds(2), seconds(8)];

/** Null when the candidate was held, or is no longer the round's. */
async function deliver(
  parts: Parts,
  task: Task,
  commit: string,
  stillWanted: () => boolean,
): Promise<Candidate['publication']> {
  if (task.worktree.state === 'adopted') return 'local';
  const { checkout, repository } = parts.checkouts.open(task.projectId);
  const worktree = repository.git.in(task.worktree.path);
  const baseTip = await repository.fetchTip(task.base?.branch ?? checkout.baseBranch);
  if (await worktree.isAncestor(commit, baseTip)) return 'unchanged';

  const remote = await repository.remote();
  if (!remote) {
    // The agent may have finished on another branch, or on none.
    const ref = `refs/heads/${task.branch}`;
    const handedOver = await worktree.isAncestor(commit, ref);
    if (!handedOver) await worktree.run(['update-ref', '--create-reflog', ref, commit]);
    return 'local';
  }
  const attributed = await attributedWork(worktree, task, [commit]);
  if (!stillWanted()) return null;
  if (attributed.length > 0 && (await holdIfWanted(parts, task.id, attributed, 'runner'))) return null;
  return (await pushCandidate(parts, task, remote, commit, stillWanted)) ? 'pushed' : null;
}

export async function publish(
  parts: Parts,
  task: Task,
  round: Round,
  candidate: Candidate,
  signal: AbortSignal,
): Promise<void> {
  const stillWanted = (): boolean => liveRound(parts.tasks.get(task.id) ?? task)?.candidate === candidate;
  for (const delayMs of [...PUSH_RETRY_DELAYS_MS, null]) {
    try {
      const publication = await deliver(parts, task, candidate.commit, stillWanted);
      if (!publication) return;
      const stamp = { at: Date.now(), by: null };
      const published = { ...candidate, publication };
      await parts.tasks.update(task.id, (latest) => {
        const forge = forgeAtFinish(latest.forge, published, parts.settings.of(task.projectId));
        return changeRound({ ...latest, forge }, round.number, 'finished', stamp, (live) =>
          live.candidate === candidate ? { ...ended('finished', stamp), candidate: published } : null,
        );
      });
      return;
    } catch (error) {
      if (!stillWanted()) return;
      if (delayMs === null || error instanceof BranchDiverged) {
        return failRound(parts, task, round.number, { cause: 'push_failed', detail: messageOf(error), output: null });
      }
      await sleep(delayMs, undefined, { signal });
    }
  }
}
