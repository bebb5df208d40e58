/** `state.toml`. TOML has no null, so a limit that is not set and a cost that is not known are absent. */
import { GOVERN_LIMITS, LIMITS, LOOP_STATUSES, type LoopState, WORKING_STATUSES } from '@steward/core';
import { z } from 'zod';
import { agentName, commit, hostPath, id, instant } from './fields.ts';
import { iterationRecord, sha256 } from './proof.ts';

const count = z.number().int().nonnegative();

const absentIfNull = (value: z.ZodNumber) =>
  z.codec(value.optional(), z.number().nullable(), {
    decode: (stored) => stored ?? null,
    encode: (known) => known ?? undefined,
  });

const spend = z.object({
  totalTokens: count,
  costMicroUsd: absentIfNull(count),
  pricedMicroUsd: count,
  apiEquivalent: z.boolean(),
});

export const loopState = z.object({
  version: z.literal(1),
  id,
  status: z.enum(LOOP_STATUSES),
  resumeAt: z.enum(WORKING_STATUSES).optional(),
  startedAt: instant,
  goal: z.string().max(LIMITS.briefChars),
  maker: z.union([agentName, z.object({ argv: z.tuple([z.string()], z.string()) })]),
  contractHash: sha256,
  from: z.object({ commit, branch: hostPath.optional() }),
  base: commit,
  branch: hostPath,
  worktree: hostPath,
  limits: z.object({
    iterations: count,
    noProgress: count,
    runUsd: absentIfNull(z.number().positive()),
    runTokens: absentIfNull(count),
    minutes: absentIfNull(count),
  }),
  attempts: count,
  iterations: z.array(iterationRecord).max(GOVERN_LIMITS.iterations),
  grantedAfter: count,
  spend,
  unpriced: z.array(z.string()).optional(),
  workedMs: count,
  calls: count,
  call: z.object({ number: count, agent: agentName, sessionId: id, since: instant, spendBefore: spend }).optional(),
  sessionId: id.optional(),
  owed: z.string().optional(),
}) satisfies z.ZodType<LoopState>;
