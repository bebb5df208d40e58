import { type Instant, reserveHold, type UsageWindow } from '@steward/core';
import { type AccountView, accountRecord } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { inProjects, membershipsOf } from '../access/roles.ts';
import type { Control } from '../control.ts';
import { viewRunner } from '../link/runners.ts';
import { settingsOf } from '../projects/settings.ts';
import { isoOrNull, RUNNER_REF } from '../store.ts';

const isPast = (time: Instant | null): boolean => time !== null && time <= Date.now();

const viewWindow = (window: UsageWindow | null | undefined): AccountView['weekly'] =>
  window && !isPast(window.resetsAt) ? { ...window, resetsAt: isoOrNull(window.resetsAt) } : null;

export async function listAccounts(control: Control, caller: Caller): Promise<AccountView[]> {
  const mine = inProjects(await membershipsOf(control.prisma, caller));
  const rows = await control.prisma.agentAccount.findMany({
    where: { runner: { checkouts: { some: mine } } },
    include: { runner: { select: { ...RUNNER_REF.select, checkouts: { where: mine, select: { project: true } } } } },
    orderBy: [{ runner: { name: 'asc' } }, { agent: 'asc' }],
  });
  return rows.map(({ runner: { checkouts, ...runner }, record }) => {
    const { agent, allowance, hold: trouble } = accountRecord.parse(record);
    const reserve = Math.max(...checkouts.map(({ project }) => settingsOf(project).reservePercent));
    const hold = trouble && !isPast(trouble.until) ? trouble : reserveHold(allowance, reserve, Date.now());
    return {
      runner: viewRunner(control, runner),
      agent,
      fiveHour: viewWindow(allowance?.fiveHour),
      weekly: viewWindow(allowance?.weekly),
      hold: hold && { kind: hold.kind, until: isoOrNull(hold.until) },
    };
  });
}
