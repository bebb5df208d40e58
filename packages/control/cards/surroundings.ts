/** The projects and runners of cards. A board has a thousand cards and few of these, so each is read once. */
import type { Settings } from '@steward/core';
import type { Prisma } from '@steward/db';
import { type CheckoutRecord, checkoutRecord } from '@steward/protocol';
import { WATCH_FACTS } from '../alarms/unwatched.ts';
import { settingsOf } from '../projects/settings.ts';
import type { Store } from '../store.ts';

const PROJECTS_OWN = { where: { live: true, runnerId: null }, select: { record: true } } as const;
const PROJECT_FACTS = {
  select: { id: true, name: true, settings: true, checkouts: true, incidents: PROJECTS_OWN },
} satisfies Prisma.ProjectDefaultArgs;
const RUNNER_FACTS = { select: { ...WATCH_FACTS, accounts: true, draining: true } } satisfies Prisma.RunnerDefaultArgs;

type ProjectRow = Prisma.ProjectGetPayload<typeof PROJECT_FACTS>;
type Project = Omit<ProjectRow, 'settings' | 'checkouts'> & {
  settings: Settings;
  checkouts: { runnerId: string; record: CheckoutRecord }[];
};

type Runner = Prisma.RunnerGetPayload<typeof RUNNER_FACTS>;
type Placed = { projectId: string; runnerId: string | null; chosenRunnerId: string | null };

export type Surroundings = { project: Project; runner: Runner | null; chosen: Runner | null };

const readProject = (row: ProjectRow): Project => ({
  ...row,
  settings: settingsOf(row),
  checkouts: row.checkouts.map(({ runnerId, record }) => ({ runnerId, record: checkoutRecord.parse(record) })),
});

/** A card whose project has been removed meanwhile is left out. */
export async function withSurroundings<Row extends Placed>(store: Store, rows: Row[]): Promise<(Row & Surroundings)[]> {
  if (rows.length === 0) return [];
  const named = (...keys: (keyof Placed)[]): { id: { in: string[] } } => ({
    id: { in: [...new Set(keys.flatMap((key) => rows.map((row) => row[key] ?? '')))] },
  });
  const projectRows = await store.project.findMany({ ...PROJECT_FACTS, where: named('projectId') });
  const runnerRows = await store.runner.findMany({ ...RUNNER_FACTS, where: named('runnerId', 'chosenRunnerId') });
  const projects = new Map(projectRows.map((row) => [row.id, readProject(row)]));
  const runners = new Map(runnerRows.map((row) => [row.id, row]));
  return rows.flatMap((row) => {
    const project = projects.get(row.projectId);
    const [runner, chosen] = [runners.get(row.runnerId ?? '') ?? null, runners.get(row.chosenRunnerId ?? '') ?? null];
    return project ? Object.assign(row, { project, runner, chosen }) : [];
  });
}
