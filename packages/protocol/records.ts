/** The runner's records, as they are stored on its host and sent over the link. */
import {
  ACTION_NAMES,
  ACTION_RESULTS,
  CLOSINGS,
  FAILURE_CAUSES,
  HINDRANCES,
  INCIDENT_KINDS,
  INCIDENT_STATUSES,
  type Incident,
  LIMITS,
  PUBLICATIONS,
  REASONS,
  RESOLUTIONS,
  ROUND_CAUSES,
  ROUND_OUTCOMES,
  ROUND_PHASES,
  TASK_CHANGES,
  type Task,
  type Usage,
  WORKTREE_STATES,
} from '@steward/core';
import { z } from 'zod';
import { agentName, cardFields, commit, hostPath, id, instant, line, model, permissionMode, text } from './fields.ts';

const count = z.number().int().nonnegative();
const person = text(LIMITS.nameChars);
const message = text(LIMITS.messageChars);
const branch = line(LIMITS.pathChars);

const roundRequest = z.object({ cause: z.enum(ROUND_CAUSES), by: person, at: instant, feedback: message.nullable() });

export const failure = z.object({
  cause: z.enum(FAILURE_CAUSES),
  detail: text(LIMITS.detailChars),
  output: text(LIMITS.excerptChars).nullable(),
});

const answer = z.object({ text: message.nullable(), by: person.nullable(), at: instant });

const round = z.object({
  number: count,
  request: roundRequest,
  startedAt: instant,
  phase: z.enum(ROUND_PHASES),
  agent: agentName,
  model: model.nullable(),
  permissionMode: permissionMode.nullable(),
  sessionId: id.nullable(),
  questions: z
    .array(z.object({ text: message, askedAt: instant, answer: answer.nullable() }))
    .max(LIMITS.questionsPerRound),
  owed: z.enum(['answer', 'rewrite']).nullable(),
  attribution: z
    .object({
      commits: z.array(commit).max(LIMITS.heldCommits),
      held: z.boolean(),
      toldAt: instant.nullable(),
      asked: z.boolean(),
    })
    .nullable(),
  candidate: z
    .object({ commit, summary: message, at: instant, publication: z.enum(PUBLICATIONS).nullable() })
    .nullable(),
  ending: z
    .object({ outcome: z.enum(ROUND_OUTCOMES), at: instant, by: person.nullable(), failure: failure.nullable() })
    .nullable(),
});

export const taskRecord = z.object({
  id,
  projectId: id,
  runnerId: id,
  number: count,
  ...cardFields.shape,
  revision: count,
  change: z.object({ kind: z.enum(TASK_CHANGES), at: instant, by: person.nullable() }),
  commandId: id,
  admittedAt: instant,
  branch,
  base: z.object({ branch, commit }).nullable(),
  worktree: z.object({ state: z.enum(WORKTREE_STATES), path: hostPath }),
  next: roundRequest.nullable(),
  rounds: z.array(round).max(LIMITS.roundsPerTask),
  closed: z.object({ as: z.enum(CLOSINGS), at: instant, by: person.nullable() }).nullable(),
}) satisfies z.ZodType<Task>;

export const incidentRecord = z.object({
  id,
  projectId: id,
  taskId: id,
  round: count,
  kind: z.enum(INCIDENT_KINDS),
  status: z.enum(INCIDENT_STATUSES),
  reason: z.enum(REASONS),
  openedAt: instant,
  since: instant,
  escalatedAt: instant.nullable(),
  resolvedAt: instant.nullable(),
  resolution: z.enum(RESOLUTIONS).nullable(),
  resetsAt: instant.nullable(),
  actions: z.array(
    z.object({ action: z.enum(ACTION_NAMES), at: instant, result: z.enum(ACTION_RESULTS), attempt: count }),
  ),
  excerpt: text(LIMITS.excerptChars).nullable(),
}) satisfies z.ZodType<Incident>;

export const tokens = z.object({
  input: count,
  output: count,
  cacheRead: count,
  cacheWrite5m: count,
  cacheWrite1h: count,
});

export const usageRecord = z.object({
  projectId: id,
  taskId: id,
  round: count,
  model: text(LIMITS.modelChars),
  minute: instant,
  tokens,
}) satisfies z.ZodType<Usage>;

/** Where a project lives on one runner, as `runner.yaml` has it. */
export const checkoutRecord = z.object({
  projectId: id,
  path: hostPath,
  /** The remote's address without credentials, or null for a repository that has none. */
  remote: text(LIMITS.pathChars).nullable(),
  baseBranch: branch,
  /** Each set-up command, as a person would type it. */
  setup: z.array(text(LIMITS.detailChars)),
  copy: z.array(hostPath).max(LIMITS.copiedFiles),
  hindrance: z.object({ kind: z.enum(HINDRANCES), since: instant }).nullable(),
});
export type CheckoutRecord = z.output<typeof checkoutRecord>;

/** What the runner found in a repository that is about to become a project. */
export const proposal = z.object({
  /** The repository's top folder. */
  path: hostPath,
  name: line(LIMITS.nameChars),
  remote: text(LIMITS.pathChars).nullable(),
  baseBranch: branch,
  /** The install command that its lockfile calls for. */
  install: text(LIMITS.detailChars).nullable(),
  /** Ignored files that a worktree would lack. */
  copy: z.array(hostPath).max(LIMITS.copiedFiles),
  hindrance: z.enum(HINDRANCES).nullable(),
});
export type Proposal = z.output<typeof proposal>;
