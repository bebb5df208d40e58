import type { ProjectView } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { EyeOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { api } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { Copyable } from '../../ui/copyable.tsx';
import { Confirm } from '../../ui/dialog.tsx';
import { capitalized } from '../../ui/text.tsx';
import { mayAdminister } from '../settings/settings-page.tsx';
import { useViewer } from '../shell/viewer.ts';

type NotShippedProps = {
  project: Pick<ProjectView, 'id' | 'name'>;
  /** What stays on the host, such as "the diff". */
  what: string;
  /** What shows it there. */
  command: string | null;
};

/** Stands in for session content that a project keeps on its host: why, the switch, and the way round. */
export function NotShipped({ project, what, command }: NotShippedProps): ReactNode {
  const allowed = useViewer().projects.some((own) => own.id === project.id && mayAdminister(own));
  const switchOn = useMutation(
    api.projects.set.mutationOptions({ onSuccess: () => toast(`${project.name} now ships session content`) }),
  );
  return (
    <div role="note" className="flex flex-col gap-3 rounded-lg border bg-sunken p-4">
      <div className="flex gap-2.5">
        <EyeOff className="mt-0.5 text-faint" />
        <div className="wrap-anywhere flex min-w-0 flex-col items-start gap-1">
          <p className="font-medium text-base">{capitalized(what)} stays on the host</p>
          <p className="text-soft">
            {project.name} does not ship session content, so no pane, prompt, diff or gate output leaves its host.
            {!allowed && ' An administrator can switch that on in the project’s settings.'}
          </p>
          {allowed && (
            <Confirm
              question={`Ship session content in ${project.name}?`}
              consequence="Every member can then see its panes, prompts, diffs and the output of gates that fail from now on, and excerpts of panes are kept with its incidents."
              yes="Ship it"
              no="Keep it on the host"
              onConfirm={() => switchOn.mutate({ project: project.id, shipContent: true })}
            >
              <Button className="mt-1.5" busy={switchOn.isPending}>
                Ship session content
              </Button>
            </Confirm>
          )}
        </div>
      </div>
      {command && (
        <div className="flex flex-col gap-1.5 border-t pt-3">
          <p className="text-soft">To see it, run this on the host:</p>
          <Copyable label="Command for the host" text={command} />
        </div>
      )}
    </div>
  );
}
