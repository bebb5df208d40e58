/** The rounds, slots and runs that were alive in a window, each with when it was at work. */
import {
  clip,
  FAILURE_WORDS,
  type Finish,
  finishOf,
  openPause,
  type Period,
  type Round,
  type SessionLife,
} from '@steward/core';
import type { Spell } from '@steward/db';
import { type NightRow, runRecord, slotRecord, taskRecord } from '@steward/protocol';
import { inProjects, type ProjectRef } from '../access/roles.ts';
import { describeRun } from '../sessions/chips.ts';
import { TURNS } from '../sessions/turns.ts';
import { PROJECT_REF, type Store } from '../store.ts';

export type NightSession = Omit<NightRow, 'bands' | 'marks' | 'totalMs'> &
  Pick<SessionLife, 'endedAt' | 'work' | 'questions' | 'pausedAt'> & { runnerId: string; finish?: Finish | null };

const NO_ROUND = { task: null, round: null, questions: [] };
const OUTCOME_WORDS = { finished: 'Finished', stopped: 'Stopped', exited: 'Exited', failed: 'Failed' };

const FINISH_WORDS: Record<Finish, string> = {
  landed: 'Landed',
  proven: 'Proven',
  unverified: 'Finished, unverified',
  unchanged: 'Finished with no changes',
};

export const roundKey = (taskId: string, round: number | null): string => `${taskId}/${round}`;

function describeEnding({ ending }: Round, finish: Finish | null): string | null {
  if (finish) return FINISH_WORDS[finish];
  if (ending?.failure) return `Failed: ${FAILURE_WORDS[ending.failure.cause]}`;
  return ending && OUTCOME_WORDS[ending.outcome];
}

const workIn = (spells: Spell[], taskId: string | null, window: Period): Period[] =>
  spells
    .filter((spell) => spell.taskId === taskId)
    .map(({ from, to }) => ({ from: from.getTime(), to: to?.getTime() ?? window.to }));

export async function sessionsIn(store: Store, projects: ProjectRef[], window: Period): Promise<NightSession[]> {
  const [from, to] = [new Date(window.from), new Date(window.to)];
  const project = PROJECT_REF;
  const alive = { ...inProjects(projects), OR: [{ endedAt: null }, { endedAt: { gte: from } }] };
  const spells = { where: { from: { lt: to }, OR: [{ to: null }, { to: { gt: from } }] } };
  const slots = await store.slot.findMany({
    where: alive,
    include: { project, spells: { ...spells, orderBy: { from: 'asc' } } },
  });
  const runs = await store.run.findMany({ where: { ...alive, NOT: TURNS }, include: { project } });
  const cards = await store.card.findMany({
    where: {
      ...{ ...inProjects(projects), status: { not: 'draft' } },
      OR: [{ status: { in: ['running', 'waiting'] } }, { updatedAt: { gte: from } }],
    },
    select: { id: true, number: true, title: true, task: true, runnerId: true, project },
  });

  const ofRounds = cards.flatMap(({ task: record, project, runnerId, ...task }) => {
    const whole = taskRecord.parse(record);
    return whole.rounds.map((round, index): NightSession => {
      const isLast = index === whole.rounds.length - 1;
      const finish = isLast ? finishOf(whole) : null;
      const endedAt = round.ending?.at ?? null;
      const life = { from: round.startedAt, to: endedAt ?? window.to };
      // An adopted session is a person's own, and may rest.
      const adopted = round.slotId && (slots.find(({ id }) => id === round.slotId)?.spells ?? []);
      return {
        ...{ key: roundKey(task.id, round.number), type: 'round', id: task.id, name: task.title, project, task },
        ...{ runnerId: runnerId ?? '', round: round.number, ending: describeEnding(round, finish), endedAt },
        ...{ finish, questions: round.questions, pausedAt: isLast ? openPause(whole)?.since : undefined },
        work: adopted ? clip(workIn(adopted, task.id, window), life) : [life],
      };
    });
  });
  const ofSlots = slots.map(({ id, project, runnerId, record, spells }): NightSession => {
    const { target, endedAt } = slotRecord.parse(record);
    return {
      ...{ ...NO_ROUND, key: id, type: 'slot', id, name: target, project, runnerId, endedAt },
      ending: endedAt === null ? null : 'Ended',
      work: workIn(spells, null, window),
    };
  });
  const ofRuns = runs.map(({ id, project, runnerId, record }): NightSession => {
    const run = runRecord.parse(record);
    return {
      ...{ ...NO_ROUND, key: id, type: 'run', id, name: run.kind, project, runnerId, endedAt: run.endedAt },
      ending: run.endedAt === null ? null : describeRun(run),
      work: [{ from: run.startedAt, to: run.endedAt ?? window.to }],
    };
  });
  return [...ofRounds, ...ofSlots, ...ofRuns];
}
