/**
 * The runner's heartbeat. Every second, and sooner when woken, it surveys tmux once and gives each job that is not still
 * busy its next step. No job waits for another, and one that fails is simply tried again.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { type Instant, minutes, seconds } from '@steward/core';
import { messageOf } from './host/problem.ts';
import type { Parts } from './parts.ts';
import { Merges } from './publish/merges.ts';
import { panesOf } from './rounds/session.ts';
import { startQueued } from './tasks/queue.ts';
import { Reconciler } from './tasks/reconciler.ts';

const TICK_MS = seconds(1);
/** Wake-ups closer together than this share a tick. */
const SHORTEST_TICK_MS = 50;
const REFRESH_CHECKOUT_MS = { hindered: seconds(2), clear: minutes(1) };
const STOP_WITHIN_MS = seconds(5);
const SURVEYS_BEFORE_TELLING = 2;
const TMUX_IS_SILENT = 'Steward’s tmux server is not answering, so its rounds are unwatched until it does.';

export class Loop {
  private readonly reconcilers = new Map<string, Reconciler>();
  private readonly busy = new Map<string, Promise<void>>();
  private readonly lastProblem = new Map<string, string>();
  private readonly refreshedAt = new Map<string, Instant>();
  private readonly merges: Merges;
  private nap = new AbortController();
  private stopped = false;
  private unanswered = 0;
  /** True until a survey has shown no pane, since an ended round may have left one. */
  private mayHavePanes = true;
  private readonly finished: Promise<void>;

  constructor(
    private readonly parts: Parts,
    private readonly onProblem: (line: string) => void,
  ) {
    this.merges = new Merges(parts);
    parts.tasks.onChange = (task) => {
      this.reconcilers.get(task.id)?.taskChanged(task);
      this.mayHavePanes = true;
      this.wake();
    };
    this.finished = this.run();
  }

  readonly wake = (): void => this.nap.abort();

  /** Leaves every agent running. */
  async stop(): Promise<void> {
    this.stopped = true;
    this.wake();
    await this.finished;
    for (const reconciler of this.reconcilers.values()) reconciler.stop();
    await Promise.race([Promise.all(this.busy.values()), sleep(STOP_WITHIN_MS, undefined, { ref: false })]);
  }

  private async run(): Promise<void> {
    while (!this.stopped) {
      this.nap = new AbortController();
      await this.attempt('runner.yaml', async () => this.reloadConfig());
      this.tendCheckouts();
      this.start('queue', () => startQueued(this.parts));
      await this.attempt('tmux', () => this.stepTasks());
      await sleep(SHORTEST_TICK_MS);
      await sleep(TICK_MS - SHORTEST_TICK_MS, undefined, { signal: this.nap.signal }).catch(() => {});
    }
  }

  private reloadConfig(): void {
    try {
      if (this.parts.config.reload()) this.refreshedAt.clear();
    } catch (error) {
      this.onProblem(`${messageOf(error)} Its last good settings stay in force.`);
      throw error;
    }
  }

  private tendCheckouts(): void {
    const { config, checkouts } = this.parts;
    for (const { project } of config.checkouts) {
      this.start(`merges of ${project}`, () => this.merges.look(project));
      const everyMs = REFRESH_CHECKOUT_MS[checkouts.isHindered(project) ? 'hindered' : 'clear'];
      if (Date.now() - (this.refreshedAt.get(project) ?? 0) < everyMs) continue;
      this.refreshedAt.set(project, Date.now());
      this.start(`checkout of ${project}`, () => checkouts.refresh(project));
    }
  }

  private async stepTasks(): Promise<void> {
    // Chosen before the survey: a step that ends during it may have changed the panes that it shows.
    const idle = this.parts.tasks.all().filter(({ id }) => !this.busy.has(`task ${id}`));
    if (!this.mayHavePanes && !idle.some((task) => this.reconcilerOf(task.id).hasWork(task))) return;
    const panes = await this.parts.tmux.survey();
    this.unanswered = panes ? 0 : this.unanswered + 1;
    if (this.unanswered === SURVEYS_BEFORE_TELLING) this.onProblem(TMUX_IS_SILENT);
    if (!panes) throw new Error(TMUX_IS_SILENT);
    this.mayHavePanes = panes.length > 0;

    for (const task of idle) {
      const reconciler = this.reconcilerOf(task.id);
      const own = panesOf(task.id, panes);
      if (own.length > 0 || reconciler.hasWork(task)) this.start(`task ${task.id}`, () => reconciler.step(own));
    }
  }

  private reconcilerOf(taskId: string): Reconciler {
    const reconciler = this.reconcilers.get(taskId) ?? new Reconciler(this.parts, taskId, this.wake);
    this.reconcilers.set(taskId, reconciler);
    return reconciler;
  }

  private start(job: string, work: () => Promise<unknown>): void {
    if (this.stopped || this.busy.has(job)) return;
    const step = this.attempt(job, work).finally(() => this.busy.delete(job));
    this.busy.set(job, step);
  }

  /** A failure that repeats is logged once. */
  private async attempt(job: string, work: () => Promise<unknown>): Promise<void> {
    try {
      await work();
    } catch (error) {
      const cause = messageOf(error);
      if (this.lastProblem.get(job) !== cause)
        this.parts.log.error({ job, cause }, 'a job failed and will be tried again');
      this.lastProblem.set(job, cause);
    }
  }
}
