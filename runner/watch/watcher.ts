/** Watches one round's session: capture → read → decide → record → act → confirm. */
import { type FSWatcher, watch } from 'node:fs';
import {
  decide,
  excerpt,
  type Instant,
  LIMITS,
  liveRound,
  type Pulse,
  type Round,
  seconds,
  type Task,
  takePulse,
} from '@steward/core';
import type { Pane } from '../host/tmux.ts';
import type { Parts } from '../parts.ts';
import { noticeRewrite } from '../publish/hold.ts';
import { noticeTerminal, payWhatIsOwed } from '../rounds/conversation.ts';
import type { Look, Session } from '../rounds/session.ts';
import { reportUsage } from '../rounds/usage.ts';
import { dismiss, nudge } from './act.ts';
import { afterSessionEnded } from './death.ts';

/** A pane is gone when it is missed twice, this far apart. */
const SECOND_MISS_MS = 800;
const COUNT_USAGE_EVERY_MS = seconds(10);

export class Watcher {
  private pulse: Pulse | null = null;
  private missedAt: Instant | null = null;
  private counted = { at: 0, mark: '' };
  private files: FSWatcher | null = null;
  private readonly parts: Parts;

  constructor(
    readonly session: Session,
    private readonly wake: () => void,
  ) {
    this.parts = session.parts;
  }

  close(): void {
    this.files?.close();
  }

  async step(pane: Pane | null): Promise<void> {
    this.wakeOnFiles();
    if (!pane || pane.dead) return this.stepWithoutAgent(pane);
    this.missedAt = null;

    const look = await this.session.glance(pane);
    if (!look || look.pane?.dead) return;
    await this.withRound((task, round) => this.catchUp(task, round, look));
    await this.withRound(async (task, round) => {
      if (!(await payWhatIsOwed(this.session, pane, task, round, look))) await this.judge(pane, look);
    });
  }

  /** A person may end the round during any wait, so each stage starts from the task as it is now. */
  private async withRound(stage: (task: Task, round: Round) => Promise<void>): Promise<void> {
    const task = this.parts.tasks.get(this.session.taskId);
    const round = task && liveRound(task);
    if (task && round?.number === this.session.round) await stage(task, round);
  }

  private async catchUp(task: Task, round: Round, look: Look): Promise<void> {
    const now = Date.now();
    const before = this.pulse;
    const pulse = takePulse(before, { ...look, working: round.phase === 'working' }, now);
    this.pulse = pulse;

    await noticeTerminal(this.session, task, round, look);
    const changed = pulse.mark !== before?.mark || pulse.meaning !== before.meaning;
    if (round.attribution && changed) await noticeRewrite(this.parts, task, round);
    if (pulse.mark !== this.counted.mark && now - this.counted.at >= COUNT_USAGE_EVERY_MS) {
      this.counted = { at: now, mark: pulse.mark };
      await reportUsage(this.session, task, round);
    }
  }

  private judge(pane: Pane, look: Look): Promise<void> {
    return this.withRound(async (task, round) => {
      const { incidents, settings } = this.parts;
      if (!this.pulse) return;
      const sight = { ...look, pulse: this.pulse, attached: pane.attached };
      const decision = decide(incidents.subject(task, round), sight, settings.of(task.projectId), Date.now());
      if (decision.verdict === 'carry_on') return;
      incidents.record(task, round, decision, this.excerptOf(task, look));
      if (decision.verdict !== 'act') return;
      const took = await (decision.action === 'nudge' ? nudge : dismiss)(this.session, pane, look);
      incidents.confirm(task.id, took ? 'succeeded' : 'failed');
    });
  }

  /** A dead pane whose status tmux has yet to collect gets the same second look as a missing one. */
  private async stepWithoutAgent(pane: Pane | null): Promise<void> {
    const isCertain = pane !== null && (pane.exitCode !== null || pane.signal !== null);
    this.missedAt ??= Date.now();
    if (!isCertain && Date.now() - this.missedAt < SECOND_MISS_MS) {
      if (pane) await this.parts.tmux.collectStatuses();
      return;
    }
    const look = pane ? await this.session.look(pane) : await this.session.remains();
    if (!look) return;
    this.missedAt = null;
    this.pulse = null;
    await this.withRound((task, round) => noticeTerminal(this.session, task, round, look));
    await this.withRound((task, round) => afterSessionEnded(this.parts, task, round, look, this.excerptOf(task, look)));
  }

  private excerptOf(task: Task, { capture }: Look): string | null {
    const ships = this.parts.settings.of(task.projectId).shipContent;
    return (ships && excerpt(capture.screen, LIMITS.excerptChars)) || null;
  }

  /** Only for speed: without it, the next tick sees the same. */
  private wakeOnFiles(): void {
    try {
      this.files ??= watch(this.session.follower.wakeFolder, { persistent: false }, this.wake).on('error', () => {});
    } catch {
      // The folder is not there yet, or the system has no watches left.
    }
  }
}
