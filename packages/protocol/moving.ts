/** What crosses the link about the task remote, and about moving a task between runners. */
import { LIMITS } from '@steward/core';
import { z } from 'zod';
import { id, instant, text } from './fields.ts';

export const runnerName = text(255);

export const taskRemoteRecord = z.object({
  /** Without credentials. */
  address: text(LIMITS.pathChars),
  /** `holdsUp` are the tasks whose publication has been waiting for it. */
  trouble: z.object({ problem: text(LIMITS.detailChars), since: instant, holdsUp: z.array(id) }).nullable(),
});
export type TaskRemoteRecord = z.output<typeof taskRemoteRecord>;

/** It goes to the runner that is to have the task. */
export const moveOrder = z.object({ verb: z.literal('move'), from: runnerName, to: runnerName });

/** Asks a runner that is about to lose a task to put all that it has on the task remote. */
export const saveRequest = z.object({ ask: z.literal('save_task'), taskId: id });
export const saveReply = z.object({ ask: z.literal('save_task') });
