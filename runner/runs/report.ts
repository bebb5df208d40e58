/** All that `steward run` tells the runner: closed codes, times and counts, and never output or arguments. */
import { createHash, createHmac, randomBytes } from 'node:crypto';
import { type Halt, INCIDENT_KINDS, LIMITS, REASONS } from '@steward/core';
import { hostPath, id, instant, runRecord, text, tokens } from '@steward/protocol';
import { z } from 'zod';
import type { Process } from '../host/processes.ts';

export const RUNS_PATH = '/runs';

/** What the runner says to a report, in its answer's body. */
export type RunAnswer = 'heard' | 'no_project' | Halt;
export const RUN_STATUSES: Record<RunAnswer, number> = {
  heard: 200,
  no_project: 404,
  paused: 423,
  budget_spent: 423,
  ceiling_spent: 423,
};

const trouble = z.object({
  kind: z.enum(INCIDENT_KINDS),
  reason: z.enum(REASONS),
  resetsAt: instant.nullable(),
});

/** Each report says everything that is still true, so any of them can be lost or repeated. */
export const runReport = z.object({
  version: z.literal(1),
  run: runRecord.omit({ projectId: true }),
  project: z.union([z.object({ id }), z.object({ folder: hostPath })]),
  /** The job has yet to start, and will not if its project is halted. */
  asksToStart: z.boolean().optional(),
  subscription: z.boolean().optional(),
  activeAt: instant.nullable(),
  failure: z.object({ trouble, at: instant, certain: z.boolean() }).nullable(),
  /** Whole totals, each of one model in one minute. */
  usage: z.array(z.object({ at: instant, model: text(LIMITS.modelChars), tokens })),
});
export type RunReport = z.output<typeof runReport>;

export const runsAuthorization = (secret: string): string =>
  `Bearer ${createHmac('sha256', secret).update('runs').digest('hex')}`;

const markOf = ({ pid, started }: Process): string =>
  `r${createHash('sha256').update(`${pid} ${started}`).digest('hex').slice(0, 10)}`;

/** A run's id names its wrapper's process, so that a runner that has restarted can tell whether it still lives. */
export const newRunId = (wrapper: Process | undefined): string =>
  `${wrapper ? markOf(wrapper) : 'r'}${randomBytes(5).toString('hex')}`;

export const isWrapperOf = (runId: string, process: Process): boolean => runId.startsWith(markOf(process));
