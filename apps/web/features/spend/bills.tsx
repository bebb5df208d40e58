'use client';

import { describeReconciled, VENDOR_WORDS, VENDORS, type Vendor } from '@steward/core';
import type { VendorBill } from '@steward/protocol';
import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { CircleAlert, Lock, Receipt, RefreshCw } from 'lucide-react';
import Link from 'next/link';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { api } from '../../api/client.ts';
import { withQuery } from '../../ui/address.tsx';
import { Banner } from '../../ui/banner.tsx';
import { Button } from '../../ui/button.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { useViewer } from '../shell/viewer.ts';
import { Bill } from './bill.tsx';
import { BILLS_PATH, SpendFrame } from './frame.tsx';
import { KeyForm } from './key-form.tsx';
import { PeriodSelect, useDays } from './period.tsx';

/** A line for each vendor, above the owner's usage. */
export function BillNotes(): ReactNode {
  const days = useDays();
  const { data = [] } = useQuery(api.bills.get.queryOptions({ input: { days: Number(days) } }));
  return data.map(({ vendor, problem, total }) => {
    const words = problem ? `The bill is out of date. ${problem}` : total && `${describeReconciled(total)}.`;
    if (!words) return null;
    return (
      <Banner key={vendor} tone={problem ? 'needs_you' : 'neutral'} icon={problem ? CircleAlert : Receipt} inset>
        <span className="font-medium">{VENDOR_WORDS[vendor].name}</span> · {words}{' '}
        <Link href={BILLS_PATH + withQuery('', { days })} className="whitespace-nowrap font-medium underline">
          See the bill
        </Link>
      </Banner>
    );
  });
}

function OwnersBills(): ReactNode {
  const asked = useSearchParams().get('vendor');
  const editing = VENDORS.find((vendor) => vendor === asked);
  const input = { days: Number(useDays()) };
  const bills = useQuery(api.bills.get.queryOptions({ input, placeholderData: keepPreviousData }));
  const check = useMutation(
    api.bills.check.mutationOptions({
      onSuccess: (read) =>
        void toast(read.some(({ problem }) => problem) ? 'A bill could not be read' : 'Bills are up to date'),
    }),
  );
  const billOf = (vendor: Vendor): VendorBill | undefined => bills.data?.find((bill) => bill.vendor === vendor);
  return (
    <>
      <div className="flex items-start justify-between gap-4 max-sm:flex-col">
        <p className="max-w-xl text-soft">
          What each vendor billed, beside Steward’s estimate for all projects. Use on a subscription is left out. A bill
          also holds use that Steward never saw, and its last days can still grow.
        </p>
        {Boolean(bills.data?.length) && (
          <div className="flex gap-2">
            <PeriodSelect />
            <Button
              icon={RefreshCw}
              busy={check.isPending}
              className="aria-disabled:*:animate-spin"
              onClick={() => check.mutate(input)}
            >
              Check now
            </Button>
          </div>
        )}
      </div>
      <Loaded query={bills} what="the bills">
        {() => (
          <>
            {VENDORS.map((vendor) => (
              <Bill key={vendor} vendor={vendor} bill={billOf(vendor)} />
            ))}
            {editing && <KeyForm key={editing} vendor={editing} bill={billOf(editing)} />}
          </>
        )}
      </Loaded>
    </>
  );
}

export function Bills(): ReactNode {
  const { me } = useViewer();
  return (
    <SpendFrame tab="Bills">
      {me.isOwner ? (
        <OwnersBills />
      ) : (
        <Empty icon={Lock} title="Only the owner sees the bills">
          A vendor’s bill covers more than your projects.
        </Empty>
      )}
    </SpendFrame>
  );
}
