import { type Action, hours } from '@steward/core';
import { incidentRecord, type ShadowTally } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { enterProject } from '../access/roles.ts';
import type { Control } from '../control.ts';

const TALLY_MS = hours(30 * 24);

function switchOf({ action, occasion }: Action): keyof ShadowTally {
  if (occasion) return occasion === 'reset' ? 'continueAtReset' : 'continueAfterOutage';
  return action === 'hold_push' ? 'holdPushes' : action;
}

export async function tallyShadow(
  { prisma }: Control,
  caller: Caller,
  input: { project: string },
): Promise<ShadowTally> {
  const { id: projectId } = await enterProject(prisma, caller, input.project, 'viewer');
  const from = Date.now() - TALLY_MS;
  const rows = await prisma.incident.findMany({
    where: {
      projectId,
      recordedAt: { gte: new Date(from) },
      record: { path: ['actions'], array_contains: [{ result: 'shadowed' }] },
    },
  });
  const tally = { nudge: 0, dismiss: 0, resume: 0, holdPushes: 0, continueAtReset: 0, continueAfterOutage: 0 };
  for (const action of rows.flatMap(({ record }) => incidentRecord.parse(record).actions)) {
    if (action.result === 'shadowed' && action.at >= from) tally[switchOf(action)]++;
  }
  return tally;
}
