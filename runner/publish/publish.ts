/**
 * Takes a round from `verifying` to its end.
 *
 * - Work that adds nothing goes nowhere, and a person's own folder is neither proven nor pushed.
 * - `direct` lands on the base where the host allows it and there are gates. Otherwise the card says why it did not.
 * - Everything else goes to the task's branch: checked for attribution, then proven, and then that very commit is pushed.
 * - What may pass by itself is tried three times, and then blocks the card.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type Candidate,
  changeRound,
  changeTask,
  closeAsReported,
  ended,
  forgeAtFinish,
  isPushInDoubt,
  type Round,
  seconds,
  type Task,
  whyNotDirect,
} from '@steward/core';
import { messageOf } from '../host/problem.ts';
import type { Parts } from '../parts.ts';
import { prove } from '../proving/index.ts';
import { failRound } from '../rounds/failure.ts';
import { attributedWork } from './attributed.ts';
import { type Delivery, isCandidateOf, isWanted, Undeliverable } from './delivery.ts';
import { landDirectly } from './direct.ts';
import { holdIfWanted } from './hold.ts';
import { noticeLanding } from './landed.ts';
import { pushToBranch } from './push.ts';

const RETRY_DELAYS_MS = [seconds(2), seconds(8)];

/** Null when the candidate was held or sent back, waits for a person, has landed, or is no longer the round's. */
async function toBranch(delivery: Delivery, remote: string | null): Promise<Candidate['publication']> {
  const { parts, task, round, candidate, base, repository, signal } = delivery;
  const { commit } = candidate;
  const worktree = repository.trustedFor(task.worktree.path);
  const tip = await repository.fetchTip(base.branch);
  // `direct` may have been switched off since a push whose fate is not known.
  if (isPushInDoubt(task) && (await noticeLanding(parts, repository.git, task, tip))) return null;
  if (await worktree.isAncestor(commit, tip)) return 'unchanged';

  const attributed = remote ? await attributedWork(worktree, task, [commit]) : [];
  if (!isWanted(delivery)) return null;
  if (attributed.length > 0 && (await holdIfWanted(parts, task.id, attributed, 'runner'))) return null;
  await parts.tasks.keepWork(task.id, commit);
  // What the agent merged in from the base is not its own change.
  const fork = (await worktree.ask(['merge-base', commit, tip])) ?? base.commit;
  const cleared = await prove(parts, parts.tasks.get(task.id) ?? task, round, { base: fork, commit }, signal);
  if (!cleared) return null;
  if (remote) return (await pushToBranch(delivery, remote, cleared)) ? 'pushed' : null;

  // The agent may have finished on another branch, or on none.
  const ref = `refs/heads/${task.branch}`;
  const handedOver = await worktree.isAncestor(cleared.commit, ref);
  if (!handedOver) await worktree.run(['update-ref', '--create-reflog', ref, cleared.commit]);
  return 'local';
}

type Job = Omit<Delivery, 'base' | 'repository'>;

async function deliver(job: Job): Promise<Candidate> {
  const { parts, task, candidate } = job;
  if (task.worktree.state === 'adopted' || !task.base) return { ...candidate, publication: 'local' };
  const { checkout, repository } = parts.checkouts.open(task.projectId);
  const delivery = { ...job, base: task.base, repository };
  await repository.clone?.take(candidate.commit);
  const remote = await repository.remote();
  const wantsDirect = parts.settings.of(task.projectId).publish === 'direct';
  const notDirect =
    wantsDirect && whyNotDirect(task, { allowDirect: checkout.allowDirect, hasRemote: remote !== null });
  if (wantsDirect && !notDirect && remote) return { ...candidate, publication: await landDirectly(delivery, remote) };
  const publication = await toBranch(delivery, remote);
  return { ...candidate, publication, ...(notDirect && publication !== 'unchanged' && { notDirect }) };
}

function finish({ parts, round, candidate }: Job, task: Task, published: Candidate): Task | null {
  const stamp = { at: Date.now(), by: null };
  if (isCandidateOf(task, candidate)) {
    // Nothing is left to review, and its rhythm would wait for that.
    if (task.procedure && published.publication === 'unchanged')
      return closeAsReported(task, round.number, { candidate: published, verdict: null }, stamp.at);
    const forge = forgeAtFinish(task.forge, published, parts.settings.of(task.projectId));
    const fields = { ...ended('finished', stamp), candidate: published };
    return changeRound({ ...task, forge }, round.number, 'finished', stamp, () => fields);
  }
  // A Stop or a Cancel came while the push was under way. It stands, and the record still says what left.
  if (published.publication !== 'pushed' || !task.rounds.some((one) => one.candidate === candidate)) return null;
  const rounds = task.rounds.map((one) => (one.candidate === candidate ? { ...one, candidate: published } : one));
  return changeTask(task, 'noted', stamp, { rounds });
}

export async function publish(
  parts: Parts,
  task: Task,
  round: Round,
  candidate: Candidate,
  signal: AbortSignal,
): Promise<void> {
  const job = { parts, task, round, candidate, signal };
  for (const delayMs of [...RETRY_DELAYS_MS, null]) {
    try {
      const published = await deliver(job);
      if (published.publication) await parts.tasks.update(task.id, (latest) => finish(job, latest, published));
      return;
    } catch (error) {
      if (signal.aborted || !isWanted(job)) return;
      if (delayMs === null || error instanceof Undeliverable) {
        return failRound(parts, task, round.number, { cause: 'push_failed', detail: messageOf(error), output: null });
      }
      await sleep(delayMs, undefined, { signal });
    }
  }
}
