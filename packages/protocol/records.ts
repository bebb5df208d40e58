/** The runner's records, as they are stored on its host and sent over the link. */

import {
  ACTION_NAMES,
  ACTION_RESULTS,
  type Account,
  CLOSINGS,
  FAILURE_CAUSES,
  HINDRANCES,
  HOLD_KINDS,
  INCIDENT_KINDS,
  INCIDENT_STATUSES,
  type Incident,
  LIMITS,
  NOT_DIRECT_REASONS,
  OCCASIONS,
  ORIGIN_KINDS,
  OWINGS,
  PUBLICATIONS,
  REASONS,
  RESOLUTIONS,
  ROUND_CAUSES,
  ROUND_OUTCOMES,
  ROUND_PHASES,
  type Run,
  type Slot,
  STATES,
  TASK_CHANGES,
  type Task,
  type Usage,
  WORKTREE_STATES,
} from '@steward/core';
import { z } from 'zod';
import { promptRecord } from './approval.ts';
import { agentName, cardFields, commit, hostPath, id, instant, line, model, permissionMode, text } from './fields.ts';
import { forgeRecord, forgeWork } from './forge.ts';
import { runnerName, taskRemoteRecord } from './moving.ts';
import { stopProof, taskLoop } from './proof.ts';
import { procedureRun } from './standing/procedure.ts';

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
  slotId: id.nullable(),
  questions: z
    .array(
      z.object({
        text: message,
        askedAt: instant,
        answer: answer.nullable(),
        inProse: z.boolean(),
        excerpt: text(LIMITS.excerptChars).nullable(),
      }),
    )
    .max(LIMITS.questionsPerRound),
  owed: z.enum(OWINGS).nullable(),
  continuedAt: instant.nullable(),
  attribution: z
    .object({
      commits: z.array(commit).max(LIMITS.heldCommits),
      held: z.boolean(),
      toldAt: instant.nullable(),
      asked: z.boolean(),
    })
    .nullable(),
  candidate: z
    .object({
      commit,
      summary: message,
      at: instant,
      publication: z.enum(PUBLICATIONS).nullable(),
      notDirect: z.enum(NOT_DIRECT_REASONS).optional(),
    })
    .nullable(),
  ending: z
    .object({ outcome: z.enum(ROUND_OUTCOMES), at: instant, by: person.nullable(), failure: failure.nullable() })
    .nullable(),
});

const landing = z.object({
  finishedAt: instant,
  work: commit,
  base: commit,
  commit,
  behind: z.boolean(),
  builds: count,
  builtAt: instant,
  pushedAt: instant.nullable(),
});

const move = z.object({ from: runnerName, to: runnerName, by: person, at: instant, commandId: id });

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
  origin: z.object({ kind: z.enum(ORIGIN_KINDS), name: text(LIMITS.nameChars) }).optional(),
  owner: id.optional(),
  liveOn: z.array(text(LIMITS.nameChars)).optional(),
  procedure: procedureRun.optional(),
  preferredAgent: agentName.optional(),
  proposed: z.boolean(),
  notes: z.array(z.object({ text: message, by: person, at: instant })).max(LIMITS.notesPerTask),
  notesHeard: count,
  agentBrief: z
    .object({ text: text(LIMITS.briefChars), round: count, count, at: instant })
    .nullable()
    .default(null),
  briefEditedAt: instant.nullable().default(null),
  moves: z.array(move).max(LIMITS.movesPerTask).default([]),
  forge: forgeWork,
  loop: taskLoop.nullable().default(null),
  proof: stopProof.nullable().default(null),
  landing: landing.nullable().default(null),
  next: roundRequest.nullable(),
  rounds: z.array(round).max(LIMITS.roundsPerTask),
  closed: z.object({ as: z.enum(CLOSINGS), at: instant, by: person.nullable(), note: message.nullable() }).nullable(),
}) satisfies z.ZodType<Task>;

