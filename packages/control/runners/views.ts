import { HOST_KINDS, isOutdated, runnerStateOf } from '@steward/core';
import type { Prisma } from '@steward/db';
import { checkoutRecord, incidentRecord, type RunnerView } from '@steward/protocol';
import manifest from '../../../package.json' with { type: 'json' };
import type { Caller } from '../access/caller.ts';
import { inProjects, membershipsOf } from '../access/roles.ts';
import { UNDER_WAY } from '../cards/card.ts';
import type { Control } from '../control.ts';
import { Refusal } from '../refusal.ts';
import { iso, isoOrNull, PROJECT_REF } from '../store.ts';
import { isLocal, PRESENT, type RunnerRow } from './find.ts';
import { vitalsOf } from './vitals.ts';

/** A complaint about `runner.yaml` may quote another project's part of it. */
function viewVitals(runner: RunnerRow, { isOwner }: Caller): RunnerView['vitals'] {
  const vitals = vitalsOf(runner);
  if (!vitals || !runner.vitalsAt) return null;
  const { projectIds: _, commands: __, configProblem, ...shown } = vitals;
  const problem = configProblem && !isOwner ? 'Its runner.yaml has a mistake. The owner can see which.' : configProblem;
  return { ...shown, configProblem: problem, at: iso(runner.vitalsAt) };
}

async function viewRunners(control: Control, caller: Caller, where: Prisma.RunnerWhereInput): Promise<RunnerView[]> {
  const mine = inProjects(await membershipsOf(control.prisma, caller));
  const rows = await control.prisma.runner.findMany({
    where: { ...where, ...(!caller.isOwner && { checkouts: { some: mine } }) },
    include: {
      contact: true,
      alarms: { where: { ...mine, live: true }, select: { record: true } },
      checkouts: { where: mine, include: { project: PROJECT_REF }, orderBy: { project: { name: 'asc' } } },
      _count: { select: { cards: { where: { ...mine, ...UNDER_WAY } } } },
    },
    orderBy: [{ name: 'asc' }, { id: 'asc' }],
  });
  const served = { version: manifest.version, archive: control.runnerArchive };
  return rows.map((row) => {
    const { id, name, laptop, draining } = row;
    const vitals = viewVitals(row, caller);
    const revoked = row.revokedAt !== null;
    const connected = !revoked && control.links.has(id);
    const outdated =
      vitals !== null && isOutdated({ version: vitals.versions.steward, archive: vitals.archive }, served);
    const facts = { connected, draining, laptop, outdated };
    return {
      ...{ id, name, state: runnerStateOf({ ...facts, revoked }), ...facts, local: isLocal(control, row) },
      pairedAt: iso(row.createdAt),
      heardAt: isoOrNull(row.contact?.at ?? null),
      silentSince: isoOrNull(row.silentSince),
      revokedAt: isoOrNull(row.revokedAt),
      alarms: HOST_KINDS.filter((kind) => row.alarms.some(({ record }) => incidentRecord.parse(record).kind === kind)),
      vitals,
      checkouts: row.checkouts.map(({ project, record }) => ({ project, path: checkoutRecord.parse(record).path })),
      cards: row._count.cards,
    };
  });
}

export const listRunners = (control: Control, caller: Caller): Promise<RunnerView[]> =>
  viewRunners(control, caller, PRESENT);

export async function getRunner(control: Control, caller: Caller, id: string): Promise<RunnerView> {
  const [view] = await viewRunners(control, caller, { id });
  if (!view) throw new Refusal('NOT_FOUND', 'That runner is gone. Check the list of runners.');
  return view;
}
