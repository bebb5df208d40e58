/** Incidents and attempts, as the journal has them. */
import { randomUUID } from 'node:crypto';
import {
  type ActionResult,
  changesFor,
  type Decision,
  type Incident,
  type Round,
  type Subject,
  type Task,
} from '@steward/core';
import type { Journal } from '../journal/journal.ts';

export class Incidents {
  constructor(private readonly journal: Journal) {}

  live(taskId: string): Incident | null {
    return this.of(taskId).find(({ status }) => status !== 'resolved') ?? null;
  }

  subject(task: Task, round: Round): Subject {
    const inRound = this.of(task.id).filter((incident) => incident.round === round.number);
    return { round, incident: this.live(task.id), actions: inRound.flatMap(({ actions }) => actions) };
  }

  /** Returns once the decision is on disk, which is what permits its action. */
  record(task: Task, round: Round, decision: Decision, excerpt: string | null = null): void {
    const seed = { id: randomUUID(), projectId: task.projectId, taskId: task.id, round: round.number, excerpt };
    const changes = changesFor(decision, this.subject(task, round), seed, Date.now());
    this.journal.append(...changes.map((changed) => ({ type: 'incident', ...changed }) as const));
  }

  /** Says how the task's latest attempt went. */
  confirm(taskId: string, result: ActionResult): void {
    const incident = this.live(taskId);
    const attempt = incident?.actions.at(-1);
    if (!incident || attempt?.result !== 'attempted') return;
    const actions = incident.actions.with(-1, { ...attempt, result });
    this.journal.append({ type: 'incident', change: 'updated', incident: { ...incident, actions } });
  }

  private of(taskId: string): Incident[] {
    return [...this.journal.state.incidents.values()].filter((incident) => incident.taskId === taskId);
  }
}