export const incidentRecord = z.object({
  id,
  projectId: id,
  agent: agentName.nullable(),
  taskId: id.nullable(),
  round: count.nullable(),
  slotId: id.nullable(),
  runId: id.nullable(),
  dutyId: id.optional(),
  kind: z.enum(INCIDENT_KINDS),
  status: z.enum(INCIDENT_STATUSES),
  reason: z.enum(REASONS),
  openedAt: instant,
  since: instant,
  earlier: z.array(z.object({ kind: z.enum(INCIDENT_KINDS), reason: z.enum(REASONS), since: instant })),
  escalatedAt: instant.nullable(),
  resolvedAt: instant.nullable(),
  resolution: z.enum(RESOLUTIONS).nullable(),
  resetsAt: instant.nullable(),
  actions: z.array(
    z.object({
      action: z.enum(ACTION_NAMES),
      occasion: z.enum(OCCASIONS).nullable(),
      at: instant,
      result: z.enum(ACTION_RESULTS),
      attempt: count,
    }),
  ),
  evidence: z.object({ rule: text(LIMITS.detailChars), why: text(LIMITS.detailChars) }).nullable(),
  note: text(LIMITS.noteChars).nullable(),
  atDiscovery: z.boolean(),
  excerpt: text(LIMITS.excerptChars).nullable(),
  prompt: promptRecord.optional(),
}) satisfies z.ZodType<Incident>;

export const slotRecord = z.object({
  id,
  projectId: id,
  agent: agentName,
  session: text(LIMITS.titleChars),
  target: text(LIMITS.pathChars),
  paneId: text(32),
  socket: text(LIMITS.pathChars),
  folder: text(LIMITS.pathChars),
  state: z.enum(STATES),
  foundAt: instant,
  changedAt: instant,
  endedAt: instant.nullable(),
  taskId: id.nullable(),
}) satisfies z.ZodType<Slot>;

export const runRecord = z.object({
  id,
  projectId: id,
  kind: line(LIMITS.nameChars),
  program: text(LIMITS.nameChars),
  agent: agentName.nullable(),
  startedAt: instant,
  endedAt: instant.nullable(),
  exitCode: z.number().int().nullable(),
  signal: text(32).nullable(),
}) satisfies z.ZodType<Run>;

const usageWindow = z.object({ usedPercent: z.number().min(0), resetsAt: instant.nullable() }).nullable();

export const accountRecord = z.object({
  agent: agentName,
  allowance: z.object({ fiveHour: usageWindow, weekly: usageWindow, reportedAt: instant }).nullable(),
  hold: z.object({ kind: z.enum(HOLD_KINDS), since: instant, until: instant.nullable() }).nullable(),
}) satisfies z.ZodType<Account>;

export const tokens = z.object({
  input: count,
  output: count,
  cacheRead: count,
  cacheWrite5m: count,
  cacheWrite1h: count,
});

export const usageRecord = z.object({
  projectId: id,
  subjectId: id,
  round: count,
  model: text(LIMITS.modelChars),
  minute: instant,
  tokens,
  subscription: z.boolean().optional(),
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
  allowDirect: z.boolean().default(false),
  /** Null for a remote that is on no forge. */
  forge: forgeRecord.nullable(),
  /** Absent where runner.yaml names none. */
  taskRemote: taskRemoteRecord.optional(),
  /** The Unix user that agents run as. Absent where that is the runner's own. */
  agentUser: text(LIMITS.nameChars).optional(),
  providers: z.object({ agents: z.array(agentName), fallback: z.boolean() }).optional(),
  /** One for each agent whose cards could not start here. */
  hindrances: z.array(z.object({ agent: agentName, kind: z.enum(HINDRANCES), since: instant })),
});
export type CheckoutRecord = z.output<typeof checkoutRecord>;

/** What the runner found in a repository that is about to become a project. */
export const proposal = z.object({
  /** The repository's top folder. */
  path: hostPath,
  name: line(LIMITS.nameChars),
  remote: text(LIMITS.pathChars).nullable(),
  baseBranch: branch,
  forge: forgeRecord.nullable(),
  /** The install command that its lockfile calls for. */
  install: text(LIMITS.detailChars).nullable(),
  /** Ignored files that a worktree would lack. */
  copy: z.array(hostPath).max(LIMITS.copiedFiles),
  /** The agent that a new project here would use: the first one that is installed. */
  agent: agentName,
  hindrance: z.enum(HINDRANCES).nullable(),
});
export type Proposal = z.output<typeof proposal>;

/** A repository that is no project yet, in which agent sessions are running. */
export const suggestion = z.object({ path: hostPath, sessions: count });
export type Suggestion = z.output<typeof suggestion>;
