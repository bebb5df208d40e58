/** The sentences that Steward writes for people: what happened, what it did, what is left for you. */

import type { Hold } from './account.ts';
import { DISK_BYTES, GB, SILENT_MS, STEADY_MS } from './alarms.ts';
import type { Verb } from './board.ts';
import { BREAKERS } from './govern/breakers.ts';
import {
  type Action,
  type Incident,
  type IncidentKind,
  NUDGES_PER_ROUND,
  type Occasion,
  RESUMES_PER_ROUND,
  type Reason,
  type Resolution,
} from './incident.ts';
import { isPushInDoubt } from './landing.ts';
import { describeMove } from './moving.ts';
import { denialIn, describePrompt } from './prompt.ts';
import { BREAKER_WORDS, describeChecked, describeRed, finishOf } from './proof-wording.ts';
import type { Halt } from './queue.ts';
import type { AgentName } from './settings.ts';
import { isSpendHalt } from './spend/budget.ts';
import { describeReport, findingsOf, proseOf } from './standing/procedure-run.ts';
import {
  type Failure,
  type Hindrance,
  lastRound,
  openPause,
  type Round,
  statusOf,
  type Task,
  type TaskChange,
  type TaskStatus,
} from './task.ts';
import { minutes } from './time.ts';

const GIST_CHARS = 200;

/** The start of a long text, on one line. */
export function gistOf(text: string): string {
  const characters = [...text.replace(/[\s\p{Cc}]+/gu, ' ').trim()];
  return characters.length > GIST_CHARS ? `${characters.slice(0, GIST_CHARS - 1).join('')}…` : characters.join('');
}

export const KIND_WORDS: Record<IncidentKind, string> = {
  api_error: 'API error',
  dialog: 'dialog',
  permission_prompt: 'permission prompt',
  quota: 'quota',
  silent: 'silent',
  session_ended: 'session ended',
  trailer: 'Claude trailer',
  question: 'question',
  background: 'background wait',
  budget: 'budget',
  breaker: 'breaker',
  violation: 'violation',
  runner_silent: 'runner silent',
  low_disk: 'low disk',
  probe: 'failing',
  target: 'not live',
  rhythm: 'not running',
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
  asked_in_prose: 'the agent ended its turn with a question',
  long_wait: 'it has waited on background work for too long',
  screen_rule: 'one of your screen rules matched',
  shadow: 'shadow mode is on, so Steward did nothing',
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
  budget_spent: 'the project’s daily budget is spent',
  ceiling_spent: 'the daily ceiling across all projects is spent',
  unpriced: 'a model has no price, so the dollar limit cannot count it',
  unheard: `nothing was heard for ${SILENT_MS / minutes(1)} min, so its sessions are unwatched`,
  flapping: `it keeps losing touch, and this stays until it has been steady for ${STEADY_MS / minutes(1)} min`,
  disk_low: `under ${DISK_BYTES.low / GB} GB is free, so make room or close cards`,
  probe_failing: 'its check keeps failing',
  repair_in_review: 'a repair is ready, so review and merge it',
  cannot_run: 'its input or its instructions cannot be read',
  ref_unreadable: 'its ref cannot be read',
  unobservable: 'its driver cannot say what is there',
  review_refused: 'the revision did not pass its review',
  apply_failed: 'the apply failed, and is not tried again until you run it or a newer commit comes',
  not_serving: 'the wanted revision is not there and healthy',
  repair_failed: 'two repairs have failed',
  repair_did_not_help: 'a repair landed and did not help',
  repairs_used_up: 'today’s repairs are used up',
  iterations: 'its iterations are used up',
  no_progress: 'it is making no progress',
  run_budget: 'its budget is spent',
  daily_ceiling: 'today’s budget is spent',
  forbidden_path: 'the agent touched a forbidden path',
  contract_changed: 'the agent changed the contract',
  node_modules: 'the agent tampered with node_modules',
};

export function describeReason(incident: Pick<Incident, 'kind' | 'reason' | 'prompt'>): string {
  const { kind, reason } = incident;
  if (kind === 'trailer' && reason === 'action_off') return 'holding is switched off, so the push went out';
  if (kind === 'trailer' && reason === 'shadow') return 'shadow mode is on, so the push went out';
  if (kind === 'api_error' && reason === 'limit_reached') return `it came back after ${NUDGES_PER_ROUND} nudges`;
  if (kind === 'session_ended' && reason === 'limit_reached') return `it died again after ${RESUMES_PER_ROUND} resumes`;
  if (kind !== 'budget' && isSpendHalt(reason)) {
    return `${REASON_WORDS[reason]}, so its ${kind === 'session_ended' ? 'resume' : 'nudge'} waits`;
  }
  return describePrompt(incident) ?? REASON_WORDS[reason];
}

