/** Cards and their rounds, as the API returns them. */
import {
  COLUMNS,
  NOT_DIRECT_REASONS,
  ORIGIN_KINDS,
  PUBLICATIONS,
  ROUND_CAUSES,
  ROUND_OUTCOMES,
  ROUND_PHASES,
  TASK_STATUSES,
  VERBS,
  WORKTREE_STATES,
} from '@steward/core';
import { z } from 'zod';
import { cardFields, id, isoTime } from '../../fields.ts';
import { forgeRecord, issueRecord, pullRequestRecord } from '../../forge.ts';
import { stopProof, taskLoop } from '../../proof.ts';
import { failure } from '../../records.ts';
import { procedureRun } from '../../standing/procedure.ts';
import { projectRef } from '../route.ts';
import { cardSpend } from '../spend.ts';
import { taskRemoteView } from './projects.ts';
import { incidentView } from './sessions.ts';
import { agent, chip, named, runnerRef, unwatched } from './shared.ts';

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
