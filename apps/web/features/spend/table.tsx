import { compactCount, describeCost, type Spend } from '@steward/core';
import type { ReactNode } from 'react';

type SpendRow = { key: string; name: ReactNode; spend: Spend };
type SpendTableProps = { label: string; heading: string; rows: SpendRow[] };

export const HEADING = 'px-4 py-2 font-medium text-faint text-xs';

export function SpendTable({ label, heading, rows }: SpendTableProps): ReactNode {
  return (
    <table aria-label={label} className="w-full">
      <thead>
        <tr className="text-right">
          <th scope="col" className={`${HEADING} text-left`}>
            {heading}
          </th>
          <th scope="col" className={`${HEADING} w-14 max-sm:px-0`}>
            Tokens
          </th>
          <th scope="col" className={`${HEADING} w-28 sm:w-48`}>
            Cost
          </th>
        </tr>
      </thead>
      <tbody>
        {rows.map(({ key, name, spend }) => (
          <tr key={key} className="border-t text-right align-baseline">
            <th scope="row" className="wrap-anywhere px-4 py-2 text-left font-normal">
              {name}
            </th>
            <td className="py-2 text-soft sm:px-4" title={spend.totalTokens.toLocaleString('en')}>
              {compactCount(spend.totalTokens)}
            </td>
            <td className="px-4 py-2 font-medium">
              {describeCost(spend)}
              {spend.apiEquivalent && spend.pricedMicroUsd > 0 && (
                <span className="block font-normal text-faint text-xs">API equivalent</span>
              )}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
