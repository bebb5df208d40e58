/** Sessions, their incidents and accounts, as the API returns them. */
import {
  ACTION_NAMES,
  ACTION_RESULTS,
  HOLD_KINDS,
  INCIDENT_KINDS,
  INCIDENT_STATUSES,
  OCCASIONS,
  REASONS,
  STATES,
} from '@steward/core';
import { z } from 'zod';
import { id, isoTime } from '../../fields.ts';
import { spendFigure } from '../../spend.ts';
import { projectRef, taskRef } from '../route.ts';
import { agent, chip, runnerRef, unwatched } from './shared.ts';

export const incidentView = z.object({
  id,
  project: projectRef,
  taskId: id.nullable(),
  task: taskRef.nullable(),
  round: z.number().nullable(),
  slotId: id.nullable(),
  runId: id.nullable(),
  /** The probe or target. */
  dutyId: id.nullable(),
  /** The runner, for trouble with a host itself. */
  hostId: id.nullable(),
  /** The card's title, the slot's tmux target, the run's kind, the duty's kind and name, or the runner's name. */
  subject: z.string(),
  agent: agent.nullable(),
  kind: z.enum(INCIDENT_KINDS),
  status: z.enum(INCIDENT_STATUSES),
  reason: z.enum(REASONS),
  /** The kind and reason in words. */
  summary: z.string(),
  /** What it was before it became that, oldest first. */
  earlier: z.array(z.object({ summary: z.string(), since: isoTime })),
  openedAt: isoTime,
  /** When the present kind of trouble began. */
  since: isoTime,
  escalatedAt: isoTime.nullable(),
  resolvedAt: isoTime.nullable(),
  /** How it ended, in words. */
  resolution: z.string().nullable(),
  resetsAt: isoTime.nullable(),
  actions: z.array(
    z.object({
      action: z.enum(ACTION_NAMES),
      occasion: z.enum(OCCASIONS).nullable(),
      at: isoTime,
      result: z.enum(ACTION_RESULTS),
      attempt: z.number(),
    }),
  ),
  /** The rule that matched and why, as `steward explain` prints them. */
  rule: z.string().nullable(),
  why: z.string().nullable(),
  /** One line about an unknown screen. It may be a model's. */
  note: z.string().nullable(),
  /** The switch, now off, that would let Steward continue this by itself. */
  offer: z.enum(['continueAtReset', 'continueAfterOutage']).nullable(),
  excerpt: z.string().nullable(),
});
export type IncidentView = z.output<typeof incidentView>;

/** A row of the Fleet page. */
export const sessionView = z.object({
  /** The task's, slot's or run's id. */
  id,
  type: z.enum(['round', 'slot', 'run']),
  project: projectRef,
  runner: runnerRef,
  agent: agent.nullable(),
  /** The card's title, the slot's tmux target, or the run's kind. */
  name: z.string(),
  chip,
  unwatched,
  /** A slot's latest reading. */
  state: z.enum(STATES).nullable(),
  startedAt: isoTime,
  endedAt: isoTime.nullable(),
  task: taskRef.nullable(),
  /** Where a slot, or an adopted round, is in tmux. */
  pane: z.object({ id: z.string(), target: z.string(), socket: z.string(), folder: z.string() }).nullable(),
  run: z.object({ program: z.string(), exitCode: z.number().nullable(), signal: z.string().nullable() }).nullable(),
  totalTokens: z.number(),
  spend: spendFigure,
  incident: incidentView.nullable(),
  /** Whether the reader may adopt it now. */
  adoptable: z.boolean(),
  /** It matches the project's slot pattern. */
  orchestrated: z.boolean(),
});
export type SessionView = z.output<typeof sessionView>;

const usageWindow = z.object({ usedPercent: z.number(), resetsAt: isoTime.nullable() }).nullable();

export const accountView = z.object({
  runner: runnerRef,
  agent,
  /** Null where the CLI reports none, and once the window has reset. */
  fiveHour: usageWindow,
  weekly: usageWindow,
  hold: z.object({ kind: z.enum(HOLD_KINDS), until: isoTime.nullable() }).nullable(),
});
export type AccountView = z.output<typeof accountView>;

/** What became of each of several sessions. One refusal does not stop the others. */
export const outcomesView = z.array(
  z.object({ id, name: z.string(), task: taskRef.nullable(), refusal: z.string().nullable() }),
);
export type OutcomesView = z.output<typeof outcomesView>;

/** How often each switch would have acted in shadow mode, over the last 30 days. */
export const shadowTally = z.record(
  z.enum(['nudge', 'dismiss', 'resume', 'holdPushes', 'continueAtReset', 'continueAfterOutage']),
  z.number(),
);
export type ShadowTally = z.output<typeof shadowTally>;
