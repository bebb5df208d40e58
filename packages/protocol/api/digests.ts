import { INCIDENT_KINDS, INCIDENT_STATUSES, LAPSE_CAUSES } from '@steward/core';
import { z } from 'zod';
import { check } from '../digest-link.ts';
import { id, isoTime } from '../fields.ts';
import { dutyView } from './duties.ts';
import { byId, flag, inProject, name, page, projectRef, route } from './route.ts';
import { spendSummary } from './spend.ts';

/** `taskId` and `number` are null for a slot or a run. */
const digestLine = z.object({
  taskId: id.nullable(),
  number: z.number().nullable(),
  sessionId: id.nullable(),
  /** Only in a line about standing work. */
  dutyId: id.optional(),
  title: z.string(),
  text: z.string(),
  at: isoTime,
  /** Of the incident that it tells of, if it is about no card. */
  kind: z.enum(INCIDENT_KINDS).optional(),
});

const dutyLine = dutyView.pick({ kind: true, name: true, chip: true, line: true }).extend({
  dutyId: id,
  /** The last few things that it did in the period, in order, and how many came before those. */
  did: z.array(z.string()),
  didMore: z.number(),
});

const receipt = z.object({
  /** Automatic fixes that took. */
  fixes: z.number(),
  /** Added up over sessions. */
  stalledMinutes: z.number(),
  /** The time in which some runner knows that it was not watching. */
  unwatchedMinutes: z.number(),
  /** That time by runner and cause, and how long any runner has been `unreported`. */
  unwatched: z.array(z.object({ runner: z.string(), cause: z.enum(LAPSE_CAUSES), minutes: z.number() })),
});

export const digestView = z.object({
  /** Null for a preview. */
  id: id.nullable(),
  kind: z.enum(['daily', 'away']),
  project: projectRef,
  /** The time zone that it was written for. */
  zone: z.string(),
  /** By the small model, and only ever displayed. */
  summary: z.string().nullable(),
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
  /** Each duty, as of the period's end. Absent where there is none. */
  standing: z.array(dutyLine).optional(),
  spend: spendSummary,
  /** How many lines of each list are left out. */
  more: z.object({ done: z.number(), stuck: z.number(), waiting: z.number() }),
  receipt,
});
export type DigestView = z.output<typeof digestView>;

const awayView = z.object({
  awaySince: isoTime.nullable(),
  /** The bedtime check, on switching on. */
  checks: z.array(check),
  /** "While you were away" for each project, on switching off. */
  digests: z.array(digestView),
});
export type AwayView = z.output<typeof awayView>;

export const digestRoutes = {
  digests: {
    get: route(
      'GET',
      '/projects/{project}/digest',
      'Your latest digest; the day so far if asked, or if there is none yet',
    )
      .input(inProject.extend({ preview: flag.default(false) }))
      .output(digestView),
    list: route('GET', '/digests', 'Your digests, newest first')
      .input(z.object({ project: name.optional(), ...page }))
      .output(z.object({ entries: z.array(digestView), next: z.string().nullable() })),
    open: route('GET', '/digests/{id}', 'One digest').input(byId).output(digestView),
  },
  away: {
    set: route('PUT', '/me/away', 'Switch away mode on, which runs the bedtime check, or off, which makes a digest')
      .input(z.object({ on: z.boolean('must be true or false') }))
      .output(awayView),
    check: route('GET', '/me/checks', 'Run the bedtime check').output(z.array(check)),
  },
};
