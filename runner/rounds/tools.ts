/** The agent's tools. Each records and returns at once; a refusal tells the agent what to do instead. */

import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import {
  changeRound,
  excerpt,
  hearNotes,
  isReadOnly,
  LIMITS,
  liveRound,
  REVIEW_VERDICTS,
  type ReviewVerdict,
  type Task,
  unheardNotes,
  withoutPause,
} from '@steward/core';
import { filledText } from '@steward/protocol';
import { z } from 'zod';
import { Git } from '../host/git.ts';
import { RunnerProblem } from '../host/problem.ts';
import type { Parts } from '../parts.ts';
import { keepFindings } from '../procedures/findings.ts';
import { reviseBriefFor } from '../tasks/revise-brief.ts';
import { noticeTerminal } from './conversation.ts';
import { quoteNotes } from './lines.ts';
import type { Caller } from './tool-access.ts';
import { newToolServer, reply } from './tool-kit.ts';
import { uncommittedChanges } from './worktree.ts';

const SHOWN_FILES = 20;
const ROUND_IS_OVER = 'This round is over. End your turn.';

const forPeople = (text: string): string => excerpt(text, LIMITS.messageChars);

/** An agent that works without a pause would otherwise finish without ever hearing them. */
async function refuseOverNotes({ tasks }: Parts, { taskId, round }: Caller): Promise<void> {
  const task = tasks.get(taskId);
  if (!task || liveRound(task)?.number !== round || unheardNotes(task).length === 0) return;
  await tasks.update(taskId, (latest) => hearNotes(latest, task.notes.length, Date.now()));
  throw new RunnerProblem(
    `${quoteNotes(unheardNotes(task))}\n\nThat came while you worked. Take it into account, then call finish again.`,
  );
}

/** An agent can act on an answer that was typed in its terminal before the next survey has seen that answer. */
async function noticeTypedAnswer({ tasks, sessions }: Parts, { taskId }: Caller): Promise<void> {
  const [task, session] = [tasks.get(taskId), sessions.get(taskId)];
  const round = task && liveRound(task);
  if (!task || round?.phase !== 'asking' || !session?.isLive) return;
  const pane = await session.findPane();
  const look = pane && (await session.look(pane));
  if (look) await noticeTerminal(session, task, round, look);
}

async function finish(parts: Parts, caller: Caller, summary: string): Promise<string> {
  await noticeTypedAnswer(parts, caller);
  const [{ tasks, home, env }, { taskId, round }] = [parts, caller];
  const worktree = tasks.get(taskId)?.worktree;
  const git = new Git(worktree?.path ?? home.worktree(taskId), env);
  // What is uncommitted in a person's own folder may be theirs, and nothing is pushed from there.
  const dirty = worktree?.state === 'adopted' ? [] : await uncommittedChanges(git);
  if (dirty.length > 0) {
    const files = dirty.slice(0, SHOWN_FILES).join('\n');
    throw new RunnerProblem(
      `The worktree has uncommitted changes. Commit or remove them, then call finish again:\n${files}`,
    );
  }
  await refuseOverNotes(parts, caller);
  const at = Date.now();
  const candidate = {
    commit: await git.run(['rev-parse', 'HEAD']),
    summary: forPeople(summary),
    at,
    publication: null,
  };
  const pinned = await tasks.update(taskId, (task) => {
    // The same commit again must not start its gates afresh, or an impatient agent would never hear how they went.
    const waiting = liveRound(task)?.phase === 'verifying' ? liveRound(task)?.candidate : null;
    const isRepeated = waiting?.commit === candidate.commit;
    const loop = isRepeated ? task.loop : withoutPause(task.loop, at);
    return changeRound({ ...task, loop }, round, 'noted', { at, by: null }, () =>
      isRepeated ? {} : { phase: 'verifying', candidate, owed: null },
    );
  });
  if (!pinned) throw new RunnerProblem(ROUND_IS_OVER);
  return `Recorded ${candidate.commit.slice(0, 10)} as your finished work. End your turn; you will hear if more is needed.`;
}

