/** The sentences that Steward writes for people: what happened, what it did, what is left for you. */
import type { Verb } from './board.ts';
import {
  type Action,
  type Incident,
  type IncidentKind,
  NUDGES_PER_ROUND,
  RESUMES_PER_ROUND,
  type Reason,
} from './incident.ts';
import {
  type Failure,
  type Hindrance,
  lastRound,
  type Round,
  statusOf,
  type Task,
  type TaskChange,
  type TaskStatus,
} from './task.ts';

export const KIND_WORDS: Record<IncidentKind, string> = {
  api_error: 'API error',
  dialog: 'dialog',
  permission_prompt: 'permission prompt',
  quota: 'quota',
  silent: 'silent',
  session_ended: 'session ended',
  trailer: 'Claude trailer',
  unknown: 'unknown',
};

const REASON_WORDS: Record<Reason, string> = {
  server_error: 'the model’s API failed',
  network_error: 'the model’s API could not be reached',
  cut_off: 'the response was cut off',
  rate_limited: 'the model’s API is limiting requests',
  login_needed: 'the agent is logged out or its key was refused',
  prompt_too_long: 'the conversation is too long for the model',
  model_not_found: 'the model does not exist or is not available',
  request_rejected: 'the API rejected the request, and a retry would not help',
  usage_limit: 'the usage limit is reached',
  credit_spent: 'the account’s credit is spent',
  survey: 'a survey is in the way',
  read_only_panel: 'a panel is in the way',
  trust_dialog: 'the agent asks whether to trust the folder',
  unlisted_dialog: 'it needs a decision in the terminal',
  question: 'the agent asks a question in the terminal',
  permission_prompt: 'approve or deny it in the terminal',
  no_activity: 'nothing has happened for too long',
  idle: 'the agent is idle, and has not finished',
  interrupted: 'a person interrupted it and has not continued',
  died: 'the session died',
  worktree_gone: 'its worktree is gone, so it cannot be resumed',
  attribution: 'commits carry Claude attribution',
  not_rewritten: 'the agent left the commits as they were, so the push is still held',
  not_understood: 'Steward does not understand the screen',
  action_off: 'the automatic fix is switched off',
  action_failed: 'the automatic fix did not take',
  limit_reached: 'the automatic fixes are used up',
  cannot_type: 'a draft or copy mode is in the way, so Steward typed nothing',
};

export function describeReason({ kind, reason }: Pick<Incident, 'kind' | 'reason'>): string {
  if (kind === 'trailer' && reason === 'action_off') return 'holding is switched off, so the push went out';
  if (kind === 'api_error' && reason === 'limit_reached') return `it came back after ${NUDGES_PER_ROUND} nudges`;
  if (kind === 'session_ended' && reason === 'limit_reached') return `it died again after ${RESUMES_PER_ROUND} resumes`;
  return REASON_WORDS[reason];
}

/** "API error · it came back after 2 nudges" */
export const describeTrouble = (incident: Pick<Incident, 'kind' | 'reason'>): string =>
  `${KIND_WORDS[incident.kind]} · ${describeReason(incident)}`;

/** "nudged 1/2" */
export function describeAction({ action, attempt }: Pick<Action, 'action' | 'attempt'>): string {
  switch (action) {
    case 'nudge':
      return `nudged ${attempt}/${NUDGES_PER_ROUND}`;
    case 'resume':
      return `resumed ${attempt}/${RESUMES_PER_ROUND}`;
    case 'dismiss':
      return 'dismissed';
    case 'hold_push':
      return 'push held';
  }
}

export function describeResolution({ resolution }: Pick<Incident, 'resolution'>): string {
  if (resolution === 'switched_off') return 'Steward was switched off';
  if (resolution === 'cleared') return 'it is out of the way';
  return resolution === 'round_ended' ? 'the round ended' : 'the work moved again';
}

export const FAILURE_WORDS: Record<Failure['cause'], string> = {
  worktree_failed: 'could not get the code',
  setup_failed: 'set-up failed',
  launch_failed: 'the agent did not start',
  session_died: 'the session died',
  push_failed: 'push failed',
};

/** The one instruction that lets a checkout's queued cards start. */
export function describeHindrance(hindrance: Hindrance, path: string): string {
  switch (hindrance) {
    case 'untrusted':
      return `Claude Code does not trust this repository yet. Run \`claude\` once in ${path} and accept; queued cards then start by themselves.`;
    case 'agent_missing':
      return 'Claude Code is not on the runner’s PATH. Install it with `npm install -g @anthropic-ai/claude-code`; queued cards then start by themselves.';
    case 'repository_missing':
      return `There is no repository at ${path} any more. Put it back, or correct its path in runner.yaml.`;
  }
}

