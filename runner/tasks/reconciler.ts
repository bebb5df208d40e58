/** Brings the host in line with one task. Each step reads the task again and does the next thing that it lacks. */

import { setTimeout as sleep } from 'node:timers/promises';
import {
  afterRound,
  afterStop,
  type Candidate,
  changeTask,
  type Instant,
  lastRound,
  liveRound,
  minutes,
  openPause,
  type Round,
  seconds,
  type Task,
} from '@steward/core';
import type { Pane } from '../host/pane.ts';
import type { Parts } from '../parts.ts';
import { countSession } from '../proving/use.ts';
import { Warden } from '../proving/warden.ts';
import { publish } from '../publish/publish.ts';
import { Session, tagOf } from '../rounds/session.ts';
import { startSession } from '../rounds/start.ts';
import { removeWorktree } from '../rounds/worktree.ts';
import { aboutRound } from '../watch/incidents.ts';
import type { Shown } from '../watch/screens.ts';
import { Watcher } from '../watch/watcher.ts';
import { keepTranscript } from './transcript.ts';

/** After `finish` the agent may end its turn, so that the conversation is whole when feedback resumes it. */
const LAST_WORDS_MS = seconds(15);
const WATCH_WHILE_VERIFYING_MS = seconds(2);
const RETRY_REMOVAL_MS = minutes(10);

type Alarms = {
  /** Asks for another step soon. */
  wake: () => void;
  /** Asks for `hurry` as soon as no step is running. */
  stir: () => void;
};

export class Reconciler {
  private watcher: Watcher | null = null;
  private running: { round: Round | undefined; abort: AbortController } | null = null;
  private removalTriedAt: Instant = 0;
  private readonly warden: Warden;

  constructor(
    private readonly parts: Parts,
    private readonly taskId: string,
    private readonly alarms: Alarms,
  ) {
    this.warden = new Warden(parts);
  }

  /** Whether a step would have anything to do, even with no pane to close. A live adopted round is stepped by its slot. */
  hasWork(task: Task): boolean {
    const live = liveRound(task);
    if (live?.slotId) return this.parts.slots.fateOf(live.slotId) !== 'alive';
    return (
      Boolean(live || this.watcher || this.parts.incidents.live(task.id) || afterStop(task)) || this.owesRemoval(task)
    );
  }

  /** Cuts short a set-up or a wait whose round has ended, and gates whose candidate a newer one has replaced. */
  taskChanged(task: Task): void {
    const [before, live] = [this.running?.round, liveRound(task)];
    const isReplaced = before?.candidate && live?.candidate && before.candidate.at !== live.candidate.at;
    if (before?.number !== live?.number || isReplaced) this.running?.abort.abort();
  }

  stop(): void {
    this.running?.abort.abort();
    this.watcher?.session.observer.close();
  }

  /** `panes` are this task's in Steward's own server, surveyed since the last step ended. */
  async step(panes: Shown[]): Promise<void> {
    const task = this.parts.tasks.get(this.taskId);
    if (!task) return;
    const live = liveRound(task);
    const abort = new AbortController();
    this.running = { round: live, abort };
    try {
      this.settleIncident(task);
      const own = panes.find(({ pane }) => live && pane.tag === tagOf(task.id, live.number)) ?? null;
      if (
        !(await this.closeEndedSessions(
          task,
          panes.filter((other) => other !== own),
        ))
      )
        return;
      if (live) await this.advance(task, live, own, abort.signal);
      else if (this.owesRemoval(task)) await this.tidy(task);
    } catch (error) {
      if (!abort.signal.aborted) throw error;
    } finally {
      this.running = null;
    }
  }

  needsScreen(pane: Pane): boolean {
    return this.watcher?.session.observer.needsScreen(pane) ?? true;
  }

  async stepAdopted(shown: Shown): Promise<void> {
    const task = this.parts.tasks.get(this.taskId);
    const round = task && liveRound(task);
    if (task && round?.slotId && this.parts.slots.handOver(round)) await this.watcherOf(task, round).step(shown);
  }

  async hurry(): Promise<void> {
    if (this.watcher?.session.isLive) await this.watcher.hurry();
  }

