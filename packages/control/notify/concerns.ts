/** What is worth telling a person, as one plain line. A concern's key says when two of them are the same news. */
import {
  type AgentName,
  describeChecked,
  describeHindrance,
  describeKind,
  describeReason,
  FAILURE_WORDS,
  gistOf,
  type Incident,
  isStop,
  lastRound,
  openPause,
  openPrompt,
  openQuestion,
  statusOf,
  type Task,
} from '@steward/core';
import type { CheckoutRecord } from '@steward/protocol';
import type { Cause } from './causes.ts';

export type Concern = {
  key: string;
  text: string;
  cause?: Cause | null;
  /** If it was not told before, it is not told yet. */
  quiet?: boolean;
};

/** Each prompt is news of its own, even in one incident, so that a message's buttons never pass to another request. */
export const promptKey = (promptId: string): string => `prompt:${promptId}`;

/** "Fix login · permission prompt on build-2 · approve or deny it in the terminal" */
export function escalationOf(incident: Incident, title: string, runnerName: string): Concern {
  const text = `${title} · ${describeKind(incident)} on ${runnerName} · ${describeReason(incident)}`;
  const prompt = openPrompt(incident);
  return { key: prompt ? promptKey(prompt.id) : `${incident.kind}:${incident.reason}`, text };
}

/** The round and the number of the question that a card's concern tells of, if it tells of one. */
export function questionIn(key: string): { round: number; question: number } | null {
  const [, round, question] = /^question:(\d+):(\d+)$/.exec(key) ?? [];
  return round ? { round: Number(round), question: Number(question) } : null;
}

/** The tree that a card's concern asks a person to approve, if it asks that. */
export const treeIn = (key: string): string | undefined => /^ack:\d+:(\w+)$/.exec(key)?.[1];

/** A proposal, a question, a pause or a failed round. A death, a breaker and a violation are left to their incidents. */
export function concernsOfTask(task: Task, runnerName: string): Concern[] {
  const round = lastRound(task);
  const status = statusOf(task);
  if (status === 'proposed') return [{ key: 'proposed', text: `${task.title} · proposed · confirm or reject it` }];
  const question = openQuestion(task);
  if (round && question && status === 'waiting') {
    const text = `${task.title} · question on ${runnerName} · ${gistOf(question.text)}`;
    return [{ key: `question:${round.number}:${round.questions.length}`, text }];
  }
  const pause = openPause(task);
  if (pause) {
    const text = `${task.title} · waiting for approval on ${runnerName} · ${describeChecked(task.loop?.last ?? null)}`;
    return [{ key: `ack:${pause.since}:${pause.tree}`, text }];
  }
  const failure = round?.ending?.failure;
  if (round && failure && status === 'blocked' && failure.cause !== 'session_died' && !isStop(failure.cause)) {
    const text = `${task.title} · ${FAILURE_WORDS[failure.cause]} on ${runnerName} · ${gistOf(failure.detail)}`;
    return [{ key: `failed:${round.number}`, text }];
  }
  return [];
}

/** A hindrance is no news until a card is queued behind it. A missing repository is one, whichever agents it hinders. */
export function concernsOfCheckout(
  { hindrances, path, taskRemote }: CheckoutRecord,
  awaited: AgentName[],
  runnerName: string,
): Concern[] {
  const concerns = new Map<string, Concern>();
  for (const { agent, kind, since } of hindrances) {
    const text = `Cards cannot start on ${runnerName} · ${describeHindrance(kind, path, agent)}`;
    const first = concerns.get(text) ?? { key: `${agent}:${kind}:${since}`, text, quiet: true };
    concerns.set(text, { ...first, quiet: first.quiet && !awaited.includes(agent) });
  }
  if (taskRemote?.trouble) {
    const { problem, since, holdsUp } = taskRemote.trouble;
    const text = `Finished work on ${runnerName} waits for its task remote · ${gistOf(problem)}`;
    concerns.set(text, { key: `task_remote:${since}`, text, quiet: holdsUp.length === 0 });
  }
  return [...concerns.values()];
}
