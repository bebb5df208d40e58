/** Files one run of a procedure, with its inputs fixed as they are at this moment. */

import { LIMITS, NO_FORGE_WORK, type Origin, type ProcedureRun, type Range, type Task } from '@steward/core';
import type { Checkout } from '../checkouts/config.ts';
import { RunnerProblem } from '../host/problem.ts';
import type { Parts } from '../parts.ts';
import { fileTask } from '../tasks/filing.ts';
import { worldOf } from '../world/world.ts';
import { type Accepted, acceptedProcedure } from './instructions.ts';

export type RunRequest = {
  /** From `duties.idFor` and its cause. */
  id: string;
  name: string;
  projectId: string;
  origin: Origin;
  by: string;
  /** What is left out is the newest commit, with no range. */
  inputs?: Partial<Range> & { world?: Range };
  title?: string;
  /** What this run is about, after the instructions. */
  context?: string;
};

export const tipOf = ({ checkouts }: Parts, { project, baseBranch }: Checkout): Promise<string> =>
  checkouts.open(project).repository.fetchTip(baseBranch);

async function worldNow(parts: Parts, projectId: string): Promise<Range | null> {
  const world = worldOf(parts);
  return world && world.projectId !== projectId ? { commit: await world.tip(), since: null } : null;
}

export async function fileRun(
  parts: Parts,
  { name, access, provider, profile, permissionMode, priority, text, hash }: Accepted,
  { id, projectId, origin, by, inputs = {}, title = `Run ${name}`, context }: Omit<RunRequest, 'name'>,
  review: ProcedureRun['review'] = null,
): Promise<Task> {
  const { checkout } = parts.checkouts.open(projectId);
  const commit = inputs.commit ?? (await tipOf(parts, checkout));
  const world = inputs.world ?? (await worldNow(parts, projectId));
  const brief = [text.trim(), context].filter(Boolean).join('\n\n---\n\n');
  const cut = (words: string, most: number): string => words.slice(0, most).replace(/\p{Cs}/gu, '');
  return fileTask(parts, {
    ...{ id, projectId, origin, by },
    fields: {
      ...{ title: cut(title, LIMITS.titleChars), brief: cut(brief, LIMITS.briefChars), priority },
      ...{ model: profile ?? null, permissionMode: permissionMode ?? null },
    },
    also: {
      base: { branch: checkout.baseBranch, commit },
      procedure: { name, access, instructionsHash: hash, commit, since: inputs.since ?? null, world, review },
      ...(provider && { preferredAgent: provider }),
      ...(access === 'read-only' && { forge: NO_FORGE_WORK }),
    },
  });
}

export const runProcedure = async (parts: Parts, request: RunRequest): Promise<Task> =>
  parts.tasks.get(request.id) ?? fileRun(parts, acceptedProcedure(parts, request.name), request);

/** A project's runs, oldest first. */
export const runsIn = ({ tasks }: Parts, projectId: string): Task[] =>
  tasks
    .all()
    .filter((task) => task.procedure && task.projectId === projectId)
    .sort((a, b) => a.number - b.number);

/** Why nothing that starts by itself, or by Run now, may start in a project. */
export function whyHalted({ settings, budgets }: Parts, projectId: string): string | null {
  if (!settings.of(projectId).enabled) return 'Steward is switched off in this project. Switch it on first.';
  const halt = budgets.haltOf(projectId);
  if (halt === 'paused') return 'The project is paused. Resume it first.';
  return halt && 'Today’s budget is spent. Raise it, or wait for tomorrow.';
}

export function requireUnhalted(parts: Parts, projectId: string): void {
  const why = whyHalted(parts, projectId);
  if (why) throw new RunnerProblem(why);
}
