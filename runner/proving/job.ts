/** Runs a card's gates and reviews. */
import { availableParallelism } from 'node:os';
import type { Reply } from '@steward/agents';
import type { PinnedContract, Task, Verification } from '@steward/core';
import { askReview } from '../govern/headless/index.ts';
import { markRedOnBase, type VerifyJob, verifyCandidate } from '../govern/verify/index.ts';
import { Turns } from '../host/turns.ts';
import type { Parts } from '../parts.ts';
import { countReview } from './use.ts';

/** A test suite takes several cores, and a starved one fails by its timeout. With two, one slow card holds up no other. */
const verifications = new Turns(Math.max(2, Math.floor(availableParallelism() / 4)));

export type Built = { base: string; commit: string };

/** It goes when the worktree does. */
export const loopFolder = ({ home }: Parts, task: Task): string => home.loop(task.id);

/** All that people have asked of it. */
export const goalOf = (task: Task): string =>
  [task.title, task.brief, ...task.rounds.map(({ request }) => request.feedback)]
    .concat(task.notes.map(({ text }) => text))
    .filter(Boolean)
    .join('\n\n');

export function runGates(
  parts: Parts,
  task: Task,
  pinned: PinnedContract,
  { base, commit }: Built,
  signal: AbortSignal,
): Promise<Verification> {
  const { checkout, repository } = parts.checkouts.open(task.projectId);
  const git = repository.work;
  const goal = goalOf(task);
  const job: VerifyJob = {
    ...{ git, base, candidate: commit, pinned, signal, env: parts.checkouts.agentsEnv },
    setup: checkout.setup,
    copy: { from: checkout.path, files: checkout.copy },
    worktree: task.worktree.path,
    folder: loopFolder(parts, task),
    async askReview(review, place) {
      const env = parts.checkouts.prepare(task.projectId, review.agent);
      // Heard as they come, so that a review which is cut short is counted too.
      let used: Reply[] = [];
      const listener = { onReplies: (replies: Reply[]) => (used = replies) };
      try {
        return (await askReview({ ...place, review, goal, git, env, signal, listener })).verdict;
      } finally {
        await countReview(parts, task, used);
      }
    },
  };
  return verifications.take('host', async () => markRedOnBase(job, await verifyCandidate(job)), signal);
}
