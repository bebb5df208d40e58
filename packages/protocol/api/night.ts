/** Overview's timeline, and the figures beside it. */
import { ACTION_NAMES, ACTION_RESULTS, BAND_STATES, FATES, FINISHES, hours, INCIDENT_KINDS } from '@steward/core';
import { z } from 'zod';
import { id, isoTime } from '../fields.ts';
import { digestView } from './digests.ts';
import { inProject, projectRef, route, taskRef } from './route.ts';

export const NIGHT_PERIODS = ['night', 'hour', 'day', 'week'] as const;
export const LONGEST_PERIOD_MS = hours(8 * 24);

const span = z.object({ from: isoTime, to: isoTime });
const band = span.extend({ state: z.enum(BAND_STATES), text: z.string() });

const nightRow = z.object({
  key: z.string(),
  /** A runner's row has the time in which it watched nothing. */
  type: z.enum(['round', 'slot', 'run', 'runner']),
  /** The id of its card, slot, run or runner. */
  id,
  name: z.string(),
  project: projectRef.nullable(),
  task: taskRef.nullable(),
  round: z.number().nullable(),
  /** How it ended, if it has. */
  ending: z.string().nullable(),
  bands: z.array(band),
  marks: z.array(
    z.object({ at: isoTime, action: z.enum(ACTION_NAMES), result: z.enum(ACTION_RESULTS), text: z.string() }),
  ),
  /** Exact, whereas bands are joined across pauses too short to draw. */
  totalMs: z.record(z.enum(BAND_STATES), z.number()),
});
export type NightRow = z.output<typeof nightRow>;

const nightView = span.extend({
  /** What the window is. `away`, `night` and `evening` are the three meanings of last night. */
  basis: z.enum(['away', 'evening', ...NIGHT_PERIODS, 'chosen']),
  zone: z.string(),
  /** The part of the window in which something happened. */
  axis: span,
  /** The longest stuck or waiting first. */
  rows: z.array(nightRow),
  /** How many quieter sessions were left out. */
  more: z.number(),
  unwatched: z.array(nightRow),
  incidents: z.record(z.enum(FATES), z.number()),
  /** The cards whose last round finished in the window, by what their work came to. Each is counted once. */
  finished: z.record(z.enum(FINISHES), z.number()),
  /** From 0 to 1. Null when no incident has been decided. */
  healedShare: z.number().nullable(),
  lost: z.array(z.object({ kind: z.enum(INCIDENT_KINDS), ms: z.number() })),
  receipt: digestView.shape.receipt,
});
export type NightView = z.output<typeof nightView>;

const time = z.iso.datetime({ offset: true, error: 'must be a time such as 2026-06-01T22:00:00Z' });

const nightRequest = inProject.partial().extend({
  period: z.enum(NIGHT_PERIODS, `must be one of: ${NIGHT_PERIODS.join(', ')}`).optional(),
  from: time.optional(),
  to: time.optional(),
});
export type NightRequest = z.output<typeof nightRequest>;

export const nightRoutes = {
  night: route('GET', '/night', 'What each session did last night, or in another period, and what trouble cost')
    .input(nightRequest)
    .output(nightView),
};
