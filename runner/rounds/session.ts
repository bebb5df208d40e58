/** A round's agent session: its pane and its files. Only a round has one, and keys go to nothing else. */
import { AGENTS, type Agent, type Follower } from '@steward/agents';
import {
  type AgentName,
  type Capture,
  liveRound,
  type Progress,
  type Reading,
  type Round,
  type Task,
} from '@steward/core';
import type { Pane } from '../host/tmux.ts';
import type { Parts } from '../parts.ts';

const TIME_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

export type Look = { pane: Pane | null; capture: Capture; reading: Reading; progress: Progress };

export const tagOf = (taskId: string, round: number): string => `${taskId}-round-${round}`;

export const panesOf = (taskId: string, panes: Pane[]): Pane[] =>
  panes.filter(({ tag }) => tag.replace(/-round-\d+$/, '') === taskId);

export class Session {
  readonly agent: Agent;
  readonly follower: Follower;
  readonly tag: string;
  readonly taskId: string;
  readonly round: number;
  private readonly agentName: AgentName;
  private last: { screen: string; pid: number; second: number } | null = null;

  constructor(
    readonly parts: Parts,
    task: Task,
    round: Round & { sessionId: string },
  ) {
    this.taskId = task.id;
    this.round = round.number;
    this.tag = tagOf(task.id, round.number);
    this.agentName = round.agent;
    this.agent = AGENTS[round.agent];
    const folder = parts.home.round(task.id, round.number);
    this.follower = this.agent.follow({ folder, sessionId: round.sessionId, env: parts.env });
  }

  /** False from the moment that the round's ending is recorded. */
  get isLive(): boolean {
    const task = this.parts.tasks.get(this.taskId);
    return task !== undefined && liveRound(task)?.number === this.round;
  }

  /** Captures the pane only if it has had output since the last look. Null when tmux gave no answer. */
  async glance(pane: Pane): Promise<Look | null> {
    const { last } = this;
    // tmux counts output in whole seconds, so output in the second of the last capture may have come after it.
    const unchanged = last?.pid === pane.pid && pane.outputSecond < last.second && !pane.dead;
    return unchanged ? this.read(pane, last.screen) : this.look(pane);
  }

  async look(pane: Pane): Promise<Look | null> {
    const second = Math.floor(Date.now() / 1000);
    const shown = pane.tag === this.tag ? await this.parts.tmux.capture(pane) : null;
    if (!shown) return null;
    this.last = { screen: shown.screen, pid: pane.pid, second };
    return this.read(shown.pane, shown.screen);
  }

  /** What the files say of a session whose pane is gone. */
  remains(): Promise<Look> {
    return this.read(null, '');
  }

  private async read(pane: Pane | null, screen: string): Promise<Look> {
    const evidence = await this.follower.evidence(pane && !pane.dead ? pane.pid : null);
    const capture: Capture = {
      agent: this.agentName,
      now: new Date().toISOString(),
      timeZone: TIME_ZONE,
      screen,
      ...(pane ? { pane } : {}),
      ...evidence,
    };
    return { pane, capture, reading: this.agent.read(capture), progress: this.agent.progress(capture) };
  }
}
