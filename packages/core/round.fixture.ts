import { chipOf } from './chips.ts';
import { changesFor } from './incident-changes.ts';
import { takePulse } from './pulse.ts';
import { DEFAULT_SETTINGS } from './settings.ts';
import { observeSlot } from './slot.ts';
import { admit, startRound } from './task-changes.ts';
import { afterDeath, decide } from './watch.ts';

export const FIELDS = { title: 'Fix login', brief: '', priority: 0, agent: null, model: null, permissionMode: null };

export function newTask(id = 't1', fields = {}, at = 0) {
  const admission = { id, projectId: 'p1', runnerId: 'r1', number: 1, commandId: 'c1', worktreePath: `/work/${id}` };
  return admit(admission, { ...FIELDS, ...fields }, 'Owner', at);
}

export function workingTask(id = 't1') {
  const task = startRound(newTask(id), DEFAULT_SETTINGS, 0);
  return { ...task, rounds: [{ ...task.rounds[0], phase: 'working' }] };
}

export const READINGS = {
  working: { state: 'working', reason: null, mayType: false },
  idle: { state: 'idle', reason: null, mayType: true },
  draft: { state: 'idle', reason: null, mayType: false },
  background: { state: 'background', reason: null, mayType: true },
  interrupted: { state: 'interrupted', reason: null, mayType: true },
  unknown: { state: 'unknown', reason: null, mayType: false },
  error: { state: 'api_error', reason: 'server_error', retryable: true, mayType: true },
  errorUnderDraft: { state: 'api_error', reason: 'server_error', retryable: true, mayType: false },
  loggedOut: { state: 'api_error', reason: 'login_needed', retryable: false, mayType: true },
  quota: { state: 'quota', reason: 'usage_limit', resetsAt: null, mayType: true },
  permission: { state: 'permission_prompt', reason: 'permission_prompt', mayType: false },
  question: { state: 'question', reason: 'question', mayType: false },
  survey: { state: 'dialog', reason: 'survey', dismissKey: '0', mayType: false },
  menu: { state: 'dialog', reason: 'unlisted_dialog', dismissKey: null, mayType: false },
};

/** One round under the real rules, looked at once a second on a clock that the test moves. */
export class WatchedRound {
  now = 1000;
  attached = false;
  typing = false;
  isSlot = false;
  spent = null;
  /** Every round on its host. */
  host = [this];
  task = workingTask();
  reading = READINGS.working;
  progress = {
    sessionId: 's',
    promptedAt: 0,
    movedAt: null,
    turnEndedAt: null,
    interrupted: false,
    exited: false,
    fingerprint: '',
  };
  pulse = null;
  incidents = new Map();
  /** Each action, with what was on screen when it was taken. */
  done = [];
  /** Each escalation, as "kind reason". */
  told = [];

  constructor(settings = {}) {
    this.settings = { ...DEFAULT_SETTINGS, ...settings };
  }

  get round() {
    return this.task.rounds[0];
  }

  get subject() {
    const all = [...this.incidents.values()];
    const incident = all.find(({ status }) => status !== 'resolved') ?? null;
    const neighbours = () => this.host.flatMap(({ incidents }) => [...incidents.values()]);
    return {
      round: this.round,
      incident,
      actions: all.flatMap(({ actions }) => actions),
      neighbours,
      spent: this.spent,
    };
  }

  get chip() {
    return chipOf(this.task, this.subject.incident).text;
  }

  get actions() {
    return this.done.map(({ action }) => action);
  }

  record(decision) {
    const seed = { id: `i${this.incidents.size}`, projectId: 'p1', taskId: 't1', round: 1, excerpt: null };
    for (const { change, incident } of changesFor(decision, this.subject, seed, this.now)) {
      this.incidents.set(incident.id, incident);
      if (change === 'escalated') this.told.push(`${incident.kind} ${incident.reason}`);
    }
    if (decision.verdict !== 'act') return this;
    const { now: at, reading, attached, settings, progress } = this;
    this.done.push({ ...decision.deed, at, reading, attached, settings, interrupted: progress.interrupted });
    return this;
  }

  look(afterMs = 1000) {
    this.now += afterMs;
    const { reading, progress, attached, typing } = this;
    this.pulse = takePulse(this.pulse, { reading, progress, working: this.round.phase === 'working' }, this.now);
    const sight = { reading, progress, attached, typing, pulse: this.pulse };
    const [rule, subject] = this.isSlot ? [observeSlot, this.subject.incident] : [decide, this.subject];
    return this.record(rule(subject, sight, this.settings, this.now));
  }

  after(ms) {
    for (const end = this.now + ms; this.now < end; ) this.look();
    return this;
  }

  shows(name, progress = {}) {
    this.reading = READINGS[name];
    this.progress = { ...this.progress, ...progress };
    return this.look();
  }

  endsTurn(name) {
    return this.shows(name, { turnEndedAt: this.now + 1, interrupted: name === 'interrupted' });
  }

  moves() {
    return this.shows('working', { movedAt: this.now + 1, interrupted: false });
  }

  dies(worktreeExists = true) {
    return this.record(
      afterDeath(this.subject, { interrupted: this.progress.interrupted, worktreeExists }, this.settings),
    );
  }
}
