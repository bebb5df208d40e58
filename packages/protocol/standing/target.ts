import { LIMITS, TARGET_REASONS, type Target } from '@steward/core';
import { z } from 'zod';
import { commit, id, instant, text } from '../fields.ts';
import { dutyBase } from './base.ts';

const [ref, detail] = [text(255), text(LIMITS.detailChars)];

export const targetRecord = z.object({
  ...dutyBase,
  kind: z.literal('target'),
  ref,
  retargeted: z.object({ ref, by: text(LIMITS.nameChars), at: instant }).nullable(),
  wanted: commit.nullable(),
  seen: z.object({ revision: commit.nullable(), healthy: z.boolean() }).nullable(),
  live: z.object({ revision: commit, since: instant }).nullable(),
  applying: z
    .object({
      revision: commit,
      count: z.number(),
      at: instant,
      ended: z.enum(['applied', 'failed', 'served']).nullable(),
      detail: detail.nullable(),
    })
    .nullable(),
  reviewTaskId: id.nullable(),
  fault: z.object({ reason: z.enum(TARGET_REASONS), detail, since: instant }).nullable(),
  askedAt: instant.nullable(),
}) satisfies z.ZodType<Target>;

/** What a target's driver reads on its standard input. */
export const driverRequest = z.object({
  version: z.literal(1),
  target: z.string(),
  ref: z.string(),
  revision: commit,
  /** A bare repository that holds `revision`. */
  repository: z.string(),
  /** A person asked for this apply, so a revision that failed before is to be tried again. */
  again: z.boolean().default(false),
});
export type DriverRequest = z.output<typeof driverRequest>;

/** What it prints for `observe`. */
export const driverObservation = z.object({ revision: commit.nullable(), healthy: z.boolean() });
