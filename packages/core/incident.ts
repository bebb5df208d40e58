import { BREAKERS } from './govern/breakers.ts';
import { VIOLATION_KINDS } from './govern/verification.ts';
import type { Prompt } from './prompt.ts';
import { API_ERROR_REASONS, DIALOG_REASONS, QUOTA_REASONS } from './reading.ts';
import type { AgentName } from './settings.ts';
import type { Instant } from './time.ts';

export const INCIDENT_KINDS = [
  'api_error',
  'dialog',
  'permission_prompt',
  'quota',
  'silent',
  'session_ended',
  'trailer',
  'question',
  'background',
  'budget',
  'breaker',
  'violation',
  'runner_silent',
  'low_disk',
  'probe',
  'target',
  'rhythm',
  'unknown',
] as const;
export type IncidentKind = (typeof INCIDENT_KINDS)[number];

/** While an incident is open its reason says what went wrong; once escalated, why a person is needed. */
export const REASONS = [
  ...API_ERROR_REASONS,
  ...QUOTA_REASONS,
  ...DIALOG_REASONS,
  'question',
  'asked_in_prose',
  'permission_prompt',
  'no_activity',
  'idle',
  'long_wait',
  'screen_rule',
  'interrupted',
  'died',
  'worktree_gone',
  'attribution',
  'not_rewritten',
  'not_understood',
  'action_off',
  'action_failed',
  'limit_reached',
  'cannot_type',
  'shadow',
  'budget_spent',
  'ceiling_spent',
  'unpriced',
  'unheard',
  'flapping',
  'disk_low',
  'probe_failing',
  'repair_in_review',
  'repair_failed',
  'repair_did_not_help',
  'repairs_used_up',
  'ref_unreadable',
  'unobservable',
  'review_refused',
  'apply_failed',
  'not_serving',
  'cannot_run',
  ...BREAKERS,
  ...VIOLATION_KINDS,
] as const;
export type Reason = (typeof REASONS)[number];

export const INCIDENT_STATUSES = ['open', 'escalated', 'resolved'] as const;
export const RESOLUTIONS = [
  'moved',
  'cleared',
  'round_ended',
  'switched_off',
  'session_over',
  'adopted',
  'within_budget',
  'runner_back',
  'may_sleep',
  'runner_revoked',
  'runner_left',
  'room_made',
  'recovered',
  'unconfigured',
] as const;
export type Resolution = (typeof RESOLUTIONS)[number];

export const ACTION_NAMES = ['nudge', 'dismiss', 'resume', 'hold_push'] as const;
export type ActionName = (typeof ACTION_NAMES)[number];

/**
 * An action is recorded as `attempted` before it is made, and stays so if the runner dies before it can confirm.
 * A `shadowed` one was never made, and counts against no limit.
 */
export const ACTION_RESULTS = ['attempted', 'succeeded', 'failed', 'shadowed'] as const;
export type ActionResult = (typeof ACTION_RESULTS)[number];

/** The nudges that the two continue switches allow. Each has a limit of its own. */
export const OCCASIONS = ['reset', 'outage_probe', 'outage_over'] as const;
export type Occasion = (typeof OCCASIONS)[number];

export type Action = {
  action: ActionName;
  occasion: Occasion | null;
  at: Instant;
  result: ActionResult;
  /** Which of its kind this is in the round, from 1. */
  attempt: number;
};

export const NUDGES_PER_ROUND = 2;
export const RESUMES_PER_ROUND = 2;

/** Whose trouble it is: a task's round, a slot, a run, a duty, or else a host or the project itself. An adopted round also names the slot that it was. */
export type About = {
  projectId: string;
  agent: AgentName | null;
  taskId: string | null;
  round: number | null;
  slotId: string | null;
  runId: string | null;
  dutyId?: string;
};

export const subjectOf = ({ taskId, slotId, runId, dutyId }: About): string =>
  taskId ?? slotId ?? runId ?? dutyId ?? '';

export type Incident = About & {
  id: string;
  kind: IncidentKind;
  status: (typeof INCIDENT_STATUSES)[number];
  reason: Reason;
  openedAt: Instant;
  /** When the present kind of trouble began. */
  since: Instant;
  /** The kinds of trouble that it was before, oldest first. */
  earlier: { kind: IncidentKind; reason: Reason; since: Instant }[];
  escalatedAt: Instant | null;
  resolvedAt: Instant | null;
  resolution: Resolution | null;
  resetsAt: Instant | null;
  actions: Action[];
  /** The rule that read the session so, and what that rule looks for. Null when no reading is behind it. */
  evidence: { rule: string; why: string } | null;
  /** One line about an unknown screen, from the small model or fixed. It is only ever displayed. */
  note: string | null;
  /** The slot was stuck already when it was found. */
  atDiscovery: boolean;
  /** Session content: the pane's redacted tail. It leaves the host only where the project ships content. */
  excerpt: string | null;
  /** A round's latest permission prompt, where the project ships content. */
  prompt?: Prompt;
};

/** `updated` is news for the card only: an action's result, or another kind of trouble in the same incident. */
export const INCIDENT_CHANGES = ['opened', 'acted', 'escalated', 'resolved', 'updated'] as const;
export type IncidentChange = (typeof INCIDENT_CHANGES)[number];
