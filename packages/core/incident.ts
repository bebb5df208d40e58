import { API_ERROR_REASONS, DIALOG_REASONS, QUOTA_REASONS } from './reading.ts';
import type { Instant } from './time.ts';

export const INCIDENT_KINDS = [
  'api_error',
  'dialog',
  'permission_prompt',
  'quota',
  'silent',
  'session_ended',
  'trailer',
  'unknown',
] as const;
export type IncidentKind = (typeof INCIDENT_KINDS)[number];

/** While an incident is open its reason says what went wrong; once escalated, why a person is needed. */
export const REASONS = [
  ...API_ERROR_REASONS,
  ...QUOTA_REASONS,
  ...DIALOG_REASONS,
  'question',
  'permission_prompt',
  'no_activity',
  'idle',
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
] as const;
export type Reason = (typeof REASONS)[number];

export const INCIDENT_STATUSES = ['open', 'escalated', 'resolved'] as const;
export const RESOLUTIONS = ['moved', 'cleared', 'round_ended', 'switched_off'] as const;
export type Resolution = (typeof RESOLUTIONS)[number];

export const ACTION_NAMES = ['nudge', 'dismiss', 'resume', 'hold_push'] as const;
export type ActionName = (typeof ACTION_NAMES)[number];

/** An action is recorded as `attempted` before it is made, and stays so if the runner dies before it can confirm. */
export const ACTION_RESULTS = ['attempted', 'succeeded', 'failed'] as const;
export type ActionResult = (typeof ACTION_RESULTS)[number];

export type Action = {
  action: ActionName;
  at: Instant;
  result: ActionResult;
  /** Which of its kind this is in the round, from 1. */
  attempt: number;
};

export const NUDGES_PER_ROUND = 2;
export const RESUMES_PER_ROUND = 2;

export type Incident = {
  id: string;
  projectId: string;
  taskId: string;
  round: number;
  kind: IncidentKind;
  status: (typeof INCIDENT_STATUSES)[number];
  reason: Reason;
  openedAt: Instant;
  /** When the present kind of trouble began. */
  since: Instant;
  escalatedAt: Instant | null;
  resolvedAt: Instant | null;
  resolution: Resolution | null;
  resetsAt: Instant | null;
  actions: Action[];
  /** Session content: the pane's redacted tail. It leaves the host only where the project ships content. */
  excerpt: string | null;
};

/** `updated` is news for the card only: an action's result, or another kind of trouble in the same incident. */
export const INCIDENT_CHANGES = ['opened', 'acted', 'escalated', 'resolved', 'updated'] as const;
export type IncidentChange = (typeof INCIDENT_CHANGES)[number];
