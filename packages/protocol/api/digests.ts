import { INCIDENT_KINDS, INCIDENT_STATUSES } from '@steward/core';
import { z } from 'zod';
import { id, isoTime } from '../fields.ts';
import { tokens } from '../records.ts';
import { flag, inProject, projectRef, route } from './route.ts';

/** `taskId` and `number` are null for a slot or a run. */
const digestLine = z.object({
  taskId: id.nullable(),
  number: z.number().nullable(),
  sessionId: id.nullable(),
  title: z.string(),
  text: z.string(),
  at: isoTime,
});

export const digestView = z.object({
  project: projectRef,
  /** True for the day so far, which is worked out on request and never stored. */
  preview: z.boolean(),
  from: isoTime,
  to: isoTime,
  /** Cards that were finished, merged or marked done, and runs that ended well. */
  done: z.array(digestLine),
  /** Every incident of the period with what was done about it, those still live first. */
  stuck: z.array(
    digestLine.extend({ incidentId: id, kind: z.enum(INCIDENT_KINDS), status: z.enum(INCIDENT_STATUSES) }),
  ),
  /** Questions, blocked and stuck cards, and reviews, as of the period's end. */
  waiting: z.array(digestLine),
  spend: z.object({
    totalTokens: z.number(),
    /** Null while any model in it has no price: an unknown cost is never zero. */
    costMicroUsd: z.number().nullable(),
    models: z.array(z.object({ model: z.string(), tokens })),
  }),
});
export type DigestView = z.output<typeof digestView>;

export const digestRoutes = {
  digests: {
    get: route(
      'GET',
      '/projects/{project}/digest',
      'The latest digest; the day so far if asked, or if there is none yet',
    )
      .input(inProject.extend({ preview: flag.default(false) }))
      .output(digestView),
  },
};
