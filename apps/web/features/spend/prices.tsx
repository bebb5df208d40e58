'use client';

import { TOKEN_KINDS } from '@steward/core';
import type { PriceView } from '@steward/protocol';
import { useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { QueryLink } from '../../ui/address.tsx';
import { buttonClass } from '../../ui/button.tsx';
import { ROWS, Section } from '../../ui/section.tsx';
import { Loaded } from '../../ui/states.tsx';
import { useViewer } from '../shell/viewer.ts';
import { SpendFrame } from './frame.tsx';
import { PriceForm, RATE_WORDS } from './price-form.tsx';
import { HEADING } from './table.tsx';

const RATE = new Intl.NumberFormat('en', { style: 'currency', currency: 'USD', maximumFractionDigits: 6 });

const originOf = ({ custom, source, date }: PriceView): string =>
  custom ? 'The owner’s prices' : `${source}, ${date}`;

function PriceRow({ price: { model, rates, custom, source, date } }: { price: PriceView }): ReactNode {
  const { me } = useViewer();
  return (
    <tr className="border-t text-right align-baseline">
      <th scope="row" className="wrap-anywhere min-w-48 px-4 py-2 text-left font-medium">
        {me.isOwner ? (
          <QueryLink change={{ model }} className="hover:underline">
            {model}
          </QueryLink>
        ) : (
          model
        )}
        {custom && <span className="block font-normal text-faint text-xs">{`${source}, ${date}`}</span>}
      </th>
      {TOKEN_KINDS.map((kind) => (
        <td key={kind} className="w-26 px-4 py-2">
          {RATE.format(rates[kind] / 1e6)}
        </td>
      ))}
    </tr>
  );
}

function PriceTable({ title, prices }: { title: string; prices: PriceView[] }): ReactNode {
  return (
    <Section title={title}>
      <div className={`${ROWS} overflow-x-auto`}>
        <table aria-label={title} className="w-full">
          <thead>
            <tr className="text-right align-bottom">
              {['Model', ...Object.values(RATE_WORDS)].map((words) => (
                <th key={words} scope="col" className={`${HEADING} whitespace-nowrap first:text-left`}>
                  {words}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {prices.map((price) => (
              <PriceRow key={price.model} price={price} />
            ))}
          </tbody>
        </table>
      </div>
    </Section>
  );
}

export function Prices(): ReactNode {
  const { me } = useViewer();
  const query = useSearchParams();
  const model = query.get('model') ?? (query.has('add') ? '' : null);
  const prices = useQuery(api.prices.list.queryOptions());
  return (
    <SpendFrame tab="Prices">
      <div className="flex items-start justify-between gap-4 max-sm:flex-col">
        <p className="max-w-xl text-soft">
          Dollars for a million tokens. A model that is not listed shows as unpriced. <code>+fast</code> is a model’s
          fast tier, and <code>+long</code> its price for long prompts.{' '}
          {me.isOwner ? 'Choose a model to override its price.' : 'Only the owner can change a price.'}
        </p>
        {me.isOwner && (
          <QueryLink change={{ add: '1' }} className={buttonClass('primary')}>
            <Plus /> Add a price
          </QueryLink>
        )}
      </div>
      <Loaded query={prices} what="the prices">
        {(all) => (
          <>
            {[...new Set(all.map(originOf))].map((origin) => (
              <PriceTable key={origin} title={origin} prices={all.filter((price) => originOf(price) === origin)} />
            ))}
            {me.isOwner && model !== null && (
              <PriceForm key={model} model={model} price={all.find((price) => price.model === model)} />
            )}
          </>
        )}
      </Loaded>
    </SpendFrame>
  );
}
