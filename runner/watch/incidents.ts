/** Incidents and attempts, as the journal has them. */
import { randomUUID } from 'node:crypto';
import {
  type About,
  type ActionResult,
  changesFor,
  type Decision,
  type History,
  type Incident,
  type IncidentSeed,
  type Round,
  type Subject,
  subjectOf,
  type Task,
} from '@steward/core';
import type { Journal } from '../journal/journal.ts';

export type Details = Partial<Pick<IncidentSeed, 'excerpt' | 'evidence' | 'atDiscovery'>>;

export const aboutRound = (task: Task, round: Round): About => ({
  projectId: task.projectId,
  agent: round.agent,
  taskId: task.id,
  round: round.number,
  slotId: round.slotId,
  runId: null,
});

export class Incidents {
  constructor(private readonly journal: Journal) {}

  /** `subjectId` is a task's, a slot's or a run's. */
  live(subjectId: string): Incident | null {
    const named = this.journal.state.incidentsOf(subjectId);
    return named.find((incident) => incident.status !== 'resolved' && subjectOf(incident) === subjectId) ?? null;
  }

  subject(task: Task, round: Round, spent: Subject['spent']): Subject {
    const neighbours = (): Incident[] =>
      [...this.journal.state.incidents.values()].filter(({ agent }) => agent === round.agent);
    return { ...this.history(aboutRound(task, round)), round, neighbours, spent };
  }

  /** Returns once the decision is on disk, which is what permits its action. `details` is asked only if there is news. */
  record(about: About, decision: Decision, details: () => Details = () => ({})): void {
    const [history, now] = [this.history(about), Date.now()];
    const bare = { ...about, id: 'unrecorded', excerpt: null, evidence: null, atDiscovery: false };
    if (changesFor(decision, history, bare, now).length === 0) return;
    const changes = changesFor(decision, history, { ...bare, ...details(), id: randomUUID() }, now);
    this.journal.append(...changes.map((changed) => ({ type: 'incident', ...changed }) as const));
  }

  /** Says how the subject's latest attempt went. */
  confirm(subjectId: string, result: ActionResult): void {
    const incident = this.live(subjectId);
    const attempt = incident?.actions.at(-1);
    if (incident && attempt?.result === 'attempted')
      this.amend(incident.id, { actions: incident.actions.with(-1, { ...attempt, result }) });
  }

  /** Changes a detail, which notifies nobody. */
  amend(incidentId: string, details: Partial<Pick<Incident, 'actions' | 'note' | 'prompt'>>): void {
    const incident = this.journal.state.incidents.get(incidentId);
    if (incident) this.journal.append({ type: 'incident', change: 'updated', incident: { ...incident, ...details } });
  }

  /** An adopted round's attempts are counted by its process, through every card that it has been. */
  private history(about: About): History {
    const { slotId, round } = about;
    const named = this.journal.state.incidentsOf(slotId ?? subjectOf(about));
    const counted = slotId ? named : named.filter((incident) => incident.round === round);
    return { incident: this.live(subjectOf(about)), actions: counted.flatMap(({ actions }) => actions) };
  }
}
