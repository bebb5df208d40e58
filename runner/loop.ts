/**
 * The runner's heartbeat. Every second, and sooner when woken, it surveys tmux once and gives each job that is not still
 * busy its next step. No job waits for another, and one that fails is simply tried again.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { type Instant, minutes, seconds } from '@steward/core';
import { Awake } from './awake/awake.ts';
import { admitConfig } from './execution/authority.ts';
import { messageOf } from './host/problem.ts';
import type { Parts } from './parts.ts';
import { Merges } from './publish/merges.ts';
import { taskIdOf } from './rounds/session.ts';
import { startQueued } from './tasks/queue.ts';
import { Reconciler } from './tasks/reconciler.ts';
import { Screens, type Shown } from './watch/screens.ts';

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
  /** Tasks whose files changed while they were busy. */
  private readonly stirred = new Set<string>();
  private readonly awake: Awake;
  private readonly merges: Merges;
  private readonly screens: Screens;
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
    this.awake = new Awake(parts, onProblem);
    this.merges = new Merges(parts);
    this.screens = new Screens(parts.tmux);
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
    await Promise.all([this.finished, this.awake.stop()]);
    await this.attempt('lapses', async () => this.parts.lapses.settle());
    for (const reconciler of this.reconcilers.values()) reconciler.stop();
    this.parts.slots.close();
    this.parts.duties.stop();
    await Promise.race([Promise.all(this.busy.values()), sleep(STOP_WITHIN_MS, undefined, { ref: false })]);
  }

  private async run(): Promise<void> {
    while (!this.stopped) {
      this.nap = new AbortController();
      await this.attempt('lapses', async () => this.parts.lapses.beat());
      await this.attempt('runner.yaml', () => this.reloadConfig());
      for (const { file } of [this.parts.settings, this.parts.budgets])
        await this.attempt('caches', async () => file.save());
      this.start('missed reports', () => this.parts.tasks.reportMissed());
      this.tendCheckouts();
      this.start('queue', () => startQueued(this.parts));
      this.start('tmux', () => this.stepTasks());
      this.start('awake', () => this.awake.step());
      this.start('runs', () => this.parts.runs.step());
      await this.attempt('duties', async () => this.tendDuties());
      await this.attempt('slots', async () => this.tendSlots());
      await sleep(SHORTEST_TICK_MS);
      await sleep(TICK_MS - SHORTEST_TICK_MS, undefined, { signal: this.nap.signal }).catch(() => {});
    }
  }

  private async reloadConfig(): Promise<void> {
    try {
      if (await this.parts.config.reload((config) => admitConfig({ ...this.parts, config }))) this.refreshedAt.clear();
    } catch (error) {
      this.onProblem(`${messageOf(error)} Its last good settings stay in force.`);
      throw error;
    }
  }

  private tendCheckouts(): void {
    const { config, checkouts } = this.parts;
    for (const { project } of config.checkouts) {
      this.start(`merges of ${project}`, () => this.merges.look(project));
      this.start(`forge of ${project}`, () => this.parts.forges.tend(project));
      this.start(`task remote of ${project}`, () => this.parts.taskRemotes.tend(project));
      const everyMs = REFRESH_CHECKOUT_MS[this.isWaitedFor(project) ? 'hindered' : 'clear'];
      if (Date.now() - (this.refreshedAt.get(project) ?? 0) < everyMs) continue;
      this.refreshedAt.set(project, Date.now());
      this.start(`checkout of ${project}`, () => checkouts.refresh(project));
    }
  }

  /** Whether somebody may be putting a hindrance right: one that holds up the project's own agent or a queued card's. */
  private isWaitedFor(projectId: string): boolean {
    const { tasks, settings, checkouts } = this.parts;
    const queued = tasks.all().flatMap((task) => (task.projectId === projectId && task.next && task.agent) || []);
    const own = this.parts.config.providerOrder?.agents[0] ?? settings.of(projectId).agent;
    return [own, ...queued].some((agent) => checkouts.isHindered(projectId, agent));
  }

  private tendDuties(): void {
    this.parts.duties.tidy();
    for (const [job, step] of this.parts.duties.steps()) this.start(job, step);
  }

  private tendSlots(): void {
    const { slots } = this.parts;
    const servers = slots.servers({
      needsScreen: (taskId, pane) => this.reconcilerOf(taskId).needsScreen(pane),
      show: (taskId, shown) => this.startTask(taskId, (reconciler) => reconciler.stepAdopted(shown)),
    });
    for (const server of servers) this.start(`slots in ${server.tmux.socket}`, () => server.step());
    this.start('ended slots', () => slots.tidy());
  }

  private async stepTasks(): Promise<void> {
    // Chosen before the survey: a step that ends during it may have changed the panes that it shows.
    const idle = this.parts.tasks.everHeld().filter(({ id }) => !this.busy.has(`task ${id}`));
    if (!this.mayHavePanes && !idle.some((task) => this.reconcilerOf(task.id).hasWork(task))) return;
    const askedAt = Date.now();
    const shown = await this.screens.survey(
      ({ tag, dead }) => tag !== '' && !dead,
      (pane) => this.reconcilers.get(taskIdOf(pane))?.needsScreen(pane) ?? true,
    );
    if (!shown) this.parts.lapses.unanswered(askedAt);
    this.unanswered = shown ? 0 : this.unanswered + 1;
    if (this.unanswered === SURVEYS_BEFORE_TELLING) this.onProblem(TMUX_IS_SILENT);
    if (!shown) throw new Error(TMUX_IS_SILENT);
    this.mayHavePanes = shown.length > 0;

    const byTask = new Map<string, Shown[]>();
    for (const one of shown) byTask.set(taskIdOf(one.pane), [...(byTask.get(taskIdOf(one.pane)) ?? []), one]);
    for (const task of idle) {
      const own = byTask.get(task.id) ?? [];
      if (own.length > 0 || this.reconcilerOf(task.id).hasWork(task))
        this.startTask(task.id, (reconciler) => reconciler.step(own));
    }
  }

  private reconcilerOf(taskId: string): Reconciler {
    const alarms = { wake: this.wake, stir: () => this.stir(taskId) };
    const reconciler = this.reconcilers.get(taskId) ?? new Reconciler(this.parts, taskId, alarms);
    this.reconcilers.set(taskId, reconciler);
    return reconciler;
  }

  private stir(taskId: string): void {
    if (this.busy.has(`task ${taskId}`)) this.stirred.add(taskId);
    else this.startTask(taskId, (reconciler) => reconciler.hurry());
  }

  private startTask(taskId: string, work: (reconciler: Reconciler) => Promise<void>): void {
    const afterwards = (): void => {
      if (this.stirred.delete(taskId)) this.stir(taskId);
    };
    this.start(`task ${taskId}`, () => work(this.reconcilerOf(taskId)), afterwards);
  }

  private start(job: string, work: () => Promise<unknown>, afterwards?: () => void): void {
    if (this.stopped || this.busy.has(job)) return;
    const step = this.attempt(job, work).finally(() => {
      this.busy.delete(job);
      afterwards?.();
    });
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
