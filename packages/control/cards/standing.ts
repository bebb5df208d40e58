/** Where a card stands: core's rules, plus what only the control plane puts beside them: commands, hindrances and holds. */
import {
  AGENT_WORDS,
  type Chip,
  type Column,
  chipOf,
  columnOf,
  describeChecked,
  describeHindrance,
  describeHold,
  describeTrouble,
  FAILURE_WORDS,
  type Failure,
  HALT_WORDS,
  type Hindrance,
  type Instant,
  isStop,
  KIND_WORDS,
  lastRound,
  liveRound,
  NO_FORGE_WORK,
  openPause,
  openQuestion,
  statusOf,
  type Task,
  type TaskStatus,
  type Verb,
  verbsFor,
} from '@steward/core';
import { verbOf } from '@steward/protocol';
import { unlessUnwatched } from '../alarms/unwatched.ts';
import { slotChip } from '../sessions/chips.ts';
import type { Card } from './card.ts';

export type Need = { text: string; since: Instant };
export type Standing = { status: TaskStatus; column: Column; chip: Chip | null; need: Need | null; verbs: Verb[] };

const AWAITED: Record<Hindrance, (agent: string) => string> = {
  untrusted: () => 'you to trust the repository',
  agent_missing: (agent) => `${agent} to be installed`,
  repository_missing: () => 'the missing repository',
};

export const instructionFor = ({ kind, path, agent, on }: NonNullable<Card['hindrance']>): string =>
  (on ? `On ${on}: ` : '') + describeHindrance(kind, path, agent);

/** A draft whose Run or adoption is on its way stands as the task that the runner is about to make of it. */
function expectedTask({ id, number, project, fields, runner, pending }: Card): Task | null {
  const run = pending.find(({ order }) => verbOf(order) === 'run');
  if (!run || !runner) return null;
  const asked = { by: run.by, at: run.createdAt.getTime() };
  return {
    ...{ ...fields, id, number, runnerId: runner.id, projectId: project.id, brief: '' },
    ...{ revision: 0, change: { kind: 'admitted', ...asked }, commandId: run.id, admittedAt: asked.at },
    ...{ branch: '', base: null, worktree: { state: 'none', path: '' }, rounds: [], closed: null },
    ...{ proposed: run.order.verb === 'propose', notes: [], notesHeard: 0, forge: NO_FORGE_WORK },
    ...{ loop: null, proof: null, landing: null },
    ...{ agentBrief: null, briefEditedAt: null, moves: [] },
    next: { cause: 'run', feedback: null, ...asked },
  };
}

const SAID_BY_THEIR_DETAIL: Failure['cause'][] = ['breaker', 'violation', 'gate_could_not_run', 'no_verdict'];

function blockedNeed(task: Task): Need {
  const ending = lastRound(task)?.ending;
  const since = ending?.at ?? task.change.at;
  if (ending?.failure && SAID_BY_THEIR_DETAIL.includes(ending.failure.cause))
    return { text: ending.failure.detail, since };
  if (ending?.failure) return { text: `${FAILURE_WORDS[ending.failure.cause]} · ${ending.failure.detail}`, since };
  const stopped = lastRound(task)?.slotId ? 'released' : task.proof?.outcome === 'rejected' ? 'rejected' : 'stopped';
  const how = ending?.outcome === 'exited' ? 'exited in its terminal' : stopped;
  return { text: `${how} · retry it, give feedback or cancel it`, since };
}

function needOf({ task, incident, hindrance }: Card): Need | null {
  if (!task || task.closed) return null;
  if (task.proposed) return { text: 'proposed · confirm or reject it', since: task.admittedAt };
  const pause = openPause(task);
  if (pause) return { text: `${describeChecked(task.loop?.last ?? null)} · approve or reject it`, since: pause.since };
  // The round's own ending says more of a breaker or a violation than its incident does.
  if (incident?.status === 'escalated' && !isStop(incident.kind)) {
    return { text: describeTrouble(incident), since: incident.escalatedAt ?? incident.since };
  }
  const question = openQuestion(task);
  if (question) return { text: question.text, since: question.askedAt };
  if (hindrance) {
    const since = Math.max(hindrance.since, task.next?.at ?? 0);
    return { text: instructionFor(hindrance), since };
  }
  return statusOf(task) === 'blocked' ? blockedNeed(task) : null;
}

const isMoving = ({ pending }: Card): boolean => pending.some(({ order }) => order.verb === 'move');

function waitingChip(card: Card): Chip | null {
  const { id, task, pending, agent, hindrance, halt, hold, taskRemote, runner, runnerIs } = card;
  if (isMoving(card)) return { text: 'Moving to another runner', tone: 'neutral' };
  if (task && !task.closed && runnerIs === 'revoked') return { text: `${runner?.name} is revoked`, tone: 'neutral' };
  if (taskRemote?.trouble?.holdsUp.includes(id)) return { text: 'Waits for the task remote', tone: 'steward' };
  if (!task && pending.some(({ order }) => order.verb === 'adopt')) return { text: 'Adopting', tone: 'neutral' };
  if (hindrance)
    return { text: `Queued · waits for ${AWAITED[hindrance.kind](AGENT_WORDS[agent])}`, tone: 'needs_you' };
  if (runnerIs === 'drained' && statusOf(task) === 'queued') {
    return { text: `Queued · ${runner?.name} is drained`, tone: 'neutral' };
  }
  if (halt) return { text: `Queued · ${HALT_WORDS[halt]}`, tone: 'neutral' };
  return hold && { text: describeHold(hold, agent), tone: 'neutral' };
}

/** What is true of a live session, and is not in its task. */
function sessionChip({ task, incident, slot }: Card): Chip | null {
  const round = task && liveRound(task);
  if (round?.phase !== 'working') return null;
  if (!incident) return slot && slotChip(slot, undefined);
  if (round.owed !== 'continue' || incident.reason === 'cannot_type') return null;
  return { text: `Stuck: ${KIND_WORDS[incident.kind]} · continues at its next safe moment`, tone: 'steward' };
}

export function standingOf(card: Card): Standing {
  const { incident } = card;
  const task = card.task ?? expectedTask(card);
  const chip = waitingChip(card) ?? sessionChip(card) ?? chipOf(task, incident);
  return {
    status: statusOf(task),
    column: columnOf(task, incident),
    chip: unlessUnwatched(chip, isMoving(card) ? null : card.unwatched),
    need: needOf(card),
    verbs: verbsFor(task, incident).filter((verb) => verb !== 'open_pull_request' || card.forge?.problem === null),
  };
}
