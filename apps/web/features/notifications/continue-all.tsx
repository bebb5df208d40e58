import type { OutcomesView } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { StepForward } from 'lucide-react';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { inBatches } from '../../api/batches.ts';
import { client } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { counted } from '../../ui/text.tsx';

function report(outcomes: OutcomesView): void {
  const refused = outcomes.filter(({ refusal }) => refusal !== null);
  const cards = refused.filter(({ task }) => task !== null);
  const watched = refused.length - cards.length;
  const reasons = [...new Set(cards.map(({ refusal }) => refusal))].join(' ');
  const notes = [
    watched > 0 &&
      `Skipped ${watched === 1 ? '1 slot or run' : `${watched} slots or runs`}, which Steward only watches.`,
    cards.length > 0 && `Left ${counted(cards.length, 'card')}: ${reasons}`,
  ];
  toast(`Continued ${counted(outcomes.length - refused.length, 'session')}`, {
    description: notes.filter(Boolean).join(' '),
  });
}

export function ContinueAll({ incidentIds, onDone }: { incidentIds: string[]; onDone: () => void }): ReactNode {
  const carryOn = useMutation({
    mutationFn: () => inBatches(incidentIds, (input) => client.incidents.continue(input)),
    onSuccess: (outcomes) => {
      report(outcomes);
      onDone();
    },
  });
  return (
    <Button
      size="small"
      icon={StepForward}
      className="relative"
      busy={carryOn.isPending}
      onClick={() => carryOn.mutate()}
    >
      Continue all
    </Button>
  );
}
