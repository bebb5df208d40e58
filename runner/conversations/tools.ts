/** What a conversation can do about tasks: file them, and look at its own. None answers a task's question, and no task has these. */
import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { CONVERSATION_LIMITS, LIMITS, redact, statusOf, type Task } from '@steward/core';
import { filledText, line } from '@steward/protocol';
import { z } from 'zod';
import { RunnerProblem } from '../host/problem.ts';
import { Turns } from '../host/turns.ts';
import type { Parts } from '../parts.ts';
import { newToolServer, reply } from '../rounds/tool-kit.ts';
import { fileTask } from '../tasks/filing.ts';
import type { Conversation, TurnRecord } from './store.ts';

const LISTED_TASKS = 50;

type Wanted = { project: string; title: string; brief: string; propose?: boolean };

const filings = new Turns();

function speakerOf({ conversations }: Parts, turnId: string): Conversation & { turn: TurnRecord } {
  const conversation = conversations.ofTurn(turnId);
  if (!conversation?.turn) throw new RunnerProblem('This turn is over.');
  return { ...conversation, turn: conversation.turn };
}

function projectsOf({ config, settings }: Parts, { operates }: Conversation): { id: string; name: string }[] {
  return operates.filter((id) => config.checkoutOf(id)).map((id) => ({ id, name: settings.heardOf(id)?.name ?? id }));
}

export const filedIn = ({ tasks }: Parts, conversationId: string, { startedAt }: TurnRecord): Task[] =>
  tasks
    .all()
    .filter(
      ({ origin, admittedAt }) =>
        origin?.name === conversationId && origin.kind === 'conversation' && admittedAt >= startedAt,
    );

async function file(parts: Parts, turnId: string, { project, title, brief, propose }: Wanted): Promise<string> {
  const conversation = speakerOf(parts, turnId);
  const { id: owner, turn } = conversation;
  const projects = projectsOf(parts, conversation);
  const projectId = projects.find(({ name }) => name === project)?.id;
  if (!projectId)
    throw new RunnerProblem(
      `You cannot file tasks in ${project}. You can in: ${projects.map(({ name }) => name).join(', ') || 'none'}.`,
    );

  const id = parts.duties.idFor(turnId, projectId, title);
  if (!parts.tasks.get(id) && filedIn(parts, owner, turn).length >= CONVERSATION_LIMITS.tasksPerTurn)
    throw new RunnerProblem(
      `One turn can file ${CONVERSATION_LIMITS.tasksPerTurn} tasks. Tell the person what is left.`,
    );
  // With no person in the turn, one task's result could start the next for ever.
  const person = turn.inputs.find(({ ref }) => ref !== null);
  const task = await fileTask(parts, {
    ...{ id, projectId, by: person?.by ?? 'Steward', proposed: propose || !person },
    fields: { title: redact(title).slice(0, LIMITS.titleChars), brief: redact(brief).slice(0, LIMITS.briefChars) },
    origin: { kind: 'conversation', name: owner },
    also: { owner },
  });
  return `${task.proposed ? 'Proposed, for a person to confirm,' : 'Filed'} as ${task.id}. You will be told its result.`;
}

function list(parts: Parts, turnId: string): string {
  const { id } = speakerOf(parts, turnId);
  const own = parts.tasks
    .all()
    .filter(({ owner }) => owner === id)
    .sort((a, b) => b.admittedAt - a.admittedAt);
  return (
    own
      .slice(0, LISTED_TASKS)
      .map((task) => `${task.id} · ${statusOf(task)} · ${task.title}`)
      .join('\n') || 'This conversation has no tasks.'
  );
}

export async function toolsForTurn(parts: Parts, turnId: string): Promise<McpServer> {
  const server = await newToolServer();
  const conversation = parts.conversations.ofTurn(turnId);
  const names = conversation ? projectsOf(parts, conversation).map(({ name }) => name) : [];
  server.registerTool(
    'file_task',
    {
      description:
        'Have another agent do a piece of work in a project. It sees only the title and the brief. Its result comes as a later message.',
      inputSchema: {
        project: line(LIMITS.nameChars).describe(`One of: ${names.join(', ')}`),
        title: line(LIMITS.titleChars),
        brief: filledText(LIMITS.briefChars).describe('What to do, and how to tell that it is done'),
        propose: z.boolean().optional().describe('Wait for a person to confirm it'),
      },
    },
    async (wanted) => reply(await filings.take(turnId, () => file(parts, turnId, wanted))),
  );
  server.registerTool(
    'list_tasks',
    { description: 'List the tasks of this conversation, and where each stands.', annotations: { readOnlyHint: true } },
    () => reply(list(parts, turnId)),
  );
  return server;
}
