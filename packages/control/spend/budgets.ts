import { describeUse, isLimited, NOTICE_PERCENT, toMicroUsd } from '@steward/core';
import type { BudgetsView, Meter } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { membershipsOf } from '../access/roles.ts';
import type { Control } from '../control.ts';
import { iso } from '../store.ts';
import { loadLedger, THE_CEILING } from './ledger.ts';
import { changeTerms } from './review.ts';

/** Of the ceiling, a member who is not the owner learns only that it is spent. */
export async function getBudgets({ prisma }: Control, caller: Caller): Promise<BudgetsView> {
  const mine = new Set((await membershipsOf(prisma, caller)).map(({ id }) => id));
  const { zone, resetsAt, ceiling, projects } = await loadLedger(prisma, Date.now());
  return {
    ...{ zone, resetsAt: iso(resetsAt), ceiling: caller.isOwner ? ceiling : null },
    projects: projects
      .filter(({ project }) => mine.has(project.id))
      .map(({ project, limit, used, percent, halts }) => ({ project, limit, used, percent, halt: halts[0] ?? null })),
  };
}

export async function setCeiling(
  control: Control,
  caller: Caller,
  { usd, tokens, zone }: { usd?: number | null; tokens?: number | null; zone?: string },
): Promise<BudgetsView> {
  const update = { microUsd: usd && toMicroUsd(usd), tokens, zone };
  await changeTerms(control, caller, (tx) =>
    tx.ceiling.upsert({ where: THE_CEILING, create: { ...THE_CEILING, ...update }, update }),
  );
  return getBudgets(control, caller);
}

type Check = { name: string; ok: boolean; text: string };

function checkOf(name: string, { used, limit, percent }: Meter): Check {
  const unpriced = limit.microUsd !== null && used.costMicroUsd === null ? ', plus unpriced usage' : '';
  const left = percent >= 100 ? 'spent' : `${100 - percent}% left`;
  const ok = percent < NOTICE_PERCENT;
  const advice = ok ? '' : ' · raise it on the Spend page';
  return { name, ok, text: `${left} · ${describeUse(used, limit)} used today${unpriced}${advice}` };
}

/** For the bedtime check. A limit that is nearly spent would not last the night. */
export async function budgetsLeft(control: Control, caller: Caller): Promise<Check[]> {
  const { projects, ceiling } = await getBudgets(control, caller);
  const checks = projects
    .filter(({ limit }) => isLimited(limit))
    .map((meter) => checkOf(`Budget of ${meter.project.name}`, meter));
  if (ceiling && isLimited(ceiling.limit)) checks.push(checkOf('Ceiling', ceiling));
  if (!ceiling && projects.some(({ halt }) => halt === 'ceiling_spent')) {
    checks.push({ name: 'Ceiling', ok: false, text: 'spent · ask the owner to raise it' });
  }
  return checks.length > 0 ? checks : [{ name: 'Budget', ok: true, text: 'no daily budget is set' }];
}
