/** What the journal's entries add up to. It keeps only what a later decision or a snapshot needs. */
import {
  type Account,
  type Duty,
  hours,
  type Incident,
  type Instant,
  type Lapse,
  type Run,
  type Slot,
  type Task,
  type Usage,
} from '@steward/core';
import {
  accountRecord,
  type CheckoutRecord,
  checkoutRecord,
  dutyRecord,
  incidentRecord,
  lapseRecord,
  type RunnerEvent,
  runRecord,
  slotRecord,
  usageRecord,
} from '@steward/protocol';
import { z } from 'zod';
import { RecentUsage } from '../spend/recent-usage.ts';

/** A command is sent again only until its answer is acknowledged, so the recent ones are enough. */
const REMEMBERED_COMMANDS = 1000;
/** Of a slot's or a run's usage, a snapshot can restore this much. A task's is kept whole, for its run budget. */
const REMEMBERED_USAGE_MS = hours(24);
const REMEMBERED_LAPSES = 200;

export const storedState = z.object({
  incidents: z.array(incidentRecord),
  usage: z.array(usageRecord),
  recent: z.array(usageRecord),
  checkouts: z.array(checkoutRecord),
  slots: z.array(slotRecord),
  runs: z.array(runRecord),
  accounts: z.array(accountRecord),
  lapses: z.array(lapseRecord),
  duties: z.array(dutyRecord).default([]),
  revisions: z.array(z.tuple([z.string(), z.number()])),
  commands: z.array(z.tuple([z.string(), z.string().nullable()])),
});
export type StoredState = z.output<typeof storedState>;

export const usageKey = ({ round, model, minute }: Usage): string => `${round} ${minute} ${model}`;

export class JournalState {
  /** Live incidents, and the resolved ones whose actions a limit may still count. */
  readonly incidents = new Map<string, Incident>();
  readonly checkouts = new Map<string, CheckoutRecord>();
  /** Those that are live, or have a live incident. */
  readonly slots = new Map<string, Slot>();
  readonly runs = new Map<string, Run>();
  readonly accounts = new Map<string, Account>();
  readonly duties = new Map<string, Duty>();
  /** The last reported revision of each task. */
  readonly revisions: Map<string, number>;
  /** Each handled command, with its refusal if it had one. */
  readonly commands: Map<string, string | null>;
  private lapses: Lapse[];
  /** What budgets are counted from. */
  readonly recent: RecentUsage;
  private readonly usage = new Map<string, Map<string, Usage>>();
  private readonly incidentIds = new Map<string, Set<string>>();

  constructor(stored?: StoredState) {
    this.recent = new RecentUsage(stored?.recent);
    this.revisions = new Map(stored?.revisions);
    this.commands = new Map(stored?.commands);
    this.lapses = stored?.lapses ?? [];
    for (const slot of stored?.slots ?? []) this.slots.set(slot.id, slot);
    for (const duty of stored?.duties ?? []) this.duties.set(duty.id, duty);
    for (const run of stored?.runs ?? []) this.runs.set(run.id, run);
    for (const account of stored?.accounts ?? []) this.accounts.set(account.agent, account);
    for (const checkout of stored?.checkouts ?? []) this.checkouts.set(checkout.projectId, checkout);
    for (const incident of stored?.incidents ?? []) this.putIncident(incident);
    for (const usage of stored?.usage ?? []) this.putUsage(usage);
  }

  /** The incidents that name this task, slot, run or duty. */
  incidentsOf(id: string): Incident[] {
    return [...(this.incidentIds.get(id) ?? [])].flatMap((incidentId) => this.incidents.get(incidentId) ?? []);
  }

  /** By `usageKey`. */
  usageOf(subjectId: string): ReadonlyMap<string, Usage> {
    return this.usage.get(subjectId) ?? new Map();
  }

