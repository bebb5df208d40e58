/** What the journal's entries add up to. It keeps only what a later decision or a snapshot needs. */
import type { Incident, Task, Usage } from '@steward/core';
import { type CheckoutRecord, checkoutRecord, incidentRecord, type RunnerEvent, usageRecord } from '@steward/protocol';
import { z } from 'zod';

/** A command is sent again only until its answer is acknowledged, so the recent ones are enough. */
const REMEMBERED_COMMANDS = 1000;

export const storedState = z.object({
  incidents: z.array(incidentRecord),
  usage: z.array(usageRecord),
  checkouts: z.array(checkoutRecord),
  revisions: z.array(z.tuple([z.string(), z.number()])),
  commands: z.array(z.tuple([z.string(), z.string().nullable()])),
});
export type StoredState = z.output<typeof storedState>;

export const usageKey = ({ taskId, round, model, minute }: Usage): string => `${taskId} ${round} ${minute} ${model}`;

export class JournalState {
  /** Live incidents, and the resolved ones of each task's latest round: their actions are what limits count. */
  readonly incidents = new Map<string, Incident>();
  readonly usage = new Map<string, Usage>();
  readonly checkouts = new Map<string, CheckoutRecord>();
  /** The last reported revision of each task. */
  readonly revisions: Map<string, number>;
  /** Each handled command, with its refusal if it had one. */
  readonly commands: Map<string, string | null>;

  constructor(stored?: StoredState) {
    this.revisions = new Map(stored?.revisions);
    this.commands = new Map(stored?.commands);
    for (const incident of stored?.incidents ?? []) this.incidents.set(incident.id, incident);
    for (const checkout of stored?.checkouts ?? []) this.checkouts.set(checkout.projectId, checkout);
    this.apply({ type: 'usage', usage: stored?.usage ?? [] });
  }

  apply(event: RunnerEvent): void {
    switch (event.type) {
      case 'task':
        this.revisions.set(event.task.id, event.task.revision);
        this.forgetWhatIsOver(event.task);
        break;
      case 'incident':
        this.incidents.set(event.incident.id, event.incident);
        break;
      case 'usage':
        for (const usage of event.usage) this.usage.set(usageKey(usage), usage);
        break;
      case 'checkout':
        this.checkouts.set(event.checkout.projectId, event.checkout);
        break;
      case 'command_handled': {
        this.commands.set(event.commandId, event.refusal);
        const [oldest] = this.commands.keys();
        if (oldest && this.commands.size > REMEMBERED_COMMANDS) this.commands.delete(oldest);
        break;
      }
    }
  }

  toStored(): StoredState {
    return {
      incidents: [...this.incidents.values()],
      usage: [...this.usage.values()],
      checkouts: [...this.checkouts.values()],
      revisions: [...this.revisions],
      commands: [...this.commands],
    };
  }

  private forgetWhatIsOver(task: Task): void {
    for (const { id, taskId, round, status } of this.incidents.values()) {
      const roundIsPast = task.closed !== null || round < task.rounds.length;
      if (taskId === task.id && status === 'resolved' && roundIsPast) this.incidents.delete(id);
    }
    if (task.worktree.state !== 'removed' && task.worktree.state !== 'kept') return;
    for (const [key, { taskId }] of this.usage) if (taskId === task.id) this.usage.delete(key);
  }
}
