import { type Chip, DUTY_KINDS, type Duty, type DutyKind, type Incident, standingOfDuty } from '@steward/core';
import { type DutyView, dutyRecord } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { type ProjectRef, readableProjects } from '../access/roles.ts';
import type { Control } from '../control.ts';
import { loadIncidents, viewIncident } from '../incidents/views.ts';
import type { RunnerRef } from '../link/runners.ts';
import { settingsOf } from '../projects/settings.ts';
import { CARD_REF, iso, RUNNER_REF, type Store } from '../store.ts';

export type KnownDuty = { duty: Duty; project: ProjectRef; runner: RunnerRef; paused: boolean };

const STOPPED_BY_PAUSE: DutyKind[] = ['probe', 'rhythm'];

/** By project, then kind, then name. */
export async function dutiesOf(store: Store, projectIds: string[]): Promise<KnownDuty[]> {
  const rows = await store.duty.findMany({
    where: { projectId: { in: projectIds } },
    include: { project: true, runner: RUNNER_REF },
    orderBy: [{ name: 'asc' }, { id: 'asc' }],
  });
  const known = rows.map(({ record, project, runner }): KnownDuty => {
    const duty = dutyRecord.parse(record);
    const paused = settingsOf(project).paused && STOPPED_BY_PAUSE.includes(duty.kind);
    return { duty, project: { id: project.id, name: project.name }, runner, paused };
  });
  const rankOf = ({ duty }: KnownDuty): number => DUTY_KINDS.indexOf(duty.kind);
  return known.sort((a, b) => a.project.name.localeCompare(b.project.name) || rankOf(a) - rankOf(b));
}

/** What was last heard from a runner that is away is not known to hold, so it is never green. */
function chipOf(own: Chip, incident: Incident | undefined, paused: boolean, connected: boolean): Chip {
  if (incident?.status === 'escalated') return { text: `${own.text} · needs you`, tone: 'needs_you' };
  if (!connected) return { text: 'Not heard from', tone: 'neutral' };
  return paused ? { text: 'Paused', tone: 'neutral' } : own;
}

export async function viewDuties(
  store: Store,
  links: Pick<Control['links'], 'has'>,
  projectIds: string[],
): Promise<DutyView[]> {
  const duties = (await dutiesOf(store, projectIds)).map((known) => ({ ...known, ...standingOfDuty(known.duty) }));
  if (duties.length === 0) return [];
  const projectId = { in: projectIds };
  const incidents = await loadIncidents(store, {
    projectId,
    live: true,
    sessionId: { in: duties.map(({ duty }) => duty.id) },
  });
  const taskIds = duties.flatMap(({ taskId }) => taskId ?? []);
  const cards = await store.card.findMany({ where: { projectId, id: { in: taskIds } }, ...CARD_REF });

  return duties.map(({ duty: { id, kind, name }, project, runner, paused, chip, purpose, line, facts, taskId }) => {
    const live = incidents.find(({ sessionId }) => sessionId === id);
    const connected = links.has(runner.id);
    return {
      ...{ id, kind, name, project, purpose, line },
      runner: { ...runner, connected },
      chip: chipOf(chip, live?.incident, paused, connected),
      facts: facts.map((fact) => ('time' in fact ? { ...fact, time: iso(fact.time) } : fact)),
      task: cards.find((card) => card.id === taskId) ?? null,
      incident: live ? viewIncident(live) : null,
    };
  });
}

export async function listDuties(
  { prisma, links }: Control,
  caller: Caller,
  { project }: { project?: string },
): Promise<DutyView[]> {
  const projects = await readableProjects(prisma, caller, project);
  return viewDuties(
    prisma,
    links,
    projects.map(({ id }) => id),
  );
}
