import type { IncidentView } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { AlarmClock } from 'lucide-react';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { api } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { mayAdminister } from '../settings/settings-page.tsx';
import { SWITCH_WORDS } from '../settings/switches.ts';
import { useViewer } from '../shell/viewer.ts';

type OfferProps = { flag: NonNullable<IncidentView['offer']>; project: IncidentView['project'] };

/** The switch that would let Steward see to this trouble by itself, offered where the trouble is. */
export function Offer({ flag, project }: OfferProps): ReactNode {
  const allowed = useViewer().projects.some((own) => own.id === project.id && mayAdminister(own));
  const { label, limit } = SWITCH_WORDS[flag];
  const switchOn = useMutation(
    api.projects.set.mutationOptions({ onSuccess: () => toast(`${label} is on in ${project.name}`) }),
  );
  return (
    <div className="flex items-start gap-x-4 gap-y-2 rounded-md bg-hover px-3 py-2.5 max-sm:flex-col sm:items-center">
      <p className="wrap-anywhere min-w-0 flex-1">
        {allowed
          ? `Let Steward continue such sessions in ${project.name} by itself.`
          : `An administrator can switch on “${label}” in ${project.name}.`}
        <span className="block text-soft text-xs">{limit}</span>
      </p>
      {allowed && (
        <Button
          icon={AlarmClock}
          busy={switchOn.isPending}
          onClick={() => switchOn.mutate({ project: project.id, [flag]: true })}
        >
          {label}
        </Button>
      )}
    </div>
  );
}