/** After a Deny the session is silent, but its prompt is what a person knows it by. */
export const describeKind = (incident: Pick<Incident, 'kind' | 'reason' | 'prompt'>): string =>
  KIND_WORDS[incident.kind === 'silent' && denialIn(incident) ? 'permission_prompt' : incident.kind];

/** "API error · it came back after 2 nudges" */
export const describeTrouble = (incident: Pick<Incident, 'kind' | 'reason' | 'prompt'>): string =>
  `${describeKind(incident)} · ${describeReason(incident)}`;

const OCCASION_WORDS: Record<Occasion, string> = {
  reset: 'continued at the reset',
  outage_probe: 'tried again',
  outage_over: 'continued after the outage',
};

/** "nudged 1/2", or in shadow mode "would have nudged" */
export function describeAction({ action, occasion, attempt, result }: Omit<Action, 'at'>): string {
  const did = { nudge: 'nudged', resume: 'resumed', dismiss: 'dismissed', hold_push: 'held the push' }[action];
  if (result === 'shadowed') return `would have ${occasion ? OCCASION_WORDS[occasion] : did}`;
  if (occasion) return OCCASION_WORDS[occasion];
  if (action === 'nudge') return `${did} ${attempt}/${NUDGES_PER_ROUND}`;
  if (action === 'resume') return `${did} ${attempt}/${RESUMES_PER_ROUND}`;
  return action === 'hold_push' ? 'push held' : did;
}

const RESOLUTION_WORDS: Record<Resolution, string> = {
  moved: 'the work moved again',
  cleared: 'it is out of the way',
  round_ended: 'the round ended',
  switched_off: 'Steward was switched off',
  session_over: 'the session is over',
  adopted: 'it became a card',
  within_budget: 'it is within the budget again',
  runner_back: 'it is back',
  may_sleep: 'it is a laptop, which may sleep',
  runner_revoked: 'it was revoked',
  runner_left: 'it no longer works for this project',
  room_made: 'there is room again',
  recovered: 'it has recovered',
  unconfigured: 'it is no longer in runner.yaml',
};

export const describeResolution = ({ resolution }: Pick<Incident, 'resolution'>): string =>
  RESOLUTION_WORDS[resolution ?? 'moved'];

export const AGENT_WORDS: Record<AgentName, string> = { claude: 'Claude Code', codex: 'Codex', glm: 'GLM' };

/** Stands in for a question that the agent asked in prose, since its words are session content. */
export const PROSE_QUESTION =
  'The agent ended its turn with a question. Read it in its terminal, and answer there or here.';

/** Said of an unknown screen until, or unless, the small model says better. */
export const UNKNOWN_SCREEN = 'The session shows a screen that no rule describes.';

export const FAILURE_WORDS: Record<Failure['cause'], string> = {
  worktree_failed: 'could not get the code',
  setup_failed: 'set-up failed',
  launch_failed: 'the agent did not start',
  unavailable: 'the agent was unavailable',
  session_died: 'the session died',
  push_failed: 'push failed',
  contract_refused: 'contract refused',
  contract_moved: 'the contract has changed',
  gate_could_not_run: 'a gate could not run',
  no_verdict: 'a review gave no verdict',
  breaker: 'a breaker tripped',
  violation: 'contract violated',
};

const HOW_TO_GET: Record<AgentName, string> = {
  claude: 'Claude Code is not on the runner’s PATH. Install it with `npm install -g @anthropic-ai/claude-code`',
  codex: 'Codex is not on the runner’s PATH. Install it with `npm install -g @openai/codex`',
  glm: 'GLM needs Claude Code on the runner’s PATH, and `glm` in runner.yaml with a token file that can be read. Set that up',
};

/** The one instruction that lets a checkout's queued cards start. */
export function describeHindrance(hindrance: Hindrance, path: string, agent: AgentName): string {
  switch (hindrance) {
    case 'untrusted':
      return `${AGENT_WORDS[agent]} does not trust this repository yet. Run \`${agent}\` once in ${path} and accept; queued cards then start by themselves.`;
    case 'agent_missing':
      return `${HOW_TO_GET[agent]}; queued cards then start by themselves.`;
    case 'repository_missing':
      return `There is no repository at ${path} any more. Put it back, or correct its path in runner.yaml.`;
  }
}

/** "Queued · Codex is at its usage limit" */
export function describeHold({ kind }: Hold, agent: AgentName): string {
  const why = { limited: 'is at its usage limit', logged_out: 'is logged out', reserve: 'is down to your reserve' };
  return `Queued · ${AGENT_WORDS[agent]} ${why[kind]}`;
}

export const HALT_WORDS: Record<Halt, string> = {
  paused: 'the project is paused',
  budget_spent: 'the daily budget is spent',
  ceiling_spent: 'the daily ceiling is spent',
};

