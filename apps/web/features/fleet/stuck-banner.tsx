import type { ProjectView } from '@steward/protocol';
import { useQuery } from '@tanstack/react-query';
import { Radar } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { withQuery } from '../../ui/address.tsx';
import { Banner } from '../../ui/banner.tsx';
import { DiskBanner } from '../runners/banner.tsx';
import { BudgetBanner } from '../spend/needs.tsx';
import { DutiesBanner } from '../standing/marks.tsx';

/** A project's count in the navigation includes its slots, runs, duties and budget, which its board has no column for. */
export function StuckBanner({ project }: { project: ProjectView }): ReactNode {
  const { data: incidents = [] } = useQuery(api.incidents.list.queryOptions({ input: { project: project.id } }));
  const cardless = incidents.filter(
    ({ taskId, hostId, status }) => taskId === null && hostId === null && status === 'escalated',
  );
  const budgets = cardless.filter(({ kind }) => kind === 'budget');
  const duties = cardless.filter(({ dutyId }) => dutyId !== null);
  const full = incidents.filter(({ kind, status }) => kind === 'low_disk' && status === 'escalated');
  return (
    <>
      <DiskBanner incidents={full} />
      {budgets.map((incident) => (
        <BudgetBanner key={incident.id} incident={incident} />
      ))}
      <DutiesBanner incidents={duties} />
      <SessionsBanner project={project} stuck={cardless.length - budgets.length - duties.length} />
    </>
  );
}

function SessionsBanner({ project, stuck }: { project: ProjectView; stuck: number }): ReactNode {
  if (stuck === 0) return null;
  return (
    <Banner tone="needs_you" icon={Radar}>
      {stuck === 1 ? '1 session without a card needs you.' : `${stuck} sessions without a card need you.`}{' '}
      <Link href={`/fleet${withQuery('', { project: project.name, stuck: '1' })}`} className="font-medium underline">
        See {stuck === 1 ? 'it' : 'them'} on Fleet
      </Link>
    </Banner>
  );
}
