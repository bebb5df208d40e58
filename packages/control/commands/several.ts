/** One request about several sessions. Each gets its own outcome, and one refusal does not stop the others. */
import type { OutcomesView } from '@steward/protocol';
import { type Membership, operatesIn, requireRole } from '../access/roles.ts';
import type { Control } from '../control.ts';
import { Refusal } from '../refusal.ts';
import { changeProject, type Store } from '../store.ts';
import { awaitAnswers, type Issued } from './issue.ts';

type Outcome = OutcomesView[number];

export type Target = Omit<Outcome, 'refusal'> & {
  projectId: string;
  /** Runs with the project locked, and throws a `Refusal` if there is to be no command. */
  command(tx: Store): Promise<Issued & Pick<Outcome, 'task'>>;
};

type Request = {
  ids: string[];
  /** The caller's projects, and those of `ids` that are in them. */
  projects: Membership[];
  targets: Target[];
  /** The refusal for the rest. */
  unknown: string;
};

function requireOperator(projects: Membership[], { projectId }: Target): void {
  for (const project of projects) if (project.id === projectId) requireRole(project, 'operator');
}

async function attempt(
  { prisma }: Control,
  { projects, targets, unknown }: Request,
  id: string,
): Promise<{ outcome: Outcome; command?: Issued }> {
  const target = targets.find((each) => each.id === id);
  if (!target) return { outcome: { id, name: id, task: null, refusal: unknown } };
  const { name, projectId } = target;
  try {
    requireOperator(projects, target);
    const { task, ...command } = await changeProject(prisma, projectId, target.command);
    return { outcome: { id, name, task, refusal: null }, command };
  } catch (error) {
    if (error instanceof Refusal) return { outcome: { id, name, task: target.task, refusal: error.message } };
    throw error;
  }
}

/** The commands are all written before any is awaited. Someone who may touch none of the targets is refused outright. */
export async function commandSeveral(control: Control, request: Request): Promise<OutcomesView> {
  const { ids, projects, targets } = request;
  if (!targets.some(({ projectId }) => operatesIn(projects, projectId))) {
    for (const target of targets) requireOperator(projects, target);
  }
  const attempts = [];
  for (const id of new Set(ids)) attempts.push(await attempt(control, request, id));
  const refusals = await awaitAnswers(
    control,
    attempts.flatMap(({ command }) => command ?? []),
  );
  return attempts.map(({ outcome, command }) => {
    const refusal = command && refusals.get(command.id);
    if (refusal === undefined) return outcome;
    return { ...outcome, refusal, task: targets.find(({ id }) => id === outcome.id)?.task ?? null };
  });
}
