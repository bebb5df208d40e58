/** Duties, as the journal keeps them and the link carries them. */

import { type Duty, type DutyWish, LIMITS } from '@steward/core';
import { z } from 'zod';
import { id, line, text } from '../fields.ts';
import { probeRecord } from './probe.ts';
import { procedureRecord, rhythmRecord } from './procedure.ts';
import { targetRecord } from './target.ts';
import { worldRecord } from './world.ts';

export const dutyRecord = z.discriminatedUnion('kind', [
  targetRecord,
  worldRecord,
  probeRecord,
  procedureRecord,
  rhythmRecord,
]) satisfies z.ZodType<Duty>;

export const dutyEvents = [
  z.object({ type: z.literal('duty'), duty: dutyRecord }),
  z.object({ type: z.literal('duty_removed'), dutyId: id }),
] as const;

export const targetRef = line(255).regex(/^[^-\s][^\s]*$/, 'is not a branch, a tag or a commit');

const dutyWish = z.discriminatedUnion('wish', [
  z.object({ wish: z.literal('run') }),
  z.object({ wish: z.literal('retarget'), ref: targetRef.nullable() }),
]) satisfies z.ZodType<DutyWish>;

export const dutyRequest = z.object({ ask: z.literal('duty'), dutyId: id, by: text(LIMITS.nameChars), wish: dutyWish });
/** What came of it, in one line. */
export const dutyReply = z.object({ ask: z.literal('duty'), line: text(LIMITS.detailChars) });