/** `steward` is amber: Steward is on it. `needs_you` is red, and `proven` green. */
export const TONES = ['neutral', 'steward', 'needs_you', 'proven'] as const;
export type Chip = { text: string; tone: (typeof TONES)[number] };

function stopChip(kind: 'breaker' | 'violation', reason: string | undefined): Chip {
  const breaker = BREAKERS.find((each) => each === reason);
  const words = kind === 'violation' ? 'Violation' : breaker ? `Breaker: ${BREAKER_WORDS[breaker]}` : 'Breaker';
  return { text: `${words} · needs you`, tone: 'needs_you' };
}

/** A breaker or a violation: it ends a round, and has an incident of its own. */
export const isStop = (cause: string | undefined): cause is 'breaker' | 'violation' =>
  cause === 'breaker' || cause === 'violation';

export function incidentChip(incident: Incident): Chip {
  if (isStop(incident.kind)) return stopChip(incident.kind, incident.reason);
  const waits = { question: 'Question', background: 'Long background wait' } as Partial<Record<IncidentKind, string>>;
  const isDenied = incident.kind === 'silent' && denialIn(incident);
  const stuck = isDenied ? 'Denied' : (waits[incident.kind] ?? `Stuck: ${KIND_WORDS[incident.kind]}`);
  if (incident.status === 'escalated') return { text: `${stuck} · needs you`, tone: 'needs_you' };
  const action = incident.actions.findLast(({ at }) => at >= incident.since);
  return { text: `${stuck} · ${action ? describeAction(action) : 'waiting to act'}`, tone: 'steward' };
}

function blockedChip({ proof }: Task, round: Round | undefined): Chip {
  const failure = round?.ending?.failure;
  if (isStop(failure?.cause)) return stopChip(failure.cause, proof?.reason);
  if (failure) return { text: `Blocked: ${FAILURE_WORDS[failure.cause]}`, tone: 'needs_you' };
  const stopped = round?.slotId ? 'Released' : proof?.outcome === 'rejected' ? 'Rejected' : 'Stopped';
  return { text: round?.ending?.outcome === 'exited' ? 'Exited' : stopped, tone: 'neutral' };
}

/** "Repairing 2/8" is the second of eight iterations, which the agent is working on. */
function runningChip(task: Task, round: Round | undefined): Chip {
  const { loop, change } = task;
  const onIt = (text: string): Chip => ({ text, tone: 'steward' });
  if (round?.phase === 'starting') return { text: 'Starting', tone: 'neutral' };
  if (round?.phase === 'verifying') {
    if (isPushInDoubt(task)) return onIt('Landing');
    return loop?.contract.gates.length ? onIt('Verifying') : { text: 'Finishing', tone: 'neutral' };
  }
  if (round?.owed === 'conflict' || change.kind === 'conflicted') return onIt('Resolving a conflict');
  if (!loop?.last || !describeRed(loop.last)) return { text: 'Working', tone: 'neutral' };
  return onIt(`Repairing ${Math.min(loop.iterations.length + 1, loop.limits.iterations)}/${loop.limits.iterations}`);
}

/** The few words on a card. A draft has none. */
export function chipOf(task: Task | null, incident: Incident | null): Chip | null {
  if (!task) return null;
  if (incident && incident.status !== 'resolved') return incidentChip(incident);
  const round = lastRound(task);
  const plain = (text: string): Chip => ({ text, tone: 'neutral' });
  switch (statusOf(task)) {
    case 'proposed':
      return { text: 'Proposed · needs you', tone: 'needs_you' };
    case 'queued':
      return plain('Queued');
    case 'waiting':
      return { text: `${openPause(task) ? 'Approval' : 'Question'} · needs you`, tone: 'needs_you' };
    case 'blocked':
      return blockedChip(task, round);
    case 'review':
      if (finishOf(task) === 'proven') return { text: 'Proven', tone: 'proven' };
      return plain(finishOf(task) === 'unchanged' ? 'Unverified · no changes' : 'Unverified');
    case 'done':
      if (task.liveOn?.length) return { text: `Live on ${task.liveOn.join(', ')}`, tone: 'proven' };
      if (finishOf(task) === 'landed') return { text: 'Landed', tone: 'proven' };
      if (task.closed?.as === 'reported') return plain(describeReport(task));
      return plain(task.closed?.as === 'merged' ? 'Merged' : 'Marked done');
    case 'cancelled':
      return plain(task.closed?.as === 'rejected' ? 'Rejected' : 'Cancelled');
    default:
      return runningChip(task, round);
  }
}

function describeFinish(task: Task): string {
  const publication = lastRound(task)?.candidate?.publication;
  if (publication === 'unchanged') return 'Finished with no changes';
  const where = publication === 'pushed' ? 'pushed' : 'left on the local branch';
  return `Finished, ${finishOf(task) === 'proven' ? 'proven' : 'unverified'} · ${where} ${task.branch}`;
}

