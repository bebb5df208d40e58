/**
 * Every way in which a task changes. Each returns the task's next revision, or null when the change no longer applies,
 * because a person's decision came between seeing the task and writing to it.
 */
import { NO_FORGE_WORK } from './forge.ts';
import type { Settings } from './settings.ts';
import {
  type Answer,
  type CardFields,
  type Ending,
  type Failure,
  liveRound,
  type Note,
  type Round,
  type RoundRequest,
  type Task,
  type TaskChange,
} from './task.ts';
import type { Instant } from './time.ts';

type Stamp = Pick<TaskChange, 'at' | 'by'>;

export function changeTask(task: Task, kind: TaskChange['kind'], { at, by }: Stamp, fields: Partial<Task>): Task {
  return { ...task, ...fields, revision: task.revision + 1, change: { kind, at, by } };
}

function withLiveRound(task: Task, fields: Partial<Round>): Round[] {
  const live = liveRound(task);
  return task.rounds.map((round) => (round === live ? { ...round, ...fields } : round));
}

/** Changes round `number`, if it is still live and `fields` has something to say about it. */
export function changeRound(
  task: Task,
  number: number,
  kind: TaskChange['kind'],
  stamp: Stamp,
  fields: (round: Round) => Partial<Round> | null,
): Task | null {
  const round = liveRound(task);
  const changed = round?.number === number ? fields(round) : null;
  return changed && changeTask(task, kind, stamp, { rounds: withLiveRound(task, changed) });
}

export const ended = (
  outcome: Ending['outcome'],
  { at, by }: Stamp,
  failure: Failure | null = null,
): Partial<Round> => ({
  phase: 'ended',
  ending: { outcome, at, by, failure },
});

function branchFor(id: string, title: string): string {
  const words =
    title
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  const slug = words.join('-').slice(0, 40).replace(/-$/, '');
  return `steward/${slug ? `${slug}-` : ''}${id}`;
}

type Admission = Pick<Task, 'id' | 'projectId' | 'runnerId' | 'number' | 'commandId'> & { worktreePath: string };

export function admit({ worktreePath, ...identity }: Admission, fields: CardFields, by: string, at: Instant): Task {
  return {
    ...identity,
    ...fields,
    revision: 1,
    change: { kind: 'admitted', at, by },
    admittedAt: at,
    branch: branchFor(identity.id, fields.title),
    base: null,
    worktree: { state: 'none', path: worktreePath },
    proposed: false,
    notes: [],
    notesHeard: 0,
    agentBrief: null,
    briefEditedAt: null,
    moves: [],
    forge: NO_FORGE_WORK,
    loop: null,
    proof: null,
    landing: null,
    next: { cause: 'run', by, at, feedback: null },
    rounds: [],
    closed: null,
  };
}

export const propose = (admitted: Task): Task => ({
  ...admitted,
  change: { ...admitted.change, kind: 'proposed' },
  proposed: true,
  next: null,
});

export const confirm = (task: Task, by: string, at: Instant): Task =>
  changeTask(task, 'confirmed', { at, by }, { proposed: false, next: { cause: 'run', by, at, feedback: null } });

export const addNote = (task: Task, note: Note): Task =>
  changeTask(task, 'note_added', note, { notes: [...task.notes, note] });

/** The agent has been given the first `count` notes. */
export const hearNotes = (task: Task, count: number, at: Instant): Task | null =>
  count > task.notesHeard ? changeTask(task, 'noted', { at, by: null }, { notesHeard: count }) : null;

export function startRound(
  task: Task,
  settings: Settings,
  at: Instant,
  chosen: Partial<Pick<Round, 'agent' | 'model'>> = {},
): Task | null {
  if (!task.next || task.closed) return null;
  const round: Round = {
    number: task.rounds.length + 1,
    request: task.next,
    startedAt: at,
    phase: 'starting',
    agent: task.agent ?? settings.agent,
    model: task.model ?? settings.model,
    permissionMode: task.permissionMode ?? settings.permissionMode,
    sessionId: null,
    slotId: null,
    questions: [],
    owed: null,
    continuedAt: null,
    attribution: null,
    candidate: null,
    ending: null,
    ...chosen,
  };
  return changeTask(task, 'round_started', { at, by: null }, { next: null, rounds: [...task.rounds, round] });
}

type Found = { slotId: string; agent: Round['agent']; sessionId: string | null; branch: string };

/** A hand-started session becomes the first round of a task that has just been admitted, as it is and where it is. */
export function adopt(admitted: Task, { branch, ...session }: Found, settings: Settings): Task {
  const started = startRound(admitted, settings, admitted.admittedAt) ?? admitted;
  const unknown = { model: null, permissionMode: null };
  return {
    ...admitted,
    change: { ...admitted.change, kind: 'adopted' },
    agent: session.agent,
    branch,
    worktree: { ...admitted.worktree, state: 'adopted' },
    next: null,
    rounds: started.rounds.map((round) => ({
      ...{ ...round, ...session, ...unknown, phase: 'working' },
      request: { ...round.request, cause: 'adopt' },
    })),
  };
}

/** An answer that was typed in the terminal has reached the agent already. */
export function answer(task: Task, number: number, given: Answer): Task | null {
  return changeRound(task, number, 'answered', given, ({ phase, questions }) => {
    if (phase !== 'asking') return null;
    const answered = questions.map((asked, index) =>
      index === questions.length - 1 ? { ...asked, answer: given } : asked,
    );
    return { phase: 'working', questions: answered, owed: given.text === null ? null : 'answer' };
  });
}

const stopLiveRound = (task: Task, stamp: Stamp): Round[] => withLiveRound(task, ended('stopped', stamp));

export const stop = (task: Task, stamp: Stamp): Task =>
  changeTask(task, 'stopped', stamp, { next: null, rounds: stopLiveRound(task, stamp) });

export function requestRound(task: Task, request: RoundRequest): Task {
  const kind = request.cause === 'grant' ? 'granted' : request.cause === 'feedback' ? 'feedback' : 'retried';
  return changeTask(task, kind, request, { next: request, rounds: stopLiveRound(task, request) });
}

/** One change ends the round and asks for the next, so the card is never blocked in between. */
export function fallBack(task: Task, number: number, detail: string, at: Instant): Task | null {
  const stamp = { at, by: null };
  const next: RoundRequest = { cause: 'fallback', by: 'Steward', at, feedback: null };
  return changeRound({ ...task, next }, number, 'fell_back', stamp, ({ phase }) =>
    phase === 'working' ? ended('failed', stamp, { cause: 'unavailable', detail, output: null }) : null,
  );
}

export function close(
  task: Task,
  as: NonNullable<Task['closed']>['as'],
  stamp: Stamp,
  note: string | null = null,
): Task {
  const closed = { as, at: stamp.at, by: stamp.by, note };
  return changeTask(task, as, stamp, { closed, next: null, rounds: stopLiveRound(task, stamp) });
}