  private async advance(task: Task, round: Round, shown: Shown | null, signal: AbortSignal): Promise<void> {
    if (round.phase === 'starting') return startSession(this.parts, task, round, shown?.pane ?? null, signal);
    if (round.slotId) {
      const fate = this.parts.slots.fateOf(round.slotId);
      return fate === 'alive' ? undefined : this.watcherOf(task, round).mourn(null, fate === 'exited');
    }
    const watcher = this.watcherOf(task, round);
    const { candidate } = round;
    if (round.phase !== 'verifying' || !candidate) return this.watch(watcher, shown);
    // A session that ends now takes nothing with it. It is mourned if the work comes back.
    const alive = shown && !shown.pane.dead ? shown : null;
    if (!openPause(task)) return this.publishWatching(watcher, alive?.pane ?? null, task, round, candidate, signal);
    if (alive) await this.watch(watcher, alive);
  }

  private async watch(watcher: Watcher, shown: Shown | null): Promise<void> {
    const task = this.parts.tasks.get(this.taskId);
    const round = task && liveRound(task);
    await watcher.step(shown);
    if (task && round) await this.warden.check(task, round, watcher.session.observer);
  }

  /** Gates can take an hour, in which the agent may go on spending, or get stuck. */
  private async publishWatching(
    watcher: Watcher,
    pane: Pane | null,
    task: Task,
    round: Round,
    candidate: Candidate,
    signal: AbortSignal,
  ): Promise<void> {
    await countSession(this.parts, task.id);
    const over = new AbortController();
    const keepWatching = async (): Promise<void> => {
      while (pane && (await sleep(WATCH_WHILE_VERIFYING_MS, true, { signal: over.signal }).catch(() => false))) {
        const look = await watcher.session.look(pane);
        if (look?.pane && !look.pane.dead) await this.watch(watcher, { pane: look.pane, screen: look.capture.screen });
      }
    };
    const publishing = publish(this.parts, task, round, candidate, signal).finally(() => over.abort());
    for (const job of await Promise.allSettled([publishing, keepWatching()])) {
      if (job.status === 'rejected') throw job.reason;
    }
  }

  private watcherOf(task: Task, round: Round): Watcher {
    if (!this.watcher) {
      this.watcher = new Watcher(new Session(this.parts, task, round, this.parts.slots.handOver(round)));
      this.watcher.session.observer.onStir = this.alarms.stir;
    }
    return this.watcher;
  }

  private settleIncident(task: Task): void {
    const { incidents, settings } = this.parts;
    const [incident, round] = [incidents.live(task.id), lastRound(task)];
    if (!round) return;
    const [about, stop] = [aboutRound(task, round), afterStop(task)];
    const isThatStop = incident?.round === round.number && incident.kind === round.ending?.failure?.cause;
    if (incident && !(stop && isThatStop))
      incidents.record(about, afterRound(incident, task, settings.of(task.projectId)));
    if (stop) incidents.record(about, stop);
  }

  /**
   * An ending is recorded first, and the session is closed here, after. An adopted one is only let go of, since its pane
   * is not in Steward's server. Returns whether none is left.
   */
  private async closeEndedSessions(task: Task, leftovers: Shown[]): Promise<boolean> {
    const [first] = leftovers;
    const round = task.rounds.find(
      ({ number }) => number === this.watcher?.session.round || tagOf(task.id, number) === first?.pane.tag,
    );
    if (round?.ending) {
      const { session } = this.watcherOf(task, round);
      const mayLinger =
        round.ending.outcome === 'finished' && Date.now() < round.ending.at + LAST_WORDS_MS && !task.closed;
      const look = mayLinger && first ? await session.look(first.pane) : null;
      if (look?.reading.state === 'working') return false;
      await session.observer.count();
      await keepTranscript(this.parts, task, round);
      session.observer.close();
      this.watcher = null;
    }
    for (const { pane } of leftovers) await this.parts.tmux.close(pane);
    if (first) this.alarms.wake();
    return !first;
  }

  private owesRemoval({ closed, worktree: { state } }: Task): boolean {
    const isStewards = state !== 'removed' && state !== 'adopted';
    return closed !== null && isStewards && Date.now() - this.removalTriedAt >= RETRY_REMOVAL_MS;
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
