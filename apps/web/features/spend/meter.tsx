import { describeSpend, describeUse, isLimited, NOTICE_PERCENT } from '@steward/core';
import type { BudgetsView, Meter } from '@steward/protocol';
import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { Chip } from '../../ui/chip.tsx';
import { Resets } from '../../ui/time.tsx';

type MeterRowProps = { name: string; meter: Meter; atCeiling?: boolean; action?: ReactNode };

function Bar({ name, percent }: { name: string; percent: number }): ReactNode {
  const colour = percent >= NOTICE_PERCENT ? 'bg-watch' : 'bg-accent';
  return (
    <div className="relative h-1.5 overflow-hidden rounded-full bg-hover">
      <meter aria-label={`${name}, used today`} min={0} max={100} value={percent} className="sr-only" />
      <div
        className={clsx('h-full rounded-full', percent === 100 ? 'bg-need' : colour)}
        style={{ width: `${percent}%` }}
      />
    </div>
  );
}

export function MeterRow({ name, meter: { used, limit, percent }, atCeiling, action }: MeterRowProps): ReactNode {
  const limited = isLimited(limit);
  const unpriced = limit.microUsd !== null && used.costMicroUsd === null;
  return (
    <li aria-label={name} className="flex flex-col gap-2 px-4 py-3">
      <div className="flex items-start gap-3">
        <p className="flex min-w-0 flex-1 flex-wrap items-center gap-x-3 gap-y-1">
          <span className="wrap-anywhere font-medium">{name}</span>
          <span className="text-soft">
            {limited ? describeUse(used, limit) : `${describeSpend(used)} · no limit`}
            {limit.microUsd !== null && used.apiEquivalent && ' (API equivalent)'}
            {limited && percent < NOTICE_PERCENT && ` · ${percent}%`}
          </span>
          {percent >= 100 && <Chip text="Spent · no new work starts" tone="needs_you" />}
          {percent >= NOTICE_PERCENT && percent < 100 && <Chip text={`${percent}% used`} tone="steward" />}
          {atCeiling && <Chip text="Stopped by the ceiling" tone="needs_you" />}
          {unpriced && <Chip text="Plus unpriced usage" tone="needs_you" />}
        </p>
        {action}
      </div>
      {limited && <Bar name={name} percent={Math.min(percent, 100)} />}
    </li>
  );
}

export function BudgetDay({ budgets: { zone, resetsAt } }: { budgets: BudgetsView }): ReactNode {
  return (
    <>
      A budget’s day runs from midnight to midnight, {zone} time · <Resets at={resetsAt} /> your time
    </>
  );
}