async function report(
  parts: Parts,
  caller: Caller,
  task: Task,
  summary: string,
  verdict?: ReviewVerdict,
): Promise<string> {
  await noticeTypedAnswer(parts, caller);
  await refuseOverNotes(parts, caller);
  if (!(await keepFindings(parts, task, caller.round, { summary: forPeople(summary), verdict })))
    throw new RunnerProblem(ROUND_IS_OVER);
  return 'Your findings are kept, and this run is over. End your turn.';
}

async function ask(parts: Parts, caller: Caller, text: string): Promise<string> {
  await noticeTypedAnswer(parts, caller);
  const [{ tasks }, { taskId, round }] = [parts, caller];
  const at = Date.now();
  const asked = await tasks.update(taskId, (task) =>
    changeRound(task, round, 'asked', { at, by: null }, ({ phase, owed, questions }) => {
      if (task.procedure?.review)
        throw new RunnerProblem('A review asks nobody. If you cannot tell, fail it and say why.');
      if (phase === 'verifying') throw new RunnerProblem('You have called finish already. End your turn.');
      if (owed === 'repair' || owed === 'conflict')
        throw new RunnerProblem('Your work has been checked. End your turn, and you will hear how it went.');
      if (phase === 'asking' || owed === 'answer') {
        throw new RunnerProblem(
          'You have yet to hear the answer to your last question. End your turn, and it will come.',
        );
      }
      if (questions.length >= LIMITS.questionsPerRound) {
        throw new RunnerProblem('You have no questions left in this round. Decide for yourself, or finish.');
      }
      return {
        phase: 'asking',
        questions: [...questions, { text: forPeople(text), askedAt: at, answer: null, inProse: false, excerpt: null }],
      };
    }),
  );
  if (!asked) throw new RunnerProblem(ROUND_IS_OVER);
  return 'A person has been asked. End your turn now; the answer will come as your next message.';
}

export async function toolsFor(parts: Parts, caller: Caller): Promise<McpServer> {
  const server = await newToolServer();
  const message = filledText(LIMITS.messageChars);
  const task = parts.tasks.get(caller.taskId);
  const findings = {
    description: 'End this run with your findings. Nothing else of it is kept.',
    annotations: { readOnlyHint: true },
  };
  const summary = message.describe('All your findings, in Markdown, starting with one line that sums them up');
  if (task?.procedure?.review) {
    const verdict = z.enum(REVIEW_VERDICTS).describe('Whether the commit passes your review');
    server.registerTool('finish', { ...findings, inputSchema: { verdict, summary } }, async (given) =>
      reply(await report(parts, caller, task, given.summary, given.verdict)),
    );
  } else if (task && isReadOnly(task)) {
    server.registerTool('finish', { ...findings, inputSchema: { summary } }, async (given) =>
      reply(await report(parts, caller, task, given.summary)),
    );
  } else
    server.registerTool(
      'finish',
      {
        description: 'Hand in your work for review. Commit everything first: the current commit is what is handed in.',
        inputSchema: { summary: message.describe('What you changed and how you checked it, in a few lines') },
      },
      async ({ summary }) => reply(await finish(parts, caller, summary)),
    );
  server.registerTool(
    'ask',
    {
      description:
        'Ask a person for a decision that you cannot make. End your turn afterwards; the answer may take hours.',
      // It changes nothing on the host. Without this, plan mode would ask for permission to ask.
      annotations: { readOnlyHint: true },
      inputSchema: { question: message.describe('A question that can be answered without seeing this session') },
    },
    async ({ question }) => reply(await ask(parts, caller, question)),
  );
  server.registerTool(
    'revise_brief',
    {
      description:
        'Replace the text of your task’s brief, to record a plan or what you have learned for people and for later rounds. Optional. It does not change what you were asked for.',
      // As for `ask`: a plan is what plan mode is for.
      annotations: { readOnlyHint: true },
      inputSchema: { brief: filledText(LIMITS.briefChars).describe('The whole new brief, in Markdown') },
    },
    async ({ brief }) => reply(await reviseBriefFor(parts, caller, brief)),
  );
  return server;
}
