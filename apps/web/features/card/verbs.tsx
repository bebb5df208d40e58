import type { CardDetail } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { Ban, Check, Pencil, Play, RotateCw, Square, StepForward, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { api, client } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { Confirm } from '../../ui/dialog.tsx';
import { VERB_WORDS } from './words.ts';

const AT_ONCE = [
  { verb: 'run', icon: Play, look: 'primary' },
  { verb: 'confirm', icon: Play, look: 'primary' },
  { verb: 'reject', icon: Ban, look: 'plain' },
  { verb: 'continue', icon: StepForward, look: 'primary' },
  { verb: 'retry', icon: RotateCw, look: 'primary' },
  { verb: 'stop', icon: Square, look: 'plain' },
  { verb: 'done', icon: Check, look: 'plain' },
] as const;
type Command = (typeof AT_ONCE)[number]['verb'] | 'cancel';

function describeCancel({ worktree }: CardDetail, inPlace: boolean): string {
  if (worktree?.state !== 'adopted') {
    return 'Its agent is stopped, and the card cannot be run again. Work that exists nowhere else stays in its worktree.';
  }
  const agent = inPlace
    ? 'Its session is released and left running'
    : 'Any agent that Steward started for it is stopped';
  return `${agent}, and the card cannot be run again. Your folder stays as it is.`;
}

type VerbsProps = { card: CardDetail; onEdit: () => void; onGone: () => void };

export function Verbs({ card, onEdit, onGone }: VerbsProps): ReactNode {
  const { id } = card;
  // Work that waits for approval is rejected beside what is known of it.
  const verbs = card.verbs.filter((verb) => verb !== 'reject' || !card.pausedTree);
  const command = useMutation({ mutationFn: (verb: Command) => client.tasks[verb]({ id }) });
  const remove = useMutation(
    api.tasks.delete.mutationOptions({ onMutate: onGone, onSuccess: () => toast(`Deleted #${card.number}`) }),
  );
  const isBusy = (verb: Command): boolean => card.pending === verb || (command.isPending && command.variables === verb);
  const round = card.rounds.at(-1);
  const adopted = round?.cause === 'adopt';
  const inPlace = adopted && round.endedAt === null;
  const died = adopted && round.failure?.cause === 'session_died';
  if (verbs.length === 0) return null;

  return (
    <div className="flex flex-wrap gap-2">
      {AT_ONCE.filter(({ verb }) => verbs.includes(verb)).map(({ verb, icon, look }) => (
        <Button
          key={verb}
          icon={icon}
          look={card.status === 'running' && verb !== 'continue' ? 'plain' : look}
          busy={isBusy(verb)}
          onClick={() => command.mutate(verb)}
        >
          {verb === 'retry' && died ? 'Resume' : VERB_WORDS[verb]}
        </Button>
      ))}
      {verbs.includes('edit') && (
        <Button icon={Pencil} onClick={onEdit}>
          Edit
        </Button>
      )}
      {verbs.includes('cancel') && !verbs.includes('reject') && (
        <Confirm
          question={`Cancel #${card.number}?`}
          consequence={describeCancel(card, inPlace)}
          yes="Cancel card"
          onConfirm={() => command.mutate('cancel')}
        >
          <Button look="quiet" icon={Ban} busy={isBusy('cancel')}>
            Cancel
          </Button>
        </Confirm>
      )}
      {verbs.includes('delete') && (
        <Confirm
          question={`Delete #${card.number}?`}
          consequence="The draft and its brief are gone for good."
          yes="Delete card"
          onConfirm={() => remove.mutate({ id })}
        >
          <Button look="quiet" icon={Trash2}>
            Delete
          </Button>
        </Confirm>
      )}
      {inPlace && verbs.includes('stop') && (
        <p className="w-full text-faint text-xs">
          This session was started by hand. Stop releases it and leaves it running.
        </p>
      )}
    </div>
  );
}
