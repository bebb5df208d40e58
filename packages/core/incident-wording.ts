/** What Steward says of an incident: what went wrong, what it did, and how it ended. */
import { DISK_BYTES, GB, SILENT_MS, STEADY_MS } from './alarms.ts';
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
import { denialIn, describePrompt } from './prompt.ts';
import { isSpendHalt } from './spend/budget.ts';
import { minutes } from './time.ts';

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
