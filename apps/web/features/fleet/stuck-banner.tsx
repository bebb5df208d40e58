import type { ProjectView } from '@steward/protocol';
import { useQuery } from '@tanstack/react-query';
import { Radar } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { withQuery } from '../../ui/address.tsx';
import { Banner } from '../../ui/banner.tsx';

/** A project's count in the navigation includes its slots and runs, which its board has no column for. */
export function StuckBanner({ project }: { project: ProjectView }): ReactNode {
  const { data: incidents = [] } = useQuery(api.incidents.list.queryOptions({ input: { project: project.id } }));
  const stuck = incidents.filter(({ taskId, status }) => taskId === null && status === 'escalated').length;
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