/** `steward` is amber: Steward is on it. `needs_you` is red, and `proven` green. */
export const TONES = ['neutral', 'steward', 'needs_you', 'proven'] as const;
export type Chip = { text: string; tone: (typeof TONES)[number] };

function incidentChip(incident: Incident): Chip {
  const stuck = `Stuck: ${KIND_WORDS[incident.kind]}`;
  if (incident.status === 'escalated') return { text: `${stuck} · needs you`, tone: 'needs_you' };
  const action = incident.actions.findLast(({ at }) => at >= incident.since);
  return { text: `${stuck} · ${action ? describeAction(action) : 'waiting to act'}`, tone: 'steward' };
}

function blockedChip(round: Round | undefined): Chip {
  const failure = round?.ending?.failure;
  if (failure) return { text: `Blocked: ${FAILURE_WORDS[failure.cause]}`, tone: 'needs_you' };
  return { text: round?.ending?.outcome === 'exited' ? 'Exited' : 'Stopped', tone: 'neutral' };
}

/** The few words on a card. A draft has none. */
export function chipOf(task: Task | null, incident: Incident | null): Chip | null {
  if (!task) return null;
  if (incident && incident.status !== 'resolved') return incidentChip(incident);
  const round = lastRound(task);
  const plain = (text: string): Chip => ({ text, tone: 'neutral' });
  switch (statusOf(task)) {
    case 'queued':
      return plain('Queued');
    case 'waiting':
      return { text: 'Question · needs you', tone: 'needs_you' };
    case 'blocked':
      return blockedChip(round);
    case 'review':
      return plain(round?.candidate?.publication === 'unchanged' ? 'Unverified · no changes' : 'Unverified');
    case 'done':
      return plain(task.closed?.as === 'merged' ? 'Merged' : 'Marked done');
    case 'cancelled':
      return plain('Cancelled');
    default:
      return plain(round?.phase === 'starting' ? 'Starting' : round?.phase === 'verifying' ? 'Finishing' : 'Working');
  }
}

function describeFinish(task: Task): string {
  const publication = lastRound(task)?.candidate?.publication;
  if (publication === 'unchanged') return 'Finished with no changes';
  return `Finished, unverified · ${publication === 'pushed' ? 'pushed' : 'left on the local branch'} ${task.branch}`;
}

function describeFailure(task: Task): string {
  const failure = lastRound(task)?.ending?.failure;
  return failure ? `Blocked: ${FAILURE_WORDS[failure.cause]} · ${failure.detail}` : 'Blocked';
}

const CHANGE_WORDS: Record<TaskChange['kind'], (task: Task) => string | null> = {
  admitted: () => 'Queued to run',
  edited: () => 'Edited',
  round_started: (task) => `Round ${task.rounds.length} started`,
  asked: () => 'The agent asked a question',
  answered: ({ change }) => (change.by ? 'Answered' : 'Answered in the terminal'),
  finished: describeFinish,
  stopped: () => 'Stopped',
  exited: () => 'The agent was exited in its terminal',
  failed: describeFailure,
  retried: () => 'Queued to retry',
  feedback: () => 'Sent back with feedback',
  merged: (task) => `Merged into ${task.base?.branch ?? 'its base'}`,
  marked_done: () => 'Marked done',
  cancelled: () => 'Cancelled',
  worktree_kept: (task) => `Worktree kept, because it holds the only copy of some work: ${task.worktree.path}`,
  worktree_removed: () => 'Worktree removed',
  noted: () => null,
};

/** The line in Activity for a task's latest change, or null when it is no news. */
export const describeChange = (task: Task): string | null => CHANGE_WORDS[task.change.kind](task);

const VERB_WORDS: Record<Verb, string> = {
  run: 'run',
  edit: 'edited',
  answer: 'answered',
  feedback: 'given feedback',
  retry: 'retried',
  stop: 'stopped',
  done: 'marked done',
  cancel: 'cancelled',
  delete: 'deleted',
};

const STATUS_WORDS: Partial<Record<TaskStatus, string>> = {
  draft: 'a draft',
  waiting: 'waiting for an answer',
  review: 'in review',
};

export const describeRefusal = (verb: Verb, status: TaskStatus): string =>
  `This card is ${STATUS_WORDS[status] ?? status}, so it cannot be ${VERB_WORDS[verb]}.`;
