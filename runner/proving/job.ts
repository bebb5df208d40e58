/** Runs a card's gates and reviews. */
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import type { PinnedContract, Task, Verification } from '@steward/core';
import { askReview } from '../govern/headless/index.ts';
import { markRedOnBase, type VerifyJob, verifyCandidate } from '../govern/verify/index.ts';
import { Turns } from '../host/turns.ts';
import type { Parts } from '../parts.ts';
import { countReview } from './use.ts';

/** A test suite takes several cores, and a starved one fails by its timeout. With two, one slow card holds up no other. */
const verifications = new Turns(Math.max(2, Math.floor(availableParallelism() / 4)));

export type Built = { base: string; commit: string };

/** Gates' logs and what was noted of the worktree. It goes when the worktree does. */
export const loopFolder = ({ home }: Parts, task: Task): string => join(home.rounds(task.id), 'loop');

export function runGates(
  parts: Parts,
  task: Task,
  pinned: PinnedContract,
  { base, commit }: Built,
  signal: AbortSignal,
): Promise<Verification> {
  const { checkout, repository } = parts.checkouts.open(task.projectId);
  const { git } = repository;
  const goal = [task.title, task.brief, ...task.rounds.map(({ request }) => request.feedback)]
    .concat(task.notes.map(({ text }) => text))
    .filter(Boolean)
    .join('\n\n');
  const job: VerifyJob = {
    ...{ git, base, candidate: commit, pinned, signal, env: parts.env },
    setup: checkout.setup,
    copy: { from: checkout.path, files: checkout.copy },
    worktree: task.worktree.path,
    folder: loopFolder(parts, task),
    async askReview(review, place) {
      const env = parts.checkouts.prepare(task.projectId, review.agent);
      const { verdict, used } = await askReview({ ...place, review, goal, git, env, signal });
      await countReview(parts, task, used);
      return verdict;
    },
  };
  return verifications.take('host', async () => markRedOnBase(job, await verifyCandidate(job)), signal);
}
