import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { changeQuery } from '../../ui/address.tsx';
import { Select } from '../../ui/fields.tsx';

const USUAL_DAYS = '30';
const PERIODS = [
  ['1', 'Today'],
  ['7', 'Last 7 days'],
  [USUAL_DAYS, 'Last 30 days'],
  ['90', 'Last 90 days'],
  ['365', 'Last 365 days'],
] as const;

export function useDays(): (typeof PERIODS)[number][0] {
  const asked = useSearchParams().get('days');
  return PERIODS.find(([value]) => value === asked)?.[0] ?? USUAL_DAYS;
}

export function PeriodSelect(): ReactNode {
  return (
    <Select
      aria-label="Period"
      className="w-32"
      options={PERIODS}
      value={useDays()}
      onValue={(value) => changeQuery({ days: value === USUAL_DAYS ? null : value })}
    />
  );
}
