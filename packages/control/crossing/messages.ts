/** What servers and workers say to one another. Requests and streams cross in the link's own words. */
import { id, runnerReply, runnerRequest, streamFromRunner, streamToRunner } from '@steward/protocol';
import { z } from 'zod';

export const CROSSING_VERSION = 1;

const holding = z.object({ runnerId: id, connection: z.int() });
export type Holding = z.output<typeof holding>;

const presence = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('here'),
    /** It has just reached Redis, so it has missed what was said, and has dropped whatever was under way. */
    isNew: z.boolean(),
    /** Empty unless it is a server, or knows of one. */
    origin: z.string(),
    holdings: z.array(holding),
  }),
  z.object({ type: z.literal('gone') }),
]);
export type Presence = z.output<typeof presence>;

const call = z.object({ runnerId: id, requestId: id });

const toHolder = z.discriminatedUnion('type', [
  call.extend({ type: z.literal('request'), request: runnerRequest }),
  /** The reply has been put to use, so the link's turn may end. */
  call.extend({ type: z.literal('used') }),
  call.extend({ type: z.literal('close'), reason: z.string() }),
  streamToRunner.extend({ runnerId: id }),
]);
export type ToHolder = z.output<typeof toHolder>;

const toAsker = z.discriminatedUnion('type', [
  call.extend({ type: z.literal('reply'), reply: runnerReply }),
  call.extend({ type: z.literal('refusal'), code: z.enum(['BAD_REQUEST', 'SERVICE_UNAVAILABLE']), why: z.string() }),
  call.extend({ type: z.literal('closed') }),
  streamFromRunner.extend({ runnerId: id }),
]);
export type ToAsker = z.output<typeof toAsker>;

export const letter = z.discriminatedUnion('to', [
  z.object({ to: z.literal('everyone'), message: presence }),
  z.object({ to: z.literal('holder'), message: toHolder }),
  z.object({ to: z.literal('asker'), message: toAsker }),
]);
export type Letter = z.output<typeof letter>;

export const envelope = z.object({ version: z.literal(CROSSING_VERSION), from: id, letter });
