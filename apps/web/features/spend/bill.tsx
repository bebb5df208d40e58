import {
  describeBilled,
  describeCost,
  describeDifference,
  describeReconciled,
  describeScope,
  describeUsd,
  VENDOR_WORDS,
  type Vendor,
} from '@steward/core';
import type { VendorBill } from '@steward/protocol';
import { clsx } from 'clsx';
import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { QueryLink } from '../../ui/address.tsx';
import { Banner } from '../../ui/banner.tsx';
import { buttonClass } from '../../ui/button.tsx';
import { ROWS, Section } from '../../ui/section.tsx';
import { Time } from '../../ui/time.tsx';
import { describeDay } from './series.ts';
import { HEADING } from './table.tsx';

const CELL = 'px-4 py-2 max-sm:px-2.5';

type RowProps = {
  name: ReactNode;
  estimate: string;
  billed: number | null;
  difference: number | null;
  className?: string;
};

function Row({ name, estimate, billed, difference, className }: RowProps): ReactNode {
  return (
    <tr className={clsx('border-t text-right align-baseline', className)}>
      <th scope="row" className={`${CELL} text-left [font-weight:inherit]`}>
        {name}
      </th>
      <td className={`${CELL} text-soft`}>{estimate}</td>
      <td className={clsx(CELL, billed === null && 'text-faint')}>{describeBilled(billed)}</td>
      <td className={clsx(CELL, difference ? 'font-medium' : 'text-faint')}>{describeDifference(difference)}</td>
    </tr>
  );
}

function Days({ bill: { vendor, days, total } }: { bill: VendorBill }): ReactNode {
  return (
    <table aria-label={`${VENDOR_WORDS[vendor].name} by day`} className="w-full table-fixed">
      <thead>
        <tr className="text-right">
          {['Day (UTC)', 'Estimate', 'Billed', 'Difference'].map((words) => (
            <th key={words} scope="col" className={`${HEADING} first:text-left max-sm:px-2.5`}>
              {words}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {days.map(({ day, partial, estimate, billed, differenceMicroUsd }) => (
          <Row
            key={day}
            name={
              <>
                {describeDay(day)} {partial && <span className="whitespace-nowrap text-faint">so far</span>}
              </>
            }
            estimate={describeCost(estimate)}
            billed={billed?.microUsd ?? null}
            difference={differenceMicroUsd}
          />
        ))}
      </tbody>
      {total && days.length > 1 && (
        <tfoot>
          <Row
            className="font-medium"
            name={total.days === days.length ? 'Total' : 'Known days'}
            estimate={describeUsd(total.estimateMicroUsd)}
            billed={total.billedMicroUsd}
            difference={total.differenceMicroUsd}
          />
        </tfoot>
      )}
    </table>
  );
}

export function Bill({ vendor, bill }: { vendor: Vendor; bill: VendorBill | undefined }): ReactNode {
  const { name } = VENDOR_WORDS[vendor];
  const action = bill ? 'Change key' : 'Add a key';
  const keyLink = (
    <QueryLink change={{ vendor }} aria-label={`${action} for ${name}`} className={buttonClass('plain', 'small')}>
      {action}
    </QueryLink>
  );
  if (!bill) {
    return (
      <Section title={name} aside={keyLink}>
        <p className={`${ROWS} px-4 py-3 text-soft`}>With an admin key, Steward reads {name}’s bill every day.</p>
      </Section>
    );
  }
  const about = (
    <>
      For {describeScope(vendor, bill.scope)} · read <Time at={bill.checkedAt} />
    </>
  );
  return (
    <Section title={name} aside={keyLink} about={<span className="wrap-anywhere">{about}</span>}>
      {bill.problem && (
        <Banner tone="needs_you" icon={CircleAlert} inset>
          Out of date: {bill.problem}
        </Banner>
      )}
      <div className={ROWS}>
        {bill.total && (
          <p className="px-4 py-3 font-medium text-base max-sm:px-2.5">{describeReconciled(bill.total)}</p>
        )}
        {bill.days.length > 0 ? (
          <Days bill={bill} />
        ) : (
          <p className="px-4 py-3 text-soft">Nothing was estimated or billed in this period.</p>
        )}
      </div>
    </Section>
  );
}
