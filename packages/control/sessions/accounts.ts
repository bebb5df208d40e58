import type { Instant, UsageWindow } from '@steward/core';
import { type AccountView, accountRecord } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { inProjects, membershipsOf } from '../access/roles.ts';
import type { Control } from '../control.ts';
import { viewRunner } from '../link/runners.ts';
import { isoOrNull, RUNNER_REF } from '../store.ts';

const isPast = (time: Instant | null): boolean => time !== null && time <= Date.now();

const viewWindow = (window: UsageWindow | null | undefined): AccountView['weekly'] =>
  window && !isPast(window.resetsAt) ? { ...window, resetsAt: isoOrNull(window.resetsAt) } : null;

export async function listAccounts(control: Control, caller: Caller): Promise<AccountView[]> {
  const rows = await control.prisma.agentAccount.findMany({
    where: { runner: { checkouts: { some: inProjects(await membershipsOf(control.prisma, caller)) } } },
    include: { runner: RUNNER_REF },
    orderBy: [{ runner: { name: 'asc' } }, { agent: 'asc' }],
  });
  return rows.map(({ runner, record }) => {
    const { agent, allowance, hold } = accountRecord.parse(record);
    return {
      runner: viewRunner(control, runner),
      agent,
      fiveHour: viewWindow(allowance?.fiveHour),
      weekly: viewWindow(allowance?.weekly),
      hold: hold && !isPast(hold.until) ? { kind: hold.kind, until: isoOrNull(hold.until) } : null,
    };
  });
}