function describeSendingBack({ loop }: Task): string {
  if (!loop?.last) return 'Sent back to the agent';
  const { last, iterations, limits } = loop;
  return `Iteration ${iterations.length} of ${limits.iterations}: ${describeChecked(last)} · sent back to the agent`;
}

function describeLanding({ base, landing, closed }: Task): string {
  const commit = landing ? ` as ${landing.commit.slice(0, 7)}` : '';
  return withNote(`Proven, and landed on ${base?.branch ?? 'its base'}${commit}`, closed?.note);
}

function describeFailure(task: Task): string {
  const failure = lastRound(task)?.ending?.failure;
  return failure ? `Blocked: ${FAILURE_WORDS[failure.cause]} · ${failure.detail}` : 'Blocked';
}

const withNote = (words: string, note: string | null | undefined): string =>
  note ? `${words} · ${gistOf(note)}` : words;

const CHANGE_WORDS: Record<TaskChange['kind'], (task: Task) => string | null> = {
  admitted: () => 'Queued to run',
  proposed: () => 'Proposed',
  confirmed: () => 'Confirmed, and queued to run',
  rejected: ({ closed }) => withNote('Rejected', closed?.note),
  note_added: ({ notes }) => withNote('Added a note', notes.at(-1)?.text),
  adopted: () => 'Adopted a session that was started by hand',
  continued: () => 'Told to continue',
  edited: () => 'Edited',
  round_started: (task) => `Round ${task.rounds.length} started`,
  asked: () => 'The agent asked a question',
  answered: ({ change }) => (change.by ? 'Answered' : 'Answered in the terminal'),
  sent_back: describeSendingBack,
  conflicted: ({ base }) => `It conflicts with ${base?.branch ?? 'its base'} · sent back to the agent`,
  ack_requested: ({ loop }) => `Waiting for approval · ${describeChecked(loop?.last ?? null)}`,
  approved: ({ loop }) => (loop?.approval ? `Approved tree ${loop.approval.tree.slice(0, 7)}` : 'Approved'),
  work_rejected: ({ notes, change }) => withNote('Rejected', notes.findLast(({ at }) => at === change.at)?.text),
  granted: () => 'Granted more, and queued to run',
  finished: describeFinish,
  stopped: (task) => (lastRound(task)?.slotId ? 'Released, and left running' : 'Stopped'),
  exited: () => 'The agent was exited in its terminal',
  failed: describeFailure,
  retried: ({ notes, change }) => withNote('Queued to retry', notes.findLast(({ at }) => at === change.at)?.text),
  fell_back: (task) => `${lastRound(task)?.ending?.failure?.detail} · going to the next provider`,
  feedback: () => 'Sent back with feedback',
  issue_linked: ({ forge }) => `Linked to issue #${forge.issue?.number}`,
  issue_unlinked: () => 'Unlinked from its issue',
  issue_created: ({ forge }) => `Issue #${forge.issue?.number} created`,
  issue_skipped: () => 'No issue was created, because the repository has issues switched off',
  pull_request_opened: ({ forge }) => `Pull request #${forge.pullRequest?.number} is open`,
  pull_request_closed: ({ forge }) => `Pull request #${forge.pullRequest?.number} was closed without merging`,
  merged: ({ base, forge: { pullRequest } }) =>
    `Merged into ${(pullRequest?.state === 'merged' ? pullRequest.base : base?.branch) ?? 'its base'}`,
  landed: describeLanding,
  reported: (task) => withNote(describeReport(task), proseOf(findingsOf(task) ?? '')),
  went_live: ({ liveOn }) => `Live on ${liveOn?.at(-1)}`,
  marked_done: () => 'Marked done',
  cancelled: ({ closed }) => withNote('Cancelled', closed?.note),
  worktree_kept: (task) => `Worktree kept, because it holds the only copy of some work: ${task.worktree.path}`,
  brief_revised: () => 'The agent revised the brief',
  moved: describeMove,
  moved_away: describeMove,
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
  continue: 'continued',
  note: 'given a note',
  confirm: 'confirmed',
  reject: 'rejected',
  open_pull_request: 'given a pull request',
  approve: 'approved',
  grant: 'granted more',
};

const STATUS_WORDS: Partial<Record<TaskStatus, string>> = {
  draft: 'a draft',
  waiting: 'waiting on a person',
  review: 'in review',
};

export const describeRefusal = (verb: Verb, status: TaskStatus): string =>
  status === VERB_WORDS[verb]
    ? `This card is ${status} already.`
    : `This card is ${STATUS_WORDS[status] ?? status}, so it cannot be ${VERB_WORDS[verb]}.`;
