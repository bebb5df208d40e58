/** A round's agent session: its pane and its files. Only a round has one, and keys go to nothing else. */
import type { Environment } from '@steward/agents';
import { isAfter, liveRound, type Round, type Task } from '@steward/core';
import type { Pane } from '../host/pane.ts';
import { lookAgain, type Process } from '../host/processes.ts';
import type { Tmux } from '../host/tmux.ts';
import type { Parts } from '../parts.ts';
import { type Look, Observer, TYPING_MS } from '../watch/observer.ts';
import type { PersonsHand } from './hands.ts';

export const tagOf = (taskId: string, round: number): string => `${taskId}-round-${round}`;
export const taskIdOf = ({ tag }: Pane): string => tag.replace(/-round-\d+$/, '');

/** Where an adopted round's session is. */
export type Adopted = { tmux: Tmux; paneId: string; process: Process; env: Environment };

export class Session {
  readonly observer: Observer;
  readonly tmux: Tmux;
  readonly tag: string;
  readonly taskId: string;
  readonly round: number;
  /** The person who has taken control of its terminal. Automatic actions wait for them. */
  holder: Pick<PersonsHand, 'by' | 'lastKeyAt'> | null = null;

  constructor(
    readonly parts: Parts,
    task: Task,
    round: Round,
    private readonly adopted: Adopted | null,
  ) {
    this.taskId = task.id;
    this.round = round.number;
    this.tag = tagOf(task.id, round.number);
    this.tmux = adopted?.tmux ?? parts.tmux;
    this.observer = new Observer(parts, {
      agent: round.agent,
      sessionId: round.sessionId,
      folder: round.slotId ? null : parts.home.round(task.id, round.number),
      env: adopted?.env ?? parts.checkouts.environmentOf(round.agent),
      pid: adopted?.process.pid ?? null,
      since: round.startedAt,
      spender: { projectId: task.projectId, subjectId: task.id, round: round.number },
    });
    for (const [taskId, other] of parts.sessions) if (!other.isLive) parts.sessions.delete(taskId);
    parts.sessions.set(task.id, this);
  }

  /** False from the moment that the round's ending is recorded. */
  get isLive(): boolean {
    const task = this.parts.tasks.get(this.taskId);
    return task !== undefined && liveRound(task)?.number === this.round;
  }

  get holderIsTyping(): boolean {
    return isAfter(this.holder?.lastKeyAt ?? null, Date.now() - TYPING_MS);
  }

  /** An adopted round is bound to its process: once that ends or is suspended, the pane belongs to a person's shell. */
  async takesKeys(): Promise<boolean> {
    const inForeground = !this.adopted || (await lookAgain(this.adopted.process, this.parts.env))?.inForeground;
    return inForeground === true && this.isLive;
  }

  /** A fresh capture and reading. Null when tmux gave no answer, or the pane is not this session's. */
  async look(pane: Pane): Promise<Look | null> {
    const shown = this.owns(pane) ? await this.tmux.capture(pane) : null;
    return shown && this.observer.read(shown.pane, shown.screen);
  }

  /** Its pane as last seen, or else as tmux lists it now. Whatever uses it checks that it is still the same process. */
  async findPane(): Promise<Pane | null> {
    return this.observer.last?.pane ?? (await this.tmux.survey())?.find((pane) => this.owns(pane)) ?? null;
  }

  private owns(pane: Pane): boolean {
    return this.adopted ? pane.id === this.adopted.paneId : pane.tag === this.tag;
  }
}
