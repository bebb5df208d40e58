/** Tasks that the runner files by itself, for a duty or a conversation. */
import { admit, type CardFields, forgeAtRun, type Origin, propose, type Task } from '@steward/core';
import { cardFields } from '@steward/protocol';
import { RunnerProblem } from '../host/problem.ts';
import { Turns } from '../host/turns.ts';
import type { Parts } from '../parts.ts';

export type Filing = {
  /** From `duties.idFor` and its cause, so that filing it again after a crash files nothing. */
  id: string;
  projectId: string;
  fields: Pick<CardFields, 'title' | 'brief'> & Partial<CardFields>;
  origin: Origin;
  /** Whom the card names as having run it. */
  by: string;
  /** It runs only once a person confirms it. */
  proposed?: boolean;
  /** Whatever else its first revision must say. */
  also?: Partial<Task>;
};

const PLAIN = { priority: 0, agent: null, model: null, permissionMode: null };

const turns = new Turns();

/** Its number is only a guess, since drafts have numbers too. The control plane gives the card another if it is taken. */
export function fileTask(parts: Parts, { id, projectId, fields, origin, by, proposed, also }: Filing): Promise<Task> {
  const { tasks, settings, config, home } = parts;
  return turns.take(home.repository(projectId), async () => {
    const known = tasks.get(id);
    if (known) return known;
    if (!config.checkoutOf(projectId)) throw new RunnerProblem(`This project has no checkout in ${home.config}.`);
    const own = tasks.everHeld().filter((task) => task.projectId === projectId);
    const number = own.reduce((highest, task) => Math.max(highest, task.number), 0) + 1;
    const admission = {
      id,
      projectId,
      runnerId: settings.runnerId,
      number,
      commandId: id,
      worktreePath: home.worktree(id),
    };
    const admitted = { ...admit(admission, cardFields.parse({ ...PLAIN, ...fields }), by, Date.now()), origin };
    const task = {
      ...(proposed ? propose(admitted) : { ...admitted, forge: forgeAtRun(admitted.forge, settings.of(projectId)) }),
      ...also,
    };
    await tasks.create(task);
    return task;
  });
}
