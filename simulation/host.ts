/** The runner: its real journal, task store, reconcilers, watchers, keys and link, started and killed at will. */
import {
  admit,
  DEFAULT_SETTINGS,
  type Incident,
  type IncidentKind,
  liveRound,
  seconds,
  startRound,
  type Task,
} from '@steward/core';
import { Journal } from '../runner/journal/journal.ts';
import { Link } from '../runner/link/link.ts';
import { SettingsCache } from '../runner/link/settings.ts';
import type { Parts } from '../runner/parts.ts';
import { Reconciler } from '../runner/tasks/reconciler.ts';
import { TaskStore } from '../runner/tasks/store.ts';
import { Accounts } from '../runner/watch/accounts.ts';
import { Incidents } from '../runner/watch/incidents.ts';
import { HOME, stopped } from './promises.ts';
import { abandonTimers, clock, now, settle } from './world/clock.ts';
import { cutPower, disk } from './world/disk.ts';
import { runnerLife } from './world/life.ts';
import { type AgentSession, sessions } from './world/sessions.ts';
import { shownBy, tmux } from './world/tmux.ts';
import { demand, trace } from './world/trace.ts';
import { sockets } from './world/wire.ts';

export const PROJECT = 'shop';
export const RUNNER = 'build-2';

/** A session that shows one thing is escalated for a few reasons in turn at most. */
const ESCALATIONS_WHILE_STILL = 3;

const HEEDED_WITHIN_MS = seconds(60);
const NEEDS_A_PERSON: Record<string, IncidentKind> = {
  ...{ permission: 'permission_prompt', question: 'question', menu: 'dialog' },
  ...{ logout: 'api_error', limit: 'quota' },
};

const nothing = (): void => {};

/** The parts that are not simulated: there is no budget, slot, small model or screen rule. */
const absent = () => ({
  env: {},
  config: { checkouts: [], screenRules: [] },
  checkouts: { environmentOf: () => ({}) },
  budgets: { counters: new Set(), spentIn: () => null, limits: () => false, catchUp: nothing },
  slots: { handOver: () => null },
  smallModel: { describe: nothing },
});

function workingTask(id: string, number: number): Task {
  const admission = {
    id,
    number,
    projectId: PROJECT,
    runnerId: RUNNER,
    commandId: id,
    worktreePath: HOME.worktree(id),
  };
  const fields = { title: id, brief: '', priority: 0, agent: null, model: null, permissionMode: null };
  const task = startRound(admit(admission, fields, 'Owner', now()), DEFAULT_SETTINGS, now()) as Task;
  return { ...task, revision: 1, rounds: task.rounds.map((round) => ({ ...round, phase: 'working' })) };
}

function failed(error: unknown): void {
  demand(runnerLife.isOver || disk.isFull, `The runner failed with no fault to excuse it: ${error}`);
}

export class Host {
  /** Null while the runner is down. */
  parts: Parts | null = null;
  /** Each incident as it was last recorded, whatever the journal has forgotten since. */
  readonly incidents = new Map<string, Incident>();
  private recordedSeq = 0;
  private readonly reconcilers = new Map<string, Reconciler>();
  private readonly busy = new Set<string>();

  async start(): Promise<void> {
    trace('runner started');
    runnerLife.begin();
    try {
      const journal = new Journal(HOME.journal);
      demand(journal.seq >= this.recordedSeq, 'The journal lost an entry that it had recorded');
      const log = { warn: nothing, info: nothing, error: ({ cause }: { cause: string }) => failed(cause) };
      const [settings, tasks] = [new SettingsCache(HOME.settings), new TaskStore(HOME, journal, {})];
      const [incidents, accounts] = [new Incidents(journal), new Accounts(journal)];
      const real = { home: HOME, journal, settings, tasks, incidents, accounts, sessions: new Map() };
      const parts = { ...absent(), ...real, log, tmux } as unknown as Parts;
      await tasks.load();
      new Link(parts, 'http://plane.invalid', 'token', nothing).dial();
      this.parts = parts;
      for (const session of sessions.values()) session.waitsSinceMs = clock.elapsedMs;
      this.look(journal, false);
    } catch (error) {
      failed(error);
    }
  }

  async admit(id: string): Promise<void> {
    await this.parts?.tasks.create(workingTask(id, sessions.size));
  }

  /** Clears away a runner that has been killed. */
  async bury(withPowerCut: boolean): Promise<void> {
    trace(withPowerCut ? 'power cut' : 'runner killed');
    for (const socket of sockets) socket.terminate();
    await abandonTimers();
    this.reconcilers.clear();
    this.parts = null;
    if (withPowerCut) cutPower();
  }

  /** One beat of the runner's loop: each task that is not still busy gets a step. */
  async tick(): Promise<void> {
    const { parts } = this;
    if (!parts) return;
    for (const job of [async () => parts.settings.file.save(), () => parts.tasks.reportMissed()]) job().catch(failed);
    for (const [id, session] of sessions) {
      if (this.busy.has(id)) continue;
      const reconciler = this.reconcilers.get(id) ?? new Reconciler(parts, id, { wake: nothing, stir: nothing });
      this.reconcilers.set(id, reconciler);
      this.busy.add(id);
      reconciler
        .step(shownBy(session))
        .catch(failed)
        .finally(() => this.busy.delete(id));
    }
    await settle();
    this.look(parts.journal, true);
    if (runnerLife.isOver) return;
    for (const session of sessions.values()) this.checkHeed(parts, session);
    for (const { id, rounds } of parts.tasks.all()) if (rounds[0]?.ending?.outcome === 'stopped') stopped.add(id);
  }

  /** Takes note of the entries that are new. */
  look(journal: Journal, areFresh = true): void {
    for (const { seq, event } of journal.after(this.recordedSeq) ?? []) {
      trace('recorded', `${seq} ${event.type}${event.type === 'incident' ? describe(event) : ''}`);
      if (event.type !== 'incident') continue;
      this.incidents.set(event.incident.id, event.incident);
      const session = sessions.get(event.incident.taskId ?? '');
      if (session && areFresh && event.change === 'escalated') {
        demand(++session.escalations <= ESCALATIONS_WHILE_STILL, 'Promise 6: one trouble is escalated again and again');
      }
    }
    this.recordedSeq = journal.seq;
  }

  private checkHeed({ tasks, incidents }: Parts, session: AgentSession): void {
    const [kind, task, incident] = [
      NEEDS_A_PERSON[session.screen],
      tasks.get(session.taskId),
      incidents.live(session.taskId),
    ];
    const isWaiting = kind && task && liveRound(task) && session.fate === 'alive' && !disk.isFull;
    if (!isWaiting || (incident?.status === 'escalated' && incident.kind === kind))
      session.waitsSinceMs = clock.elapsedMs;
    demand(
      clock.elapsedMs - session.waitsSinceMs <= HEEDED_WITHIN_MS,
      'Promise 6: a screen that needs a person goes unheeded',
    );
  }
}

const describe = ({ change, incident }: { change: string; incident: Incident }): string =>
  ` ${incident.taskId} ${incident.id.slice(0, 4)} ${change}: ${incident.kind}, ${incident.reason}`;