  apply(event: RunnerEvent): void {
    switch (event.type) {
      case 'task':
        this.revisions.set(event.task.id, event.task.revision);
        this.forgetPastRounds(event.task);
        break;
      case 'incident':
        this.putIncident(event.incident);
        this.forgetIfOver(event.incident.slotId ?? event.incident.runId);
        break;
      case 'slot':
        this.slots.set(event.slot.id, event.slot);
        this.forgetIfOver(event.slot.id);
        break;
      case 'run':
        this.runs.set(event.run.id, event.run);
        this.forgetIfOver(event.run.id);
        break;
      case 'duty':
        this.duties.set(event.duty.id, event.duty);
        break;
      case 'duty_removed':
        this.duties.delete(event.dutyId);
        break;
      case 'account':
        this.accounts.set(event.account.agent, event.account);
        break;
      case 'usage':
        this.recent.add(event.usage);
        for (const usage of event.usage) this.putUsage(usage);
        break;
      case 'checkout':
        this.checkouts.set(event.checkout.projectId, event.checkout);
        break;
      case 'lapse': {
        const { lapse } = event;
        const others = this.lapses.filter(({ cause, from }) => cause !== lapse.cause || from !== lapse.from);
        this.lapses = [...others, lapse].slice(-REMEMBERED_LAPSES);
        break;
      }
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
      usage: [...this.usage.values()].flatMap((minutes) => [...minutes.values()]),
      recent: this.recent.all(),
      checkouts: [...this.checkouts.values()],
      slots: [...this.slots.values()],
      runs: [...this.runs.values()],
      accounts: [...this.accounts.values()],
      lapses: this.lapses,
      duties: [...this.duties.values()],
      revisions: [...this.revisions],
      commands: [...this.commands],
    };
  }

  private putIncident(incident: Incident): void {
    if (incident.status === 'resolved' && incident.actions.length === 0) {
      this.dropIncident(incident);
      return;
    }
    this.incidents.set(incident.id, incident);
    for (const id of namedBy(incident))
      this.incidentIds.set(id, (this.incidentIds.get(id) ?? new Set()).add(incident.id));
  }

  private dropIncident(incident: Incident): void {
    this.incidents.delete(incident.id);
    for (const id of namedBy(incident)) {
      this.incidentIds.get(id)?.delete(incident.id);
      if (this.incidentIds.get(id)?.size === 0) this.incidentIds.delete(id);
    }
  }

  private putUsage(usage: Usage): void {
    const minutes = this.usage.get(usage.subjectId) ?? new Map<string, Usage>();
    this.usage.set(usage.subjectId, minutes.set(usageKey(usage), usage));
    if (this.revisions.has(usage.subjectId)) return;
    const oldest: Instant = usage.minute - REMEMBERED_USAGE_MS;
    for (const [key, { minute }] of minutes) {
      if (minute >= oldest) break;
      minutes.delete(key);
    }
  }

  /** An adopted round's attempts are kept as long as its slot, so that adopting it again refills nothing. */
  private forgetPastRounds(task: Task): void {
    for (const incident of this.incidentsOf(task.id)) {
      const isPast = task.closed !== null || (incident.round ?? 0) < task.rounds.length;
      if (isPast && incident.status === 'resolved' && !this.slots.has(incident.slotId ?? ''))
        this.dropIncident(incident);
    }
    if (task.closed && task.worktree.state !== 'ready') this.usage.delete(task.id);
  }

  private forgetIfOver(id: string | null): void {
    if (!id || !(this.slots.get(id) ?? this.runs.get(id))?.endedAt) return;
    const incidents = this.incidentsOf(id);
    if (incidents.some(({ status }) => status !== 'resolved')) return;
    for (const incident of incidents) this.dropIncident(incident);
    for (const known of [this.slots, this.runs, this.usage]) known.delete(id);
  }
}

const namedBy = ({ taskId, slotId, runId, dutyId }: Incident): string[] =>
  [taskId, slotId, runId, dutyId].flatMap((id) => id ?? []);
