/** What the API returns. Scripts rely on these fields, so they are only ever added to. */
import {
  ACTION_NAMES,
  ACTION_RESULTS,
  COLUMNS,
  HINDRANCES,
  INCIDENT_KINDS,
  INCIDENT_STATUSES,
  PUBLICATIONS,
  REASONS,
  ROLES,
  ROUND_CAUSES,
  ROUND_OUTCOMES,
  ROUND_PHASES,
  TASK_STATUSES,
  TONES,
  VERBS,
  WORKTREE_STATES,
} from '@steward/core';
import { z } from 'zod';
import { cardFields, id, isoTime, settings } from '../fields.ts';
import { failure, tokens } from '../records.ts';

const role = z.enum(ROLES);
const projectRef = z.object({ id, name: z.string() });
const taskRef = z.object({ id, number: z.number(), title: z.string() });

export const meView = z.object({
  id,
  name: z.string(),
  /** Null until the owner chooses one. */
  email: z.string().nullable(),
  /** The person who runs this Steward. Only they can add a project, since that reaches into the host. */
  isOwner: z.boolean(),
  hasPassword: z.boolean(),
});
export type MeView = z.output<typeof meView>;

export const tokenView = z.object({ id, name: z.string(), createdAt: isoTime, lastUsedAt: isoTime.nullable() });
export type TokenView = z.output<typeof tokenView>;

export const memberView = z.object({ id, name: z.string(), email: z.string().nullable(), role });
export type MemberView = z.output<typeof memberView>;

export const invitationView = z.object({ id, role, createdAt: isoTime, expiresAt: isoTime });
export type InvitationView = z.output<typeof invitationView>;

export const checkoutView = z.object({
  runner: z.object({ id, name: z.string(), connected: z.boolean() }),
  path: z.string(),
  remote: z.string().nullable(),
  baseBranch: z.string(),
  setup: z.array(z.string()),
  copy: z.array(z.string()),
  hindrance: z.object({ kind: z.enum(HINDRANCES), instruction: z.string() }).nullable(),
});
export type CheckoutView = z.output<typeof checkoutView>;

export const projectView = projectRef.extend({
  /** The reader's own role. */
  role,
  settings,
  checkouts: z.array(checkoutView),
  needsYou: z.number(),
});
export type ProjectView = z.output<typeof projectView>;

export const incidentView = z.object({
  id,
  project: projectRef,
  taskId: id.nullable(),
  task: taskRef.nullable(),
  round: z.number().nullable(),
  kind: z.enum(INCIDENT_KINDS),
  status: z.enum(INCIDENT_STATUSES),
  reason: z.enum(REASONS),
  /** The kind and reason in words. */
  summary: z.string(),
  openedAt: isoTime,
  escalatedAt: isoTime.nullable(),
  resolvedAt: isoTime.nullable(),
  /** How it ended, in words. */
  resolution: z.string().nullable(),
  resetsAt: isoTime.nullable(),
  actions: z.array(
    z.object({ action: z.enum(ACTION_NAMES), at: isoTime, result: z.enum(ACTION_RESULTS), attempt: z.number() }),
  ),
  excerpt: z.string().nullable(),
});
export type IncidentView = z.output<typeof incidentView>;

export const cardView = cardFields.omit({ brief: true }).extend({
  id,
  number: z.number(),
  project: projectRef,
  status: z.enum(TASK_STATUSES),
  column: z.enum(COLUMNS),
  /** Cards are listed by rising position. */
  position: z.number(),
  chip: z.object({ text: z.string(), tone: z.enum(TONES) }).nullable(),
  /** What the card waits on a person for: the open question, the incident, or the failure. */
  need: z.object({ text: z.string(), since: isoTime }).nullable(),
  /** What the reader may do with it now. Empty for a viewer. */
  verbs: z.array(z.enum(VERBS)),
  /** The newest command that the runner has yet to acknowledge. */
  pending: z.enum(VERBS).nullable(),
  /** Why the runner refused the newest command, if it did. */
  refusal: z.string().nullable(),
  branch: z.string().nullable(),
  createdAt: isoTime,
  updatedAt: isoTime,
});
export type CardView = z.output<typeof cardView>;

