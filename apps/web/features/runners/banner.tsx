import type { IncidentView, RunnerView } from '@steward/protocol';
import { HardDrive, Unplug } from 'lucide-react';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { runnersPath } from '../../ui/address.tsx';
import { Banner } from '../../ui/banner.tsx';
import { useAddressedProject, useViewer } from '../shell/viewer.ts';
import { needsYou } from './standing.ts';
import { useRunners } from './use-runners.ts';

function Away({ runners }: { runners: RunnerView[] }): ReactNode {
  const only = runners.length === 1 ? runners[0] : undefined;
  return (
    <Banner tone={runners.some(needsYou) ? 'needs_you' : 'steward'} icon={Unplug}>
      <Link href={runnersPath(only?.id)} prefetch={false} className="font-medium underline">
        {only ? `Runner ${only.name} is` : `${runners.length} runners are`} disconnected.
      </Link>{' '}
      {only ? 'Its' : 'Their'} cards may be out of date, and commands wait until {only ? 'it is' : 'they are'} back.
    </Banner>
  );
}

/** One line, however many are away. A sleeping laptop and a revoked runner are no news: their cards say so. */
export function RunnerBanner(): ReactNode {
  const { projects } = useViewer();
  const addressed = useAddressedProject();
  const checkouts = (addressed ? [addressed] : projects).flatMap((project) => project.checkouts);
  const ids = new Set(checkouts.filter(({ runner }) => !runner.connected).map(({ runner }) => runner.id));
  const wanted = usePathname() !== runnersPath() && ids.size > 0;
  const away = useRunners(wanted).data?.filter(({ id, state }) => ids.has(id) && state === 'silent') ?? [];
  return wanted && away.length > 0 && <Away runners={away} />;
}

export function DiskBanner({ incidents }: { incidents: IncidentView[] }): ReactNode {
  if (incidents.length === 0) return null;
  const only = incidents.length === 1 ? incidents[0] : undefined;
  return (
    <Banner tone="needs_you" icon={HardDrive}>
      <Link href={runnersPath(only?.hostId)} prefetch={false} className="font-medium underline">
        {only ? `Runner ${only.subject} is` : `${incidents.length} runners are`} low on disk.
      </Link>{' '}
      Make room there, or close cards.
    </Banner>
  );
}
