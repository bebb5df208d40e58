/** Observes one slot. It is handed screens and has no way to the pane, so nothing here can send a key or a signal. */
import type { Environment } from '@steward/agents';
import {
  type About,
  afterSlotEnded,
  excerpt,
  type Instant,
  isAfter,
  LIMITS,
  observeSlot,
  resolve,
  type Slot,
  seconds,
} from '@steward/core';
import type { Pane } from '../host/pane.ts';
import type { Process } from '../host/processes.ts';
import type { Parts } from '../parts.ts';
import { isTyping, Observer } from '../watch/observer.ts';
import { describeUnknown } from '../watch/unknown.ts';

/** Trouble that has stood since the first look is old trouble, however long it took to be sure of it. */
const FIRST_LOOK_MS = seconds(3);

export const aboutSlot = ({ id, projectId, agent }: Slot): About => ({
  projectId,
  agent,
  slotId: id,
  taskId: null,
  round: null,
  runId: null,
});

export const namesOf = (pane: Pane): Pick<Slot, 'session' | 'target'> => ({
  session: excerpt(pane.sessionName, LIMITS.titleChars),
  target: excerpt(pane.target, LIMITS.pathChars),
});

export class WatchedSlot {
  /** The pane as it was last seen with the agent in it. */
  pane: Pane | null = null;
  private observer: Observer | null = null;
  private firstMeaning: string | null = null;

  /** `wasRunning` is true for a session that was there before Steward first looked. */
  constructor(
    private readonly parts: Parts,
    public slot: Slot,
    readonly process: Process,
    readonly env: Environment,
    private wasRunning: boolean,
  ) {}

  get sessionId(): string | null {
    return this.observer?.last?.progress.sessionId ?? null;
  }

  needsScreen(pane: Pane): boolean {
    return this.observer?.needsScreen(pane) ?? true;
  }

  async step(pane: Pane, screen: string): Promise<void> {
    const { incidents, settings } = this.parts;
    const observer = this.observe();
    const look = await observer.glance(pane, screen);
    const sight = await observer.sightOf(look, true);
    if (this.slot.taskId) return;
    const now = Date.now();
    const { state } = look.reading;
    if (state !== this.slot.state || pane.target !== this.slot.target)
      this.update({ ...namesOf(pane), state, changedAt: now });

    this.firstMeaning ??= sight.pulse.meaning;
    const hasChanged = sight.pulse.meaning !== this.firstMeaning || sight.pulse.activeAt !== null;
    if (hasChanged && now > this.slot.foundAt + FIRST_LOOK_MS) this.wasRunning = false;

    const observation = observeSlot(incidents.live(this.slot.id), sight, settings.of(this.slot.projectId), now);
    if (observation.verdict === 'carry_on') return;
    const atDiscovery = this.wasRunning && !['working', 'background'].includes(state);
    incidents.record(aboutSlot(this.slot), observation, () => ({ ...observer.detailsOf(look), atDiscovery }));
    describeUnknown(this.parts, this.slot.id, look.capture);
  }

  /** The round that watches it says what it reads, for its card to show. */
  noticeState(state: Slot['state']): void {
    if (state !== this.slot.state) this.update({ state, changedAt: Date.now() });
  }

  /** While it is a card's round, that round watches it. */
  async belongTo(taskId: string | null): Promise<void> {
    if (taskId) this.parts.incidents.record(aboutSlot(this.slot), resolve('adopted'));
    if (taskId === this.slot.taskId) return;
    this.update({ taskId, changedAt: Date.now() });
    await this.stopObserving();
    this.wasRunning = false;
  }

  /** `pane` is what is left of its pane, if anything. */
  async end(pane: Pane | null): Promise<void> {
    const last = this.observer?.last;
    const typing = isTyping(pane ?? this.pane);
    // The last reading can be a few seconds old, so the files say whether the turn was over.
    const { turnEndedAt = null, promptedAt = null } = (await this.observer?.read(null, ''))?.progress ?? {};
    const exited = pane?.exitCode === 0 || isAfter(turnEndedAt, promptedAt ?? 0);
    const observation = afterSlotEnded(
      last ? { reading: last.reading, typing } : null,
      exited,
      this.parts.settings.of(this.slot.projectId),
    );
    await this.stopObserving();
    this.parts.incidents.record(aboutSlot(this.slot), observation);
    this.update({ state: 'session_ended', changedAt: Date.now(), endedAt: Date.now() });
  }

  close(): void {
    this.observer?.close();
  }

  private async stopObserving(): Promise<void> {
    const { observer } = this;
    this.observer = null;
    observer?.close();
    await observer?.count();
  }

  private observe(): Observer {
    const { id, projectId, agent, foundAt } = this.slot;
    if (this.observer) return this.observer;
    const rounds = this.parts.tasks.all().flatMap((task) => task.rounds);
    const releases: Instant[] = rounds.flatMap(({ slotId, ending }) => (slotId === id && ending ? [ending.at] : []));
    this.observer = new Observer(this.parts, {
      ...{ agent, env: this.env, pid: this.process.pid, folder: null, sessionId: null },
      since: Math.max(foundAt, ...releases),
      spender: { projectId, subjectId: id, round: 0 },
    });
    return this.observer;
  }

  private update(fields: Partial<Slot>): void {
    const slot = { ...this.slot, ...fields };
    this.parts.journal.append({ type: 'slot', slot });
    this.slot = slot;
  }
}