export const roundView = z.object({
  number: z.number(),
  cause: z.enum(ROUND_CAUSES),
  by: z.string(),
  feedback: z.string().nullable(),
  phase: z.enum(ROUND_PHASES),
  agent: z.string(),
  model: z.string().nullable(),
  startedAt: isoTime,
  endedAt: isoTime.nullable(),
  outcome: z.enum(ROUND_OUTCOMES).nullable(),
  failure: failure.nullable(),
  questions: z.array(
    z.object({
      text: z.string(),
      askedAt: isoTime,
      answer: z.object({ text: z.string().nullable(), by: z.string().nullable(), at: isoTime }).nullable(),
    }),
  ),
  candidate: z
    .object({ commit: z.string(), summary: z.string(), publication: z.enum(PUBLICATIONS).nullable() })
    .nullable(),
});
export type RoundView = z.output<typeof roundView>;

export const cardDetail = cardView.extend({
  brief: z.string(),
  runner: z.object({ id, name: z.string(), connected: z.boolean() }).nullable(),
  base: z.object({ branch: z.string(), commit: z.string() }).nullable(),
  worktree: z.object({ state: z.enum(WORKTREE_STATES), path: z.string() }).nullable(),
  rounds: z.array(roundView),
  /** Newest first. */
  incidents: z.array(incidentView),
});
export type CardDetail = z.output<typeof cardDetail>;

export const ACTIVITY_TYPES = ['steward', 'card', 'project'] as const;
/** The events of type `steward`. A card's are the task changes and `created`; a project's are about settings and members. */
export const STEWARD_EVENTS = ['opened', 'action_taken', 'needs_you', 'resolved'] as const;

export const activityView = z.object({
  id: z.string(),
  at: isoTime,
  type: z.enum(ACTIVITY_TYPES),
  event: z.string(),
  text: z.string(),
  /** A person's name, or null for Steward and the agent. */
  by: z.string().nullable(),
  project: projectRef,
  task: taskRef.nullable(),
  incidentId: id.nullable(),
});
export type ActivityView = z.output<typeof activityView>;

export const notificationView = z.object({
  id,
  at: isoTime,
  text: z.string(),
  read: z.boolean(),
  /** Whether what it told of is over. */
  settled: z.boolean(),
  project: projectRef,
  task: taskRef.nullable(),
});
export type NotificationView = z.output<typeof notificationView>;

const digestLine = z.object({ taskId: id, number: z.number(), title: z.string(), text: z.string(), at: isoTime });

export const digestView = z.object({
  project: projectRef,
  /** True for the day so far, which is worked out on request and never stored. */
  preview: z.boolean(),
  from: isoTime,
  to: isoTime,
  /** Cards that were finished, merged or marked done. */
  done: z.array(digestLine),
  /** Every incident of the period with what was done about it, those still live first. */
  stuck: z.array(
    digestLine.extend({ incidentId: id, kind: z.enum(INCIDENT_KINDS), status: z.enum(INCIDENT_STATUSES) }),
  ),
  /** Questions, blocked and stuck cards, and reviews, as of the period's end. */
  waiting: z.array(digestLine),
  spend: z.object({
    totalTokens: z.number(),
    /** Null while any model in it has no price: an unknown cost is never zero. */
    costMicroUsd: z.number().nullable(),
    models: z.array(z.object({ model: z.string(), tokens })),
  }),
});
export type DigestView = z.output<typeof digestView>;

/** Tells a browser what to fetch again. `hello` opens every stream and `ping` keeps it open. */
export const liveEvent = z.object({
  topic: z.enum(['hello', 'ping', 'tasks', 'project', 'notifications']),
  projectId: id.nullable(),
});
export type LiveEvent = z.output<typeof liveEvent>;
