import type { RunnerView } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { CircleArrowUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { client } from '../../api/client.ts';
import { messageOf } from '../../api/failure.ts';
import { Button } from '../../ui/button.tsx';
import { Confirm } from '../../ui/dialog.tsx';
import { counted } from '../../ui/text.tsx';

const REFUSALS_SHOWN = 3;

/** One at a time, since each downloads from the control plane. A refusal does not hold up the rest. */
async function upgradeEach(runners: RunnerView[]): Promise<string[]> {
  const refusals: string[] = [];
  for (const { id, name } of runners) {
    await client.runners.upgrade({ runner: id }).catch((error) => refusals.push(`${name}: ${messageOf(error)}`));
  }
  return refusals;
}

function describeRefusals(refusals: string[]): string {
  const more = refusals.length - REFUSALS_SHOWN;
  return refusals.slice(0, REFUSALS_SHOWN).join(' ') + (more > 0 ? ` And ${more} more.` : '');
}

export function UpgradeAll({ runners }: { runners: RunnerView[] }): ReactNode {
  const behind = runners.filter(({ outdated, connected, local }) => outdated && connected && !local);
  const upgrade = useMutation({
    mutationFn: upgradeEach,
    onSuccess(refusals, asked) {
      if (refusals.length === 0) toast(`Upgraded ${counted(asked.length, 'runner')}`);
      else toast.error(`Upgraded ${asked.length - refusals.length} of ${asked.length}. ${describeRefusals(refusals)}`);
    },
  });
  if (behind.length < 2 && !upgrade.isPending) return null;
  return (
    <Confirm
      question={`Upgrade ${counted(behind.length, 'runner')}?`}
      consequence="One after another, each fetches this Steward’s version and starts again. Their agents keep working. Keep this tab open until it is done."
      yes="Upgrade"
      no="Not now"
      look="primary"
      onConfirm={() => upgrade.mutate(behind)}
    >
      <Button icon={CircleArrowUp} busy={upgrade.isPending}>
        {upgrade.isPending ? 'Upgrading…' : `Upgrade ${behind.length} out of date`}
      </Button>
    </Confirm>
  );
}
