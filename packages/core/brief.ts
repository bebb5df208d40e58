/** The agent may revise a task's brief. What a person asked for is kept beside that, and is what the work is judged by. */
import type { CardFields, Task, TaskChange } from './task.ts';
import { changeTask } from './task-changes.ts';
import type { Instant } from './time.ts';

/** `count` is how often the agent has revised it in that round. */
export type AgentBrief = { text: string; round: number; count: number; at: Instant };

export const revisionsIn = ({ agentBrief }: Task, round: number): number =>
  agentBrief?.round === round ? agentBrief.count : 0;

export const reviseBrief = (task: Task, round: number, text: string, at: Instant): Task =>
  changeTask(
    task,
    'brief_revised',
    { at, by: null },
    { agentBrief: { text, round, count: revisionsIn(task, round) + 1, at } },
  );

/** A person's new brief replaces the agent's revision of the old one, which stays in the ref's history. */
export function editTask(task: Task, fields: Partial<CardFields>, stamp: Pick<TaskChange, 'at' | 'by'>): Task {
  const rewritten = fields.brief !== undefined && fields.brief !== task.brief;
  return changeTask(task, 'edited', stamp, {
    ...fields,
    ...(rewritten && { agentBrief: null, briefEditedAt: stamp.at }),
  });
}
