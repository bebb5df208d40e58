/** What the API returns. Scripts rely on these fields, so they are only ever added to. */

import {
  ACTION_NAMES,
  ACTION_RESULTS,
  AGENT_NAMES,
  COLUMNS,
  HINDRANCES,
  HOLD_KINDS,
  INCIDENT_KINDS,
  INCIDENT_STATUSES,
  NOT_DIRECT_REASONS,
  OCCASIONS,
  ORIGIN_KINDS,
  PUBLICATIONS,
  REASONS,
  ROLES,
  ROUND_CAUSES,
  ROUND_OUTCOMES,
  ROUND_PHASES,
  STATES,
  TASK_STATUSES,
  TONES,
  UNWATCHED_CAUSES,
  VERBS,
  WORKTREE_STATES,
} from '@steward/core';
import { z } from 'zod';
import { cardFields, id, isoTime, settings } from '../fields.ts';
import { forgeRecord, issueRecord, pullRequestRecord } from '../forge.ts';
import { stopProof, taskLoop } from '../proof.ts';
import { failure, proposal } from '../records.ts';
import { spendFigure } from '../spend.ts';
import { procedureRun } from '../standing/procedure.ts';
import { projectRef, taskRef } from './route.ts';
import { cardSpend } from './spend.ts';

const role = z.enum(ROLES);

const runnerRef = z.object({ id, name: z.string(), connected: z.boolean() });
const chip = z.object({ text: z.string(), tone: z.enum(TONES) });
const agent = z.enum(AGENT_NAMES);
/** Set while its runner is out of touch, so that what it shows may no longer be true. `runner` is a name. */
const unwatched = z.object({ cause: z.enum(UNWATCHED_CAUSES), runner: z.string(), since: isoTime }).nullable();

export const meView = z.object({
  id,
  name: z.string(),
  /** Null until the owner chooses one. */
  email: z.string().nullable(),
  /** The person who runs this Steward. Only they can add a project, since that reaches into the host. */
  isOwner: z.boolean(),
  hasPassword: z.boolean(),
  /** The time zone of their digests and quiet hours. Null, until their browser tells it, means the server's. */
  zone: z.string().nullable(),
  /** Null unless away mode is on. */
  awaySince: isoTime.nullable(),
});
export type MeView = z.output<typeof meView>;

export const tokenView = z.object({ id, name: z.string(), createdAt: isoTime, lastUsedAt: isoTime.nullable() });
export type TokenView = z.output<typeof tokenView>;

export const memberView = z.object({ id, name: z.string(), email: z.string().nullable(), role });
export type MemberView = z.output<typeof memberView>;

export const invitationView = z.object({ id, role, createdAt: isoTime, expiresAt: isoTime });
export type InvitationView = z.output<typeof invitationView>;

/** `problem` is why the last exchange with it failed. */
const taskRemoteView = z.object({ address: z.string(), problem: z.string().nullable() });
export type TaskRemoteView = z.output<typeof taskRemoteView>;

