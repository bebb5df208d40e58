/** Holds a live round to its contract between verifications: its budget at every look, and the rest whenever a turn ends. */
import {
  type Instant,
  isAfter,
  isOverBudget,
  liveRound,
  type Round,
  seconds,
  type Task,
  type TaskLoop,
} from '@steward/core';
import { violationsIn } from '../govern/verify/index.ts';
import type { Git } from '../host/git.ts';
import type { Parts } from '../parts.ts';
import type { Observer } from '../watch/observer.ts';
import { loopFolder } from './job.ts';
import { contractInForce, contractMoved } from './pin.ts';
import { type Halt, halted } from './stop.ts';
import { countSession, unpricedModels, usedBy } from './use.ts';

/** An agent that has finished or asked may end its turn, whatever that costs. */
const LAST_WORDS_MS = seconds(15);
/** For this long after a turn, a `finish` or the next prompt may be on its way. */
const AT_REST_MS = seconds(2);

function isSpending({ phase, candidate, questions }: Round, { last }: Observer): boolean {
  const restsSince = (phase === 'verifying' ? candidate?.at : questions.at(-1)?.askedAt) ?? 0;
  return phase === 'working' || isAfter(last?.progress.movedAt ?? null, restsSince + LAST_WORDS_MS);
}

/** What the agent has merged in from its base is not its own doing. Null in the middle of a merge. */
async function ownWorkBeginsAt(parts: Parts, task: Task, worktree: Git): Promise<string | null> {
  if (!task.base || (await worktree.commitOf('MERGE_HEAD'))) return null;
  const remote = await parts.checkouts.open(task.projectId).repository.remote();
  const tip = remote ? `refs/remotes/${remote}/${task.base.branch}` : `refs/heads/${task.base.branch}`;
  return worktree.ask(['merge-base', 'HEAD', tip]);
}

export class Warden {
  private checkedTurn: Instant | null = null;

  constructor(private readonly parts: Parts) {}

  async check(task: Task, round: Round, observer: Observer): Promise<void> {
    if (!task.loop) return;
    const halt =
      (isSpending(round, observer) ? this.aboutBudget(task, task.loop) : null) ??
      (await this.afterTurn(task, task.loop, round, observer));
    if (!halt) return;
    await countSession(this.parts, task.id);
    // A `finish` that came in the meantime is verified first.
    await this.parts.tasks.update(task.id, (latest) =>
      liveRound(latest)?.phase === round.phase ? halted(this.parts, latest, round.number, halt) : null,
    );
  }

  private aboutBudget(task: Task, { limits }: TaskLoop): Halt | null {
    if (limits.runUsd === null && limits.runTokens === null && limits.minutes === null) return null;
    if (isOverBudget(usedBy(this.parts, task), limits)) return { outcome: 'breaker', reason: 'run_budget' };
    const [model] = limits.runUsd === null ? [] : unpricedModels(this.parts, task);
    if (!model) return null;
    const detail = `The model ${model} has no price, so limits.runUsd cannot be honoured. Give it one under Spend, then retry.`;
    return { outcome: 'refused', reason: 'cannot_honour', detail };
  }

  private async afterTurn(task: Task, loop: TaskLoop, round: Round, { last, pulse }: Observer): Promise<Halt | null> {
    const atRest = last?.reading.state === 'idle' && last.reading.mayType && (pulse?.steadyMs ?? 0) >= AT_REST_MS;
    const turn = last?.progress.turnEndedAt ?? null;
    if (!atRest || round.phase === 'verifying' || round.owed || turn === this.checkedTurn) return null;
    if (!isAfter(turn, round.startedAt)) return null;
    this.checkedTurn = turn;

    const pinned = await contractInForce(this.parts, task, loop);
    if (!pinned) return contractMoved(task);
    const git = this.parts.checkouts.open(task.projectId).repository.work;
    const worktree = task.worktree.path;
    const base = await ownWorkBeginsAt(this.parts, task, git.in(worktree));
    const folder = loopFolder(this.parts, task);
    const violations = base ? await violationsIn({ git, base, worktree, pinned, folder }) : [];
    const [first] = violations;
    return first ? { outcome: 'violation', reason: first.kind, known: { violations, last: null } } : null;
  }
}
