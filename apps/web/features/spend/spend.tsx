'use client';

import { describeCost, describeTokens } from '@steward/core';
import { API_PREFIX, type SpendReport } from '@steward/protocol';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ChartColumn, Download } from 'lucide-react';
import Link from 'next/link';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { changeQuery, withQuery } from '../../ui/address.tsx';
import { buttonClass } from '../../ui/button.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { ProjectFilter } from '../projects/project-filter.tsx';
import { useViewer } from '../shell/viewer.ts';
import { BillNotes } from './bills.tsx';
import { TodaysBudgets } from './budgets.tsx';
import { SpendFrame } from './frame.tsx';
import { PeriodSelect, useDays } from './period.tsx';
import { Report } from './report.tsx';
import { describeDay } from './series.ts';

function Total({ report }: { report: SpendReport }): ReactNode {
  const { from, to, zone, totalTokens, apiEquivalent } = report;
  return (
    <div role="status">
      <p className="font-semibold text-xl">
        {totalTokens === 0 ? 'Nothing spent' : describeCost(report).replace(/^un/, 'Un')}
        {apiEquivalent && <span className="font-normal text-base text-soft"> (API equivalent)</span>}
      </p>
      <p className="mt-0.5 text-base text-soft">
        {describeTokens(totalTokens)} · {from === to ? describeDay(to) : `${describeDay(from)} to ${describeDay(to)}`},{' '}
        {zone} time
      </p>
      {apiEquivalent && (
        <p className="mt-0.5 text-faint">Use on a subscription is shown at what the API would charge. It is no bill.</p>
      )}
    </div>
  );
}

function NothingUsed(): ReactNode {
  const fleet = (
    <Link href="/fleet" className={buttonClass()}>
      Open Fleet
    </Link>
  );
  return (
    <Empty icon={ChartColumn} title="No tokens were used in this period" action={fleet}>
      Every card, run and hand-started session in your projects is counted here.
    </Empty>
  );
}

export function SpendPage(): ReactNode {
  const { me } = useViewer();
  const query = useSearchParams();
  const project = query.get('project') ?? undefined;
  const days = useDays();
  const zone = me.zone ?? Intl.DateTimeFormat().resolvedOptions().timeZone;
  const input = { project, days: Number(days), zone };
  const spend = useQuery(api.spend.get.queryOptions({ input, placeholderData: keepPreviousData }));
  const csv = `${API_PREFIX}/spend.csv${withQuery('', { project: project ?? null, days, zone })}`;

  return (
    <SpendFrame tab="Usage">
      <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-4">
        {spend.data && !spend.error && <Total report={spend.data} />}
        <div className="ml-auto flex flex-wrap gap-2 max-sm:w-full">
          <ProjectFilter project={project} onProject={(name) => changeQuery({ project: name })} />
          <PeriodSelect />
          <a href={csv} download aria-label="Export CSV" className={buttonClass()}>
            <Download /> CSV
          </a>
        </div>
      </div>
      {me.isOwner && !project && (
        <div className="flex flex-col gap-2 empty:hidden">
          <BillNotes />
        </div>
      )}
      <TodaysBudgets project={project} />
      <Loaded query={spend} what="the spend">
        {(report) =>
          report.totalTokens === 0 ? (
            <NothingUsed />
          ) : (
            <Report report={report} unit={query.get('unit') === 'tokens' ? 'tokens' : 'dollars'} />
          )
        }
      </Loaded>
    </SpendFrame>
  );
}