export const checkoutView = z.object({
  runner: runnerRef,
  path: z.string(),
  remote: z.string().nullable(),
  baseBranch: z.string(),
  setup: z.array(z.string()),
  copy: z.array(z.string()),
  /** Whether runner.yaml lets `publish: direct` take effect here. */
  allowDirect: z.boolean(),
  /** Its repository on GitHub, if it is there. */
  forge: forgeRecord.nullable(),
  taskRemote: taskRemoteView.nullable(),
  /** The Unix user that agents run as. Absent where that is the runner's own. */
  agentUser: z.string().optional(),
  providers: z.object({ agents: z.array(agent), fallback: z.boolean() }).optional(),
  /** What keeps the project's own agent, or a queued card's, from starting. */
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

const named = runnerRef.omit({ connected: true });

/** `joins` is the project with the same remote, which the checkout would be added to. */
export const proposalView = proposal.extend({ runner: named, joins: projectRef.nullable() });
export type ProposalView = z.output<typeof proposalView>;

export const incidentView = z.object({
  id,
  project: projectRef,
  taskId: id.nullable(),
  task: taskRef.nullable(),
  round: z.number().nullable(),
  slotId: id.nullable(),
  runId: id.nullable(),
  /** The probe or target. */
  dutyId: id.nullable(),
  /** The runner, for trouble with a host itself. */
  hostId: id.nullable(),
  /** The card's title, the slot's tmux target, the run's kind, the duty's kind and name, or the runner's name. */
  subject: z.string(),
  agent: agent.nullable(),
  kind: z.enum(INCIDENT_KINDS),
  status: z.enum(INCIDENT_STATUSES),
  reason: z.enum(REASONS),
  /** The kind and reason in words. */
  summary: z.string(),
  /** What it was before it became that, oldest first. */
  earlier: z.array(z.object({ summary: z.string(), since: isoTime })),
  openedAt: isoTime,
  /** When the present kind of trouble began. */
  since: isoTime,
  escalatedAt: isoTime.nullable(),
  resolvedAt: isoTime.nullable(),
  /** How it ended, in words. */
  resolution: z.string().nullable(),
  resetsAt: isoTime.nullable(),
  actions: z.array(
    z.object({
      action: z.enum(ACTION_NAMES),
      occasion: z.enum(OCCASIONS).nullable(),
      at: isoTime,
      result: z.enum(ACTION_RESULTS),
      attempt: z.number(),
    }),
  ),
  /** The rule that matched and why, as `steward explain` prints them. */
  rule: z.string().nullable(),
  why: z.string().nullable(),
  /** One line about an unknown screen. It may be a model's. */
  note: z.string().nullable(),
  /** The switch, now off, that would let Steward continue this by itself. */
  offer: z.enum(['continueAtReset', 'continueAfterOutage']).nullable(),
  excerpt: z.string().nullable(),
});
export type IncidentView = z.output<typeof incidentView>;

/** A row of the Fleet page. */
export const sessionView = z.object({
  /** The task's, slot's or run's id. */
  id,
  type: z.enum(['round', 'slot', 'run']),
  project: projectRef,
  runner: runnerRef,
  agent: agent.nullable(),
  /** The card's title, the slot's tmux target, or the run's kind. */
  name: z.string(),
  chip,
  unwatched,
  /** A slot's latest reading. */
  state: z.enum(STATES).nullable(),
  startedAt: isoTime,
  endedAt: isoTime.nullable(),
  task: taskRef.nullable(),
  /** Where a slot, or an adopted round, is in tmux. */
  pane: z.object({ id: z.string(), target: z.string(), socket: z.string(), folder: z.string() }).nullable(),
  run: z.object({ program: z.string(), exitCode: z.number().nullable(), signal: z.string().nullable() }).nullable(),
  totalTokens: z.number(),
  spend: spendFigure,
  incident: incidentView.nullable(),
  /** Whether the reader may adopt it now. */
  adoptable: z.boolean(),
  /** It matches the project's slot pattern. */
  orchestrated: z.boolean(),
});
export type SessionView = z.output<typeof sessionView>;

const usageWindow = z.object({ usedPercent: z.number(), resetsAt: isoTime.nullable() }).nullable();

export const accountView = z.object({
  runner: runnerRef,
  agent,
  /** Null where the CLI reports none, and once the window has reset. */
  fiveHour: usageWindow,
  weekly: usageWindow,
  hold: z.object({ kind: z.enum(HOLD_KINDS), until: isoTime.nullable() }).nullable(),
});
export type AccountView = z.output<typeof accountView>;

/** What became of each of several sessions. One refusal does not stop the others. */
export const outcomesView = z.array(
  z.object({ id, name: z.string(), task: taskRef.nullable(), refusal: z.string().nullable() }),
);
export type OutcomesView = z.output<typeof outcomesView>;

/** How often each switch would have acted in shadow mode, over the last 30 days. */
export const shadowTally = z.record(
  z.enum(['nudge', 'dismiss', 'resume', 'holdPushes', 'continueAtReset', 'continueAfterOutage']),
  z.number(),
);
export type ShadowTally = z.output<typeof shadowTally>;

export const cardView = cardFields.omit({ brief: true }).extend({
  id,
  number: z.number(),
  project: projectRef,
  status: z.enum(TASK_STATUSES),
  column: z.enum(COLUMNS),
  /** Cards are listed by rising position. */
  position: z.number(),
  chip: chip.nullable(),
  unwatched,
  /** What the card waits on a person for: the open question, the incident, or the failure. */
  need: z.object({ text: z.string(), since: isoTime }).nullable(),
  /** Whether it is stuck on a permission prompt, which `GET /tasks/{id}/prompt` then shows. */
  onPrompt: z.boolean(),
  /** The targets that have been seen serving its work. */
  liveOn: z.array(z.string()),
  /** The tree that waits for Approve or Reject, which each of them names. */
  pausedTree: z.string().nullable(),
  /** What the reader may do with it now. Empty for a viewer. */
  verbs: z.array(z.enum(VERBS)),
  /** The newest command that the runner has yet to acknowledge. */
  pending: z.enum(VERBS).nullable(),
  /** Why the runner refused the newest command, if it did. */
  refusal: z.string().nullable(),
  /** Null for a draft. */
  runnerName: z.string().nullable(),
  /** What filed it, when no person did. */
  origin: z.object({ kind: z.enum(ORIGIN_KINDS), name: z.string() }).nullable(),
  /** The conversation that hears its result. */
  owner: z.string().nullable(),
  /** Where a person asked for it to run. */
  chosenRunner: named.nullable(),
  branch: z.string().nullable(),
  issue: issueRecord.nullable(),
  /** `hasFindings` when there is something to send back; `outrun` when a round pushed more after it was merged. */
  pullRequest: pullRequestRecord
    .omit({ mergedAt: true })
    .extend({ hasFindings: z.boolean(), outrun: z.boolean() })
    .nullable(),
  /** Why its issue or pull request is behind. Steward keeps trying. */
  forgeProblem: z.string().nullable(),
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
  agent,
  model: z.string().nullable(),
  startedAt: isoTime,
  endedAt: isoTime.nullable(),
  outcome: z.enum(ROUND_OUTCOMES).nullable(),
  failure: failure.nullable(),
  questions: z.array(
    z.object({
      text: z.string(),
      askedAt: isoTime,
      excerpt: z.string().nullable(),
      answer: z.object({ text: z.string().nullable(), by: z.string().nullable(), at: isoTime }).nullable(),
    }),
  ),
  candidate: z
    .object({
      commit: z.string(),
      summary: z.string(),
      publication: z.enum(PUBLICATIONS).nullable(),
      /** Why it went to its branch, in a project that publishes directly. */
      notDirect: z.enum(NOT_DIRECT_REASONS).optional(),
    })
    .nullable(),
});
export type RoundView = z.output<typeof roundView>;

export const cardDetail = cardView.extend({
  /** What a person asked for. */
  brief: z.string(),
  /** The agent's revision of it, which is then the body of `task.md`. */
  agentBrief: z.object({ text: z.string(), round: z.number(), at: isoTime }).nullable(),
  runner: runnerRef.nullable(),
  /** Its runner's task remote, the project's other runners with what keeps it from each, and the one that it is on its way to. */
  moving: z.object({
    taskRemote: taskRemoteView.nullable(),
    others: z.array(runnerRef.extend({ problem: z.string().nullable() })),
    to: z.string().nullable(),
  }),
  base: z.object({ branch: z.string(), commit: z.string() }).nullable(),
  worktree: z.object({ state: z.enum(WORKTREE_STATES), path: z.string() }).nullable(),
  /** Null unless the project is on GitHub. `compareUrl` is where a person can open the pull request by hand. */
  forge: forgeRecord
    .extend({ creatingIssue: z.boolean(), openingPullRequest: z.boolean(), compareUrl: z.string().nullable() })
    .nullable(),
  /** `heard` once the agent has been given it. */
  notes: z.array(z.object({ text: z.string(), by: z.string(), at: isoTime, heard: z.boolean() })),
  /** What a person said as they cancelled or rejected it. */
  closingNote: z.string().nullable(),
  /** The exact inputs of a procedure's run, and the findings of one that closed by itself. Null for any other card. */
  procedure: procedureRun.extend({ findings: z.string().nullable() }).nullable(),
  rounds: z.array(roundView),
  /** Where it stands under its contract. Null without one. `last` is the newest verification, red ones included. */
  loop: taskLoop.pick({ contract: true, limits: true, last: true }).extend({ iterations: z.number() }).nullable(),
  /** The `stop_proof` of its latest stop, exactly as `steward govern verify` reads it. */
  proof: stopProof.extend({ at: isoTime }).nullable(),
  spend: cardSpend,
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
  /** The slot, run or duty that it is about, if it is about no card. */
  session: z.object({ id, name: z.string() }).nullable(),
  /** Set when that is a duty. */
  dutyId: id.nullable(),
});
export type ActivityView = z.output<typeof activityView>;

export const notificationView = z.object({
  id,
  at: isoTime,
  text: z.string(),
  read: z.boolean(),
  /** Whether what it told of is over. */
  settled: z.boolean(),
  /** The first of its projects that the reader is in. */
  project: projectRef,
  /** Null when it covers several sessions, or a slot or run. */
  task: taskRef.nullable(),
  /** Where it leads in the web app. */
  path: z.string(),
  /** The incidents that it covers, of those that the reader may see. */
  incidentIds: z.array(id),
  /** Shown after the text, in the reader's own zone. */
  resetsAt: isoTime.nullable(),
  /** How many of them Continue all would reach for this reader. */
  continuable: z.number(),
});
export type NotificationView = z.output<typeof notificationView>;

/** Tells a browser what to fetch again. `hello` opens every stream and `ping` keeps it open. */
export const liveEvent = z.object({
  topic: z.enum(['hello', 'ping', 'tasks', 'project', 'notifications', 'channels', 'spend', 'runners', 'me']),
  projectId: id.nullable(),
});
export type LiveEvent = z.output<typeof liveEvent>;
