/** A verification and a `stop_proof`, as they are stored and sent. */
import {
  ACK_MODES,
  CONTRACT_SOURCES,
  COST_LABELS,
  GATE_STATUSES,
  GOVERN_LIMITS,
  LIMITS,
  type RunLimits,
  STOP_OUTCOMES,
  STOP_REASONS,
  type StopProof,
  type TaskLoop,
  VERDICT_STATUSES,
  type Verification,
  VIOLATION_KINDS,
} from '@steward/core';
import { z } from 'zod';
import { agentName, commit, id, instant, text } from './fields.ts';

const count = z.number().int().nonnegative();
const name = text(LIMITS.nameChars);
const detail = text(LIMITS.detailChars);
const paths = z.array(text(LIMITS.pathChars)).max(GOVERN_LIMITS.namedPaths);
export const sha256 = z.string().regex(/^[0-9a-f]{64}$/);

const gateResult = z.object({
  name,
  command: detail,
  status: z.enum(GATE_STATUSES),
  exitCode: z.number().int().nullable(),
  detail: detail.nullable(),
  outputDigest: sha256,
  durationMs: count,
  redOnBase: z.boolean().nullable(),
  output: text(GOVERN_LIMITS.outputChars).nullable(),
});

const verdict = z.object({
  name,
  agent: agentName,
  status: z.enum(VERDICT_STATUSES),
  reason: text(GOVERN_LIMITS.verdictChars),
  procedure: z.object({ name, instructionsHash: sha256, taskId: id }).optional(),
});

const findings = {
  gates: z.array(gateResult).max(GOVERN_LIMITS.gates),
  verdicts: z.array(verdict).max(GOVERN_LIMITS.reviews),
  violations: z.array(z.object({ kind: z.enum(VIOLATION_KINDS), paths })).max(VIOLATION_KINDS.length),
  editedTests: paths,
};

export const verificationRecord = z.object({
  base: commit,
  candidate: commit,
  tree: commit,
  ...findings,
}) satisfies z.ZodType<Verification>;

export const stopProof = z.object({
  version: z.literal(1),
  outcome: z.enum(STOP_OUTCOMES),
  reason: z.enum(STOP_REASONS),
  detail: detail.nullable(),
  at: instant,
  contractHash: sha256.nullable(),
  contractSource: z.enum(CONTRACT_SOURCES).nullable(),
  maker: text(LIMITS.pathChars),
  base: commit,
  candidate: commit.nullable(),
  tree: commit.nullable(),
  ...findings,
  iterations: count,
  testsEdited: z.boolean(),
  approvedBy: name.nullable(),
  cost: z.object({ label: z.enum(COST_LABELS), microUsd: count.nullable(), tokens: count.nullable() }),
}) satisfies z.ZodType<StopProof>;

export const runLimits = z.object({
  iterations: count,
  noProgress: count,
  runUsd: z.number().positive().nullable(),
  runTokens: count.nullable(),
  minutes: count.nullable(),
}) satisfies z.ZodType<RunLimits>;

export const iterationRecord = z.object({ fingerprint: sha256, changedNothing: z.boolean() });

export const taskLoop = z.object({
  contract: z.object({
    hash: sha256,
    source: z.enum(CONTRACT_SOURCES),
    gates: z.array(name).max(GOVERN_LIMITS.gates),
    reviews: z.array(name).max(GOVERN_LIMITS.reviews),
    judges: z.array(agentName).max(GOVERN_LIMITS.reviews).optional(),
    ack: z.enum(ACK_MODES),
    limits: runLimits,
    commit,
  }),
  limits: runLimits,
  iterations: z.array(iterationRecord).max(GOVERN_LIMITS.iterations),
  grantedAfter: count,
  last: verificationRecord.nullable(),
  verifiedFinish: instant.nullable(),
  countedFinish: instant.nullable(),
  usedByRound: z.array(z.object({ tokens: count, microUsd: count, unpriced: z.boolean() })).max(LIMITS.roundsPerTask),
  pausedMs: count,
  pause: z.object({ tree: commit, since: instant }).nullable(),
  approval: z.object({ tree: commit, by: name, at: instant }).nullable(),
}) satisfies z.ZodType<TaskLoop>;
