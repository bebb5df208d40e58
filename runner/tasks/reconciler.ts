/** Brings the host in line with one task. Each step reads the task again and does the next thing that it lacks. */
import {
  afterRound,
  changeTask,
  type Instant,
  lastRound,
  liveRound,
  minutes,
  type Round,
  seconds,
  type Task,
} from '@steward/core';
import type { Pane } from '../host/tmux.ts';
import type { Parts } from '../parts.ts';
import { publish } from '../publish/publish.ts';
import { Session, tagOf } from '../rounds/session.ts';
import { startSession } from '../rounds/start.ts';
import { reportUsage } from '../rounds/usage.ts';
import { removeWorktree } from '../rounds/worktree.ts';
import { Watcher } from '../watch/watcher.ts';

/** After `finish` the agent may end its turn, so that the conversation is whole when feedback resumes it. */
const LAST_WORDS_MS = seconds(15);
const RETRY_REMOVAL_MS = minutes(10);

export class Reconciler {
  private watcher: Watcher | null = null;
  private running: { round: number | undefined; abort: AbortController } | null = null;
  private removalTriedAt: Instant = 0;

  constructor(
    private readonly parts: Parts,
    private readonly taskId: string,
    private readonly wake: () => void,
  ) {}

  /** Whether a step would have anything to do, even with no pane to close. */
  hasWork(task: Task): boolean {
    return Boolean(liveRound(task) || this.watcher || this.parts.incidents.live(task.id)) || this.owesRemoval(task);
  }

  /** Cuts short a set-up or a wait that belongs to a round which has ended. */
  taskChanged(task: Task): void {
    if (this.running && this.running.round !== liveRound(task)?.number) this.running.abort.abort();
  }

  stop(): void {
    this.running?.abort.abort();
    this.watcher?.close();
  }

  /** `panes` are this task's, surveyed since the last step ended. */
  async step(panes: Pane[]): Promise<void> {
    const task = this.parts.tasks.get(this.taskId);
    if (!task) return;
    const live = liveRound(task);
    const abort = new AbortController();
    this.running = { round: live?.number, abort };
    try {
      this.settleIncident(task);
      const pane = panes.find(({ tag }) => live && tag === tagOf(task.id, live.number)) ?? null;
      const leftovers = panes.filter((other) => other !== pane);
      if (!(await this.closeEndedSessions(task, leftovers))) return;
      if (live) await this.advance(task, live, pane, abort.signal);
      else if (this.owesRemoval(task)) await this.tidy(task);
    } catch (error) {
      if (!abort.signal.aborted) throw error;
    } finally {
      this.running = null;
    }
  }

  private async advance(task: Task, round: Round, pane: Pane | null, signal: AbortSignal): Promise<void> {
    if (round.phase === 'starting') return startSession(this.parts, task, round, pane, signal);
    const watcher = this.watcherOf(task, round);
    if (round.phase === 'verifying' && round.candidate)
      return publish(this.parts, task, round, round.candidate, signal);
    await watcher?.step(pane);
  }

  private watcherOf(task: Task, round: Round): Watcher | null {
    const { sessionId } = round;
    if (sessionId) this.watcher ??= new Watcher(new Session(this.parts, task, { ...round, sessionId }), this.wake);
    return this.watcher;
  }

  private settleIncident(task: Task): void {
    const { incidents, settings } = this.parts;
    const [incident, round] = [incidents.live(task.id), lastRound(task)];
    if (incident && round) incidents.record(task, round, afterRound(incident, task, settings.of(task.projectId)));
  }

  /** An ending is recorded first, and the session is closed here, after. Returns whether none is left. */
  private async closeEndedSessions(task: Task, leftovers: Pane[]): Promise<boolean> {
    const [pane] = leftovers;
    const round = task.rounds.find(
      ({ number }) => number === this.watcher?.session.round || tagOf(task.id, number) === pane?.tag,
    );
    const watcher = round?.ending ? this.watcherOf(task, round) : null;
    if (watcher && round?.ending) {
      const mayLinger = round.ending.outcome === 'finished' && Date.now() < round.ending.at + LAST_WORDS_MS;
      const look = mayLinger && pane && !task.closed ? await watcher.session.glance(pane) : null;
      if (look?.reading.state === 'working') return false;
      await reportUsage(watcher.session, task, round);
      watcher.close();
      this.watcher = null;
    }
    for (const leftover of leftovers) await this.parts.tmux.close(leftover);
    if (pane) this.wake();
    return !pane;
  }

  private owesRemoval({ closed, worktree }: Task): boolean {
    return closed !== null && worktree.state !== 'removed' && Date.now() - this.removalTriedAt >= RETRY_REMOVAL_MS;
  }

  private async tidy(task: Task): Promise<void> {
    this.removalTriedAt = Date.now();
    const state = await removeWorktree(this.parts, task);
    if (state === task.worktree.state) return;
    const kind = task.base ? (`worktree_${state}` as const) : 'noted';
    await this.parts.tasks.update(task.id, (latest) =>
      changeTask(latest, kind, { at: Date.now(), by: null }, { worktree: { ...latest.worktree, state } }),
    );
  }
}
