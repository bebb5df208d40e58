/** Keeps each project's task remote current, in the background, and reports when it cannot. Only publishing waits for it. */
import { isDeepStrictEqual } from 'node:util';
import { type Instant, isReadOnly, lastRound, liveRound, minutes, seconds, type Task } from '@steward/core';
import type { TaskRemoteRecord } from '@steward/protocol';
import { messageOf } from '../host/problem.ts';
import { Turns } from '../host/turns.ts';
import type { Parts } from '../parts.ts';
import { worktreeExists } from '../rounds/worktree.ts';
import { exchange } from './exchange.ts';
import { troubleIn, withoutCredentials } from './remote.ts';
import { saveWork } from './work.ts';

const SAVE_WORK_MS = seconds(30);
/** How often the remote is asked whether a task has moved, with nothing to push. */
const LOOK_MS = { expectingMove: seconds(1), withOpenTasks: seconds(30), otherwise: minutes(30) };
const EXPECT_MOVE_MS = minutes(1);
const LONGEST_RETRY_MS = seconds(30);

/** One second, then twice as long each time. */
export const retryDelay = (failures: number): number => Math.min(seconds(2 ** (failures - 1)), LONGEST_RETRY_MS);

type Progress = {
  address: string;
  /** The revision of each task that is known to be there. */
  pushed: Map<string, number>;
  owesWork: boolean;
  triedAt: Instant;
  failures: number;
  trouble: { problem: string; since: Instant } | null;
  expectsMoveUntil: Instant;
};

const stageOf = (task: Task): string => `${task.rounds.length} ${lastRound(task)?.phase}`;

export class TaskRemotes {
  /** The tasks whose publication has been waiting for their remote. */
  readonly heldUp = new Set<string>();
  private readonly projects = new Map<string, Progress>();
  private readonly saved = new Map<string, { stage: string; at: Instant }>();
  private readonly turns = new Turns();

  constructor(private readonly partsOf: () => Parts) {}

  async tend(projectId: string): Promise<void> {
    const progress = this.progressOf(projectId);
    this.report(projectId);
    if (!progress) return;
    const own = (): Task[] =>
      this.partsOf()
        .tasks.all()
        .filter((task) => task.projectId === projectId);
    for (const task of own().filter((one) => this.owesSave(one))) await this.save(task);
    if (!this.isDue(progress, own())) return;
    // Its failure is kept and reported, and would only be logged here.
    await this.exchangeAll(projectId, own(), true).catch(() => {});
  }

  /** When it returns, the remote holds the task's newest revision, or the task has left. */
  exchange(task: Task): Promise<void> {
    return this.exchangeAll(task.projectId, [task], false);
  }

  isFailing(projectId: string): boolean {
    return Boolean(this.progressOf(projectId)?.trouble);
  }

  /** Puts all of a task on the remote now, and watches closely for the move that is about to follow. */
  async handOver(taskId: string): Promise<void> {
    const task = this.partsOf().tasks.get(taskId);
    const progress = task && this.progressOf(task.projectId);
    if (!task || !progress) return;
    progress.expectsMoveUntil = Date.now() + EXPECT_MOVE_MS;
    await this.save(task);
    await this.exchangeAll(task.projectId, [task], true);
  }

  private progressOf(projectId: string): Progress | undefined {
    const { config, journal } = this.partsOf();
    const address = config.checkoutOf(projectId)?.taskRemote;
    if (!address) this.projects.delete(projectId);
    else if (this.projects.get(projectId)?.address !== address) {
      // Trouble that was reported before a restart is the same trouble, and is not told twice.
      const reported = journal.state.checkouts.get(projectId)?.taskRemote;
      const trouble = reported?.address === withoutCredentials(address) ? reported.trouble : null;
      const untried = { pushed: new Map(), owesWork: false, triedAt: 0, failures: 0, expectsMoveUntil: 0 };
      this.projects.set(projectId, { address, trouble, ...untried });
    }
    return this.projects.get(projectId);
  }

  private owesSave(task: Task): boolean {
    if (task.closed || task.worktree.state !== 'ready' || isReadOnly(task)) return false;
    const saved = this.saved.get(task.id);
    return saved?.stage !== stageOf(task) || (liveRound(task) !== undefined && Date.now() >= saved.at + SAVE_WORK_MS);
  }

  /** A worktree that cannot be read must not keep every other task off the remote. */
  private async save(task: Task): Promise<void> {
    if (task.worktree.state !== 'ready' || !worktreeExists(task) || isReadOnly(task)) return;
    const parts = this.partsOf();
    this.saved.set(task.id, { stage: stageOf(task), at: Date.now() });
    try {
      const isNew = await this.turns.take(`work of ${task.id}`, () => saveWork(parts, task));
      const progress = this.progressOf(task.projectId);
      if (isNew && progress) progress.owesWork = true;
    } catch (error) {
      parts.log.warn({ taskId: task.id, cause: messageOf(error) }, 'a task’s work could not be saved');
    }
  }

  private isDue({ pushed, owesWork, triedAt, failures, expectsMoveUntil }: Progress, tasks: Task[]): boolean {
    const now = Date.now();
    if (failures > 0) return now >= triedAt + retryDelay(failures);
    if (owesWork || tasks.some(({ id, revision }) => pushed.get(id) !== revision)) return true;
    if (now < expectsMoveUntil) return now >= triedAt + LOOK_MS.expectingMove;
    return now >= triedAt + LOOK_MS[tasks.some(({ closed }) => !closed) ? 'withOpenTasks' : 'otherwise'];
  }

  private exchangeAll(projectId: string, tasks: Task[], withWork: boolean): Promise<void> {
    return this.turns.take(projectId, async () => {
      const parts = this.partsOf();
      const progress = this.progressOf(projectId);
      if (!progress) return;
      const own = parts.tasks.all().filter((task) => task.projectId === projectId);
      const wanted = new Set(tasks.map(({ id }) => id));
      const revisions = own.flatMap(({ id }) => (wanted.has(id) && parts.tasks.revisionOf(id)) || []);
      const isWhole = withWork && revisions.length === own.length;
      if (isWhole) progress.owesWork = false;
      try {
        await exchange(parts, projectId, revisions, withWork);
        for (const { task } of revisions) progress.pushed.set(task.id, task.revision);
        if (isWhole) Object.assign(progress, { failures: 0, trouble: null });
      } catch (error) {
        progress.failures += 1;
        progress.trouble = { problem: troubleIn(error), since: progress.trouble?.since ?? Date.now() };
        throw error;
      } finally {
        if (isWhole) progress.triedAt = Date.now();
        this.report(projectId);
      }
    });
  }

  private report(projectId: string): void {
    const { journal, tasks } = this.partsOf();
    const known = journal.state.checkouts.get(projectId);
    const progress = this.projects.get(projectId);
    const holdsUp = [...this.heldUp].filter((id) => tasks.get(id)?.projectId === projectId);
    const taskRemote: TaskRemoteRecord | undefined = progress && {
      address: withoutCredentials(progress.address),
      trouble: progress.trouble && { ...progress.trouble, holdsUp },
    };
    if (!known || isDeepStrictEqual(known.taskRemote, taskRemote)) return;
    journal.append({ type: 'checkout', checkout: { ...known, taskRemote } });
  }
}
