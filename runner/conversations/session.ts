/** One agent's go at a turn: a process that lives only as long as the turn, and never outlives the runner. */
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { AGENTS, type TurnEvent } from '@steward/agents';
import { type AgentName, CONVERSATION_LIMITS, describeSpan, excerpt, type Instant, seconds } from '@steward/core';
import { findProgram } from '../host/environment.ts';
import { type Outcome, spawn } from '../host/spawn.ts';
import { tethered } from '../host/tether.ts';
import type { Parts } from '../parts.ts';
import { reportUsage } from '../watch/usage.ts';

/** Time to write its last records, once its input is closed. */
const LAST_WORDS_MS = seconds(5);
const FAILURE_CHARS = 400;

export type Go = {
  agent: AgentName;
  model: string | null;
  projectId: string;
  turn: { id: string; startedAt: Instant };
  folder: string;
  /** The session to go on with. */
  sessionId: string | undefined;
  prompt: string;
  signal: AbortSignal;
  onSession(id: string): void;
  onTool(): void;
  /** Hands over the way to steer it, and null once it is too late for that. */
  onSteerable(steer: ((text: string) => void) | null): void;
};

type Over = Pick<Extract<TurnEvent, { kind: 'over' }>, 'reply' | 'failure'>;

function whyGone({ timedOut, stderr, exitCode }: Outcome): string {
  if (timedOut) return `It did not answer within ${describeSpan(CONVERSATION_LIMITS.turnMs)}.`;
  return stderr.trim() || `It ended without an answer (exit ${exitCode}).`;
}

/** It rejects only when the signal ends it. */
export async function takeTurn(parts: Parts, go: Go): Promise<Over> {
  const { agent, projectId, turn, folder: cwd, signal } = go;
  const { command, converse, canResume, follow } = AGENTS[agent];
  const env = parts.checkouts.prepare(projectId, agent);
  if (!(await findProgram(command, env))) return { reply: '', failure: `\`${command}\` is not on the runner’s PATH.` };
  const resumed = go.sessionId && (await canResume(go.sessionId, env)) ? go.sessionId : null;
  let sessionId = resumed ?? randomUUID();
  signal.throwIfAborted();
  go.onSession(sessionId);

  let child = { write: (_: string): void => {}, end: (): void => {} };
  let over: Over | null = null;
  const done = new AbortController();
  const session = converse({
    ...{ cwd, env, sessionId, resume: resumed !== null, ...parts.config.tuningOf(agent, go.model) },
    tools: { url: parts.tools.url('/mcp'), token: parts.tools.tokenForTurn(turn.id) },
    send: (message) => child.write(`${JSON.stringify(message)}\n`),
  });

  function hear(event: TurnEvent): void {
    if (over || signal.aborted) return;
    if (event.kind === 'tool') go.onTool();
    else if (event.kind === 'session') {
      sessionId = event.id;
      go.onSession(sessionId);
    } else {
      over = event;
      go.onSteerable(null);
      child.end();
      void sleep(LAST_WORDS_MS, undefined, { ref: false }).then(() => done.abort());
    }
  }

  try {
    const outcome = await spawn({
      ...{ argv: tethered(session.argv), env: session.env, cwd, leaveNothing: true },
      ...{ timeoutMs: CONVERSATION_LIMITS.turnMs, signal: AbortSignal.any([signal, done.signal]) },
      talk: {
        onStart(started) {
          child = started;
          session.say(go.prompt);
          go.onSteerable(session.say);
        },
        onLine: (line) => session.hear(line).forEach(hear),
      },
    });
    over ??= { reply: '', failure: whyGone(outcome) };
  } catch (error) {
    if (!over) throw error;
  } finally {
    go.onSteerable(null);
    const follower = follow({ folder: null, sessionId, env, since: turn.startedAt });
    await follower.evidence(null);
    const spender = { projectId, subjectId: turn.id, round: 0, subscription: await follower.onSubscription() };
    reportUsage(parts.journal, spender, await follower.replies());
  }
  return { reply: over.reply, failure: over.failure && excerpt(over.failure, FAILURE_CHARS) };
}
