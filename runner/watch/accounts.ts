/** Each agent's account on this host, as its sessions show it. */
import {
  type Account,
  AGENT_NAMES,
  type AgentName,
  type Allowance,
  holdFrom,
  holdOn,
  type Instant,
  type Settings,
  type Task,
} from '@steward/core';
import type { Journal } from '../journal/journal.ts';

/** A figure is worth reporting again when it would read differently. */
const gistOf = ({ hold, allowance }: Account): string =>
  JSON.stringify([
    hold?.kind,
    hold?.until,
    ...[allowance?.fiveHour, allowance?.weekly].map(
      (window) => window && [Math.floor(window.usedPercent), window.resetsAt],
    ),
  ]);

export class Accounts {
  private readonly movedAt = new Map<AgentName, Instant>();
  private readonly allowances = new Map<AgentName, Allowance>();

  constructor(private readonly journal: Journal) {}

  noticeMovement(agent: AgentName, at: Instant | null): void {
    if (at !== null && at > (this.movedAt.get(agent) ?? 0)) this.movedAt.set(agent, at);
  }

  /** A refusal names only the window that ran out, and the other still stands. */
  noticeAllowance(agent: AgentName, allowance: Allowance | null): void {
    const known = this.allowanceOf(agent);
    if (!allowance || allowance.reportedAt < (known?.reportedAt ?? 0)) return;
    const fiveHour = allowance.fiveHour ?? known?.fiveHour ?? null;
    this.allowances.set(agent, { ...allowance, fiveHour, weekly: allowance.weekly ?? known?.weekly ?? null });
  }

  refresh(): void {
    const incidents = [...this.journal.state.incidents.values()];
    for (const agent of AGENT_NAMES) {
      const known = this.journal.state.accounts.get(agent) ?? { agent, allowance: null, hold: null };
      const own = incidents.filter((incident) => incident.agent === agent);
      const hold = holdFrom(own, known.hold, this.movedAt.get(agent) ?? 0, Date.now());
      const account = { agent, allowance: this.allowanceOf(agent), hold };
      if (gistOf(account) !== gistOf(known)) this.journal.append({ type: 'account', account });
    }
  }

  isHeld(task: Task, agent: AgentName, settings: Settings): boolean {
    return holdOn(task, this.journal.state.accounts.get(agent), settings, Date.now()) !== null;
  }

  private allowanceOf(agent: AgentName): Allowance | null {
    return this.allowances.get(agent) ?? this.journal.state.accounts.get(agent)?.allowance ?? null;
  }
}
