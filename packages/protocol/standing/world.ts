import { KEPT_REASONS, LIMITS, type World } from '@steward/core';
import { z } from 'zod';
import { commit, id, instant, text } from '../fields.ts';
import { dutyBase } from './base.ts';

const edits = { commit, at: instant, by: text(LIMITS.nameChars) };

export const worldRecord = z.object({
  ...dutyBase,
  kind: z.literal('world'),
  commit: commit.nullable(),
  edited: z.object(edits).nullable(),
  hasDesk: z.boolean(),
  kept: z.array(z.object({ ...edits, turnId: id, why: z.enum(KEPT_REASONS), taskId: id.nullable() })),
}) satisfies z.ZodType<World>;
