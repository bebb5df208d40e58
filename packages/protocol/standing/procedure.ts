import {
  ACCESSES,
  LIMITS,
  PROFILES,
  type Procedure,
  type ProcedureRun,
  REVIEW_VERDICTS,
  RHYTHM_INPUTS,
  type Rhythm,
  TASK_STATUSES,
} from '@steward/core';
import { z } from 'zod';
import { agentName, commit, id, instant, text } from '../fields.ts';
import { sha256 } from '../proof.ts';
import { dutyBase } from './base.ts';

const name = text(LIMITS.nameChars);
const detail = text(LIMITS.detailChars).nullable();
const span = z.number().int().nonnegative();
const verdict = z.enum(REVIEW_VERDICTS).nullable();
const range = z.object({ commit, since: commit.nullable() });

export const procedureRun = z.object({
  name,
  access: z.enum(ACCESSES),
  instructionsHash: sha256,
  ...range.shape,
  world: range.nullable(),
  review: z.object({ cardId: id.nullable(), verdict }).nullable(),
}) satisfies z.ZodType<ProcedureRun>;

const last = z
  .object({ taskId: id, at: instant, status: z.enum(TASK_STATUSES), commit, verdict, gist: detail })
  .nullable();

export const procedureRecord = z.object({
  ...dutyBase,
  kind: z.literal('procedure'),
  access: z.enum(ACCESSES),
  provider: agentName.nullable(),
  profile: z.enum(PROFILES).nullable(),
  instructionsHash: sha256.nullable(),
  problem: detail,
  last,
}) satisfies z.ZodType<Procedure>;

export const rhythmRecord = z.object({
  ...dutyBase,
  kind: z.literal('rhythm'),
  procedure: name,
  trigger: z.union([
    z.object({ everyMs: span.positive(), offsetMs: span }),
    z.object({ quietMs: span }),
    z.object({ after: name }),
  ]),
  input: z.enum(RHYTHM_INPUTS),
  paths: z.array(text(LIMITS.patternChars)),
  settledAt: instant,
  followed: id.nullable(),
  fresh: z.object({ key: sha256, since: instant }).nullable(),
  last,
  problem: detail,
}) satisfies z.ZodType<Rhythm>;
