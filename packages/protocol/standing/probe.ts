import { LIMITS, type Probe, REPAIR_REASONS } from '@steward/core';
import { z } from 'zod';
import { hostPath, id, instant, text } from '../fields.ts';
import { dutyBase } from './base.ts';

const count = z.number().int().nonnegative();

export const probeRecord = z.object({
  ...dutyBase,
  kind: z.literal('probe'),
  check: z.union([z.object({ program: text(LIMITS.pathChars) }), z.object({ file: hostPath, maxAgeMs: count })]),
  everyMs: count,
  monitorOnly: z.boolean(),
  last: z.object({ at: instant, failure: text(LIMITS.detailChars).nullable() }).nullable(),
  failing: z.object({ since: instant, count }).nullable(),
  repairs: z.array(
    z.object({ taskId: id, at: instant, stretch: instant, proposed: z.enum(REPAIR_REASONS).nullable() }),
  ),
}) satisfies z.ZodType<Probe>;
