/** Watches one round's session: capture → read → decide → record → act → confirm. */
import { setTimeout as sleep } from 'node:timers/promises';
import { type Decision, decide, type Instant, liveRound, type Round, type Sight, type Task } from '@steward/core';
import type { Pane } from '../host/pane.ts';
import type { Parts } from '../parts.ts';
import { fallBackIfUnavailable } from '../providers/choosing.ts';
import { noticeRewrite } from '../publish/hold.ts';
import {
  dropStaleContinue,
  noticeProseQuestion,
  noticeTerminal,
  passOnNotes,
  payWhatIsOwed,
} from '../rounds/conversation.ts';
import type { Session } from '../rounds/session.ts';
import { dismiss, nudge } from './act.ts';
import { afterSessionEnded } from './death.ts';
import { aboutRound, type Details } from './incidents.ts';
import type { Look } from './observer.ts';
import { Prompts } from './prompt.ts';
import type { Shown } from './screens.ts';
import { describeUnknown } from './unknown.ts';

/** A pane is gone when it is missed twice, this far apart. */
const SECOND_MISS_MS = 800;
/** How long, and how often, the screen is looked at once the files say that a turn has ended. */
const HURRY = { forMs: 800, everyMs: 10 };

export class Watcher {
  private missedAt: Instant | null = null;
  private judgedTurn: Instant | null = null;
  private readonly parts: Parts;
  private readonly prompts: Prompts;

  constructor(readonly session: Session) {
    this.parts = session.parts;
    this.prompts = new Prompts(session.parts);
  }

  async step(shown: Shown | null): Promise<void> {
    if (!shown || shown.pane.dead) return this.stepWithoutAgent(shown?.pane ?? null);
    this.missedAt = null;
    if (shown.screen !== null)
      await this.consider(shown.pane, await this.session.observer.glance(shown.pane, shown.screen));
  }

  /** A file has changed. If it ended a turn, that is judged as soon as the screen agrees, without waiting for the tick. */
  async hurry(): Promise<void> {
    const { observer } = this.session;
    const { pane, capture } = observer.last ?? {};
    if (!pane || pane.dead || !capture) return;
    const { turnEndedAt } = (await observer.read(pane, capture.screen)).progress;
    if (turnEndedAt === this.judgedTurn) return;
    this.judgedTurn = turnEndedAt;
    for (const deadline = Date.now() + HURRY.forMs; Date.now() < deadline; await sleep(HURRY.everyMs)) {
      const look = await this.session.look(pane);
      if (!look?.pane || look.pane.dead) return;
      if (look.reading.state !== 'working') return this.consider(look.pane, look);
    }
  }

  /** The agent's process is known to be gone. `pane` is its dead pane, if it left one. */
  async mourn(pane: Pane | null, exited = false): Promise<void> {
    const { observer } = this.session;
    const look = (pane && (await this.session.look(pane))) ?? (pane ? null : await observer.read(null, ''));
    if (!look) return;
    this.missedAt = null;
    observer.pulse = null;
    // The process said that it ended, and no rule about its screen did.
    const details = (): Details => ({ ...observer.detailsOf(look), evidence: null });
    const last = exited ? { ...look, progress: { ...look.progress, exited } } : look;
    await this.withRound((task, round) => noticeTerminal(this.session, task, round, look));
    await this.withRound(({ projectId }) => this.parts.budgets.catchUp(projectId));
    await this.withRound((task, round) => afterSessionEnded(this.parts, task, round, last, details));
  }

  /** A person may end the round during any wait, so each stage starts from the task as it is now. */
  private async withRound<T>(stage: (task: Task, round: Round) => Promise<T>): Promise<T | null> {
    const task = this.parts.tasks.get(this.session.taskId);
    const round = task && liveRound(task);
    return task && round?.number === this.session.round ? stage(task, round) : null;
  }

  private async consider(pane: Pane, look: Look): Promise<void> {
    const sight = await this.withRound((task, round) => this.catchUp(task, round, look));
    if (!sight || (await this.withRound((task, round) => fallBackIfUnavailable(this.parts, task, round, sight))))
      return;
    const typed =
      !sight.held &&
      ((await this.withRound((task, round) => payWhatIsOwed(this.session, pane, task, round, look))) ||
        (!sight.typing && (await this.withRound((task, round) => passOnNotes(this.session, pane, task, round, look)))));
    if (!typed) await this.withRound((task, round) => this.judge(task, round, pane, look, sight));
  }

  private async catchUp(task: Task, round: Round, look: Look): Promise<Sight> {
    const { observer } = this.session;
    const before = observer.pulse;
    const sight = this.withHolder(await observer.sightOf(look, round.phase === 'working'));
    await noticeTerminal(this.session, task, round, look);
    if (round.slotId) this.parts.slots.find(round.slotId)?.noticeState(look.reading.state);
    await dropStaleContinue(this.session, task, round, sight);
    await noticeProseQuestion(this.session, task, round, look, sight);
    const changed = sight.pulse.mark !== before?.mark || sight.pulse.meaning !== before.meaning;
    if (round.attribution && changed) await noticeRewrite(this.parts, task, round);
    return sight;
  }

  /** A person with control in a browser counts as one who is attached. One who only watches there counts for nothing. */
  private withHolder(sight: Sight): Sight {
    const { holder, holderIsTyping } = this.session;
    return holder ? { ...sight, held: true, attached: true, typing: sight.typing || holderIsTyping } : sight;
  }

  private async judge(task: Task, round: Round, pane: Pane, look: Look, sight: Sight): Promise<void> {
    const { incidents, settings, budgets } = this.parts;
    const { projectId } = task;
    const decideNow = (): Decision => {
      const subject = incidents.subject(task, round, budgets.spentIn(projectId));
      // Control may have been taken since the look.
      return decide(subject, this.withHolder(sight), settings.of(projectId), Date.now());
    };
    let decision = decideNow();
    if (decision.verdict === 'act' && budgets.limits(projectId)) {
      await budgets.catchUp(projectId);
      if (!this.session.isLive) return;
      decision = decideNow();
    }
    decision = this.prompts.attach(task, decision, look, sight);
    if (decision.verdict === 'carry_on') return;
    incidents.record(aboutRound(task, round), decision, () => this.session.observer.detailsOf(look));
    describeUnknown(this.parts, task.id, look.capture);
    if (decision.verdict !== 'act') return;
    const { action, occasion } = decision.deed;
    const took = await (action === 'nudge'
      ? nudge(this.session, pane, look, occasion)
      : dismiss(this.session, pane, look));
    incidents.confirm(task.id, took ? 'succeeded' : 'failed');
  }

  /** A dead pane whose status tmux has yet to collect gets the same second look as a missing one. */
  private async stepWithoutAgent(pane: Pane | null): Promise<void> {
    const isCertain = pane !== null && (pane.exitCode !== null || pane.signal !== null);
    this.missedAt ??= Date.now();
    if (isCertain || Date.now() - this.missedAt >= SECOND_MISS_MS) return this.mourn(pane);
    if (pane) await this.parts.tmux.collectStatuses();
  }
}
