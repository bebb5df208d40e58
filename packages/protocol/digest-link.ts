/** What crosses the link for digests and the bedtime check. */
import { AGENT_NAMES, LAPSE_CAUSES, type Lapse, LIMITS } from '@steward/core';
import { z } from 'zod';
import { agentName, id, instant, text } from './fields.ts';

export const SUMMARY_CHARS = { asked: 8000, answered: 500 };

/** One that is reported again, with the same cause and start, has grown. */
export const lapseRecord = z.object({
  cause: z.enum(LAPSE_CAUSES),
  from: instant,
  to: instant,
}) satisfies z.ZodType<Lapse>;

/** `text` says what was found and, unless it is `ok`, what to do next. */
export const check = z.object({ name: text(255), ok: z.boolean(), text: text(LIMITS.detailChars) });
export type Check = z.output<typeof check>;

export const digestRequests = [
  /** Has the runner record all the time that it has not watched so far. */
  z.object({ ask: z.literal('catch_up') }),
  /** `text` is the digest's own lines. A call that cannot begin within `waitMs` is not made. */
  z.object({ ask: z.literal('summarize'), projectId: id, text: text(SUMMARY_CHARS.asked), waitMs: z.int().min(0) }),
  z.object({ ask: z.literal('check_up'), agents: z.array(agentName).max(AGENT_NAMES.length) }),
] as const;

export const digestReplies = [
  /** `seq` is the journal's newest entry. */
  z.object({ ask: z.literal('catch_up'), seq: z.int().min(0) }),
  z.object({ ask: z.literal('summarize'), summary: text(SUMMARY_CHARS.answered).nullable() }),
  z.object({ ask: z.literal('check_up'), checks: z.array(check).max(20) }),
] as const;
