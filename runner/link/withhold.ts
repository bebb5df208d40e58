/** Takes session content out of what is about to be sent, unless its project ships it at this moment. */
import type { GateResult, Incident, Round, Task } from '@steward/core';
import type { FromRunner, RunnerEvent } from '@steward/protocol';

type Ships = (projectId: string) => boolean;

function withoutContent({ ending, questions, ...round }: Round): Round {
  return {
    ...round,
    questions: questions.map((question) => ({ ...question, excerpt: null })),
    ending: ending && { ...ending, failure: ending.failure && { ...ending.failure, output: null } },
  };
}

const withoutOutput = <T extends { gates: GateResult[] }>(checked: T | null): T | null =>
  checked && { ...checked, gates: checked.gates.map((gate) => ({ ...gate, output: null })) };

function fromTask(task: Task, ships: Ships): Task {
  if (ships(task.projectId)) return task;
  const loop = task.loop && { ...task.loop, last: withoutOutput(task.loop.last) };
  return { ...task, loop, proof: withoutOutput(task.proof), rounds: task.rounds.map(withoutContent) };
}

function fromIncident(incident: Incident, ships: Ships): Incident {
  const { projectId, prompt } = incident;
  if (ships(projectId)) return incident;
  return { ...incident, excerpt: null, ...(prompt && { prompt: { ...prompt, digest: '', text: null } }) };
}

function fromEvent(event: RunnerEvent, ships: Ships): RunnerEvent {
  if (event.type === 'task') return { ...event, task: fromTask(event.task, ships) };
  return event.type === 'incident' ? { ...event, incident: fromIncident(event.incident, ships) } : event;
}

export function withholdContent(message: FromRunner, ships: Ships): FromRunner {
  if (message.type === 'entries') {
    return {
      ...message,
      entries: message.entries.map((entry) => ({ ...entry, event: fromEvent(entry.event, ships) })),
    };
  }
  if (message.type === 'reply' && message.reply.ask === 'diff' && !ships(message.reply.projectId)) {
    return { ...message, reply: { ...message.reply, diff: null } };
  }
  if (message.type !== 'snapshot') return message;
  const tasks = message.snapshot.tasks.map((task) => fromTask(task, ships));
  const incidents = message.snapshot.incidents.map((incident) => fromIncident(incident, ships));
  return { ...message, snapshot: { ...message.snapshot, tasks, incidents } };
}
