/** A project's budget incidents, on its board and in the list of what needs a person. */
import { describeReason } from '@steward/core';
import type { IncidentView } from '@steward/protocol';
import { Wallet } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Banner } from '../../ui/banner.tsx';
import { capitalized } from '../../ui/text.tsx';
import { Resets } from '../../ui/time.tsx';

const spendPath = ({ project }: IncidentView): string => `/spend?${new URLSearchParams({ project: project.name })}`;

export function BudgetBanner({ incident }: { incident: IncidentView }): ReactNode {
  return (
    <Banner tone="needs_you" icon={Wallet}>
      {capitalized(describeReason(incident))}.{' '}
      <Link href={spendPath(incident)} className="font-medium underline">
        See it on Spend
      </Link>
    </Banner>
  );
}

export function BudgetNeed({ incident, className }: { incident: IncidentView; className: string }): ReactNode {
  const { project, reason, note, resetsAt } = incident;
  return (
    <li>
      <Link href={spendPath(incident)} prefetch={false} className={className}>
        <Wallet className="text-need" />
        <div className="wrap-anywhere min-w-0">
          <p className="font-medium">
            {reason === 'unpriced' ? 'Unpriced usage' : 'No new work starts'} in {project.name}
          </p>
          <p className="text-soft">
            {capitalized(describeReason(incident))}
            {note && ` · ${note}`}
            {resetsAt && ' · '}
            {resetsAt && <Resets at={resetsAt} />}
          </p>
        </div>
      </Link>
    </li>
  );
}
