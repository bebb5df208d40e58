/**
 * Makes a card done when its branch is seen in its base. Steward never merges anything itself. It also learns the fate
 * of a direct push that was left in doubt, even for a task that has been cancelled since.
 */
import {
  close,
  type Instant,
  isPushInDoubt,
  lastRound,
  liveRound,
  minutes,
  seconds,
  statusOf,
  type Task,
} from '@steward/core';
import type { Parts } from '../parts.ts';
import { noticeLanding } from './landed.ts';
import { isMerged } from './merged.ts';

/** Fresh work is the likeliest to be merged, and a remote should not be asked all night at that pace. */
const LOOK_EVERY_MS = { fresh: seconds(5), later: minutes(1) };
const FRESH_FOR_MS = minutes(5);

const awaitsMerge = (task: Task): boolean =>
  task.base !== null &&
  ['review', 'blocked'].includes(statusOf(task)) &&
  task.rounds.some(({ candidate }) => candidate?.publication === 'pushed' || candidate?.publication === 'local');

/** A round that is verifying looks for itself. */
const awaitsArrival = (task: Task): boolean => isPushInDoubt(task) && liveRound(task)?.phase !== 'verifying';

export class Merges {
  private readonly lookedAt = new Map<string, Instant>();
  private readonly searched = new WeakMap<Task, string>();

  constructor(private readonly parts: Parts) {}

  async look(projectId: string): Promise<void> {
    const waiting = this.parts.tasks
      .all()
      .filter((task) => task.projectId === projectId && (awaitsMerge(task) || awaitsArrival(task)));
    const now = Date.now();
    const fresh = waiting.some(({ change }) => now - change.at < FRESH_FOR_MS);
    const due = now - (this.lookedAt.get(projectId) ?? 0) >= LOOK_EVERY_MS[fresh ? 'fresh' : 'later'];
    if (waiting.length === 0 || !due) return;
    this.lookedAt.set(projectId, now);

    const { repository } = this.parts.checkouts.open(projectId);
    for (const branch of new Set(waiting.flatMap(({ base }) => base?.branch ?? []))) {
      const tip = await repository.fetchTip(branch);
      for (const task of waiting.filter((task) => task.base?.branch === branch)) {
        if (awaitsArrival(task) && (await noticeLanding(this.parts, repository.git, task, tip))) continue;
        if (!awaitsMerge(task) || this.searched.get(task) === tip) continue;
        // A later round that was cut short may have added commits, and those must be merged too.
        const commit =
          lastRound(task)?.candidate?.commit ?? (await repository.work.commitOf(`refs/heads/${task.branch}`));
        if (commit) await repository.clone?.take(commit);
        const merged = commit !== null && (await isMerged(repository.git, commit, tip, this.searched.get(task)));
        this.searched.set(task, tip);
        if (!merged) continue;
        await this.parts.tasks.update(task.id, (latest) =>
          latest === task ? close(latest, 'merged', { at: Date.now(), by: null }) : null,
        );
      }
    }
  }
}
