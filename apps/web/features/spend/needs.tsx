/** A project's budget incidents, for the list of what needs a person. */
import type { IncidentView } from '@steward/protocol';
import { useQuery } from '@tanstack/react-query';
import { Wallet } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { capitalized } from '../../ui/text.tsx';
import { Resets } from '../../ui/time.tsx';

export const useBudgetNeeds = (): IncidentView[] =>
  useQuery(api.incidents.list.queryOptions({ input: {} })).data?.filter(({ kind }) => kind === 'budget') ?? [];

export function BudgetNeed({ incident, className }: { incident: IncidentView; className: string }): ReactNode {
  const { project, reason, summary, note, resetsAt } = incident;
  return (
    <li>
      <Link href={`/spend?${new URLSearchParams({ project: project.name })}`} prefetch={false} className={className}>
        <Wallet className="text-need" />
        <div className="wrap-anywhere min-w-0">
          <p className="font-medium">
            {reason === 'unpriced' ? 'Unpriced usage' : 'No new work starts'} in {project.name}
          </p>
          <p className="text-soft">
            {capitalized(summary.replace('budget · ', ''))}
            {note && ` · ${note}`}
            {resetsAt && ' · '}
            {resetsAt && <Resets at={resetsAt} />}
          </p>
        </div>
      </Link>
    </li>
  );
}
