/** A task changes runners only when a person moves it. Of two copies of a task, the one with more moves is the real one. */
import { LIMITS } from './limits.ts';
import { lastRound, liveRound, type Task } from './task.ts';
import { changeTask, stop } from './task-changes.ts';
import type { Instant } from './time.ts';

export type Move = {
  /** The two runners' names. */
  from: string;
  to: string;
  by: string;
  at: Instant;
  /** The task's own `commandId` stays, to show which of a person's commands never reached the task remote. */
  commandId: string;
};

/** A runner's last word on a task that it has lost. It is neither reported nor pushed, and nothing follows it. */
export const hasLeft = (task: Task): boolean => task.change.kind === 'moved_away';

export const supersedes = (task: Task, other: Task): boolean =>
  task.moves.length === other.moves.length ? task.revision > other.revision : task.moves.length > other.moves.length;

export function whyUnmovable(task: Task | null): string | null {
  if (!task) return 'This card is not on a runner yet, so there is nothing to move.';
  if (task.closed) return 'This card is over, so there is nothing to move.';
  if (task.procedure) return 'This card runs a procedure of its own runner, so it cannot be moved.';
  if (task.worktree.state === 'adopted') return 'This card works in a person’s own folder, so it cannot be moved.';
  if (task.moves.length >= LIMITS.movesPerTask || (liveRound(task) && task.rounds.length >= LIMITS.roundsPerTask)) {
    return `This card has had its ${LIMITS.movesPerTask} moves or its ${LIMITS.roundsPerTask} rounds. Make a new card.`;
  }
  return null;
}

/** A round that was live ends, and another is queued. Work that was stopped stays stopped, and no conversation comes along. */
export function arrive(task: Task, move: Move, here: { runnerId: string; worktreePath: string }): Task {
  const { by, at } = move;
  return changeTask(task, 'moved', move, {
    runnerId: here.runnerId,
    moves: [...task.moves, move],
    worktree: { state: 'none', path: here.worktreePath },
    next: liveRound(task) ? { cause: 'move', by, at, feedback: null } : task.next,
    rounds: stop(task, move).rounds.map((round) => ({ ...round, sessionId: null })),
  });
}

export function leave(task: Task, moves: Move[], at: Instant): Task {
  const stamp = { at, by: moves.at(-1)?.by ?? null };
  const worktree = task.worktree.state === 'ready' ? ({ ...task.worktree, state: 'kept' } as const) : task.worktree;
  return changeTask(task, 'moved_away', stamp, { moves, worktree, next: null, rounds: stop(task, stamp).rounds });
}

/** Whether its newest round is the first to get a conversation since it moved. */
export const startsAfresh = (task: Task): boolean =>
  task.moves.length > 0 && task.rounds.every((round) => round === lastRound(task) || round.sessionId === null);

export const describeMove = ({ moves }: Task): string => `Moved from ${moves.at(-1)?.from} to ${moves.at(-1)?.to}`;

export const describeThereAlready = (runner: string): string => `It is on ${runner} already.`;
export const isThereAlready = (refusal: string): boolean => /^It is on .+ already\.$/.test(refusal);
