/** What the owner can do to a runner. The control plane's own sentences say what came of it. */
import type { RunnerView } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { Ban, CircleArrowUp, KeyRound, Pause, Pencil, Play, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { ERROR_IN_FORM } from '../../api/cache.ts';
import { api, client } from '../../api/client.ts';
import { changeQuery } from '../../ui/address.tsx';
import { Button } from '../../ui/button.tsx';
import { Confirm } from '../../ui/dialog.tsx';
import { Checkbox } from '../../ui/fields.tsx';
import { FormError } from '../../ui/form.tsx';
import { counted, Sentence } from '../../ui/text.tsx';
import { Rename } from './rename.tsx';

type Verb = 'drain' | 'undrain' | 'upgrade' | 'revoke';

function describeRevoking({ cards }: RunnerView): string {
  const left =
    cards === 0
      ? 'It has no unfinished cards.'
      : `Its ${counted(cards, 'unfinished card')} will stay on it, unwatched, until you pair it again, move ${cards === 1 ? 'the card' : 'them'} or remove it.`;
  return `Its token stops working at once. ${left} Agents that run there are not stopped.`;
}

function Remove({ runner: { id, name, cards } }: { runner: RunnerView }): ReactNode {
  const remove = useMutation(
    api.runners.remove.mutationOptions({
      onSuccess({ outcome }) {
        changeQuery({ runner: null }, 'replaceState');
        toast(outcome.join(' '));
      },
    }),
  );
  const cancelled = cards > 0 ? `Its ${counted(cards, 'unfinished card')} will be cancelled for good. ` : '';
  return (
    <Confirm
      question={`Remove ${name}?`}
      consequence={`${cancelled}Its checkouts are taken off their projects. Nothing is deleted on its host.`}
      yes="Remove runner"
      onConfirm={() => remove.mutate({ runner: id })}
    >
      <Button look="quiet" icon={Trash2} busy={remove.isPending}>
        Remove
      </Button>
    </Confirm>
  );
}

function LaptopBox({ runner }: { runner: RunnerView }): ReactNode {
  const set = useMutation(api.runners.set.mutationOptions({ scope: { id: `laptop ${runner.id}` } }));
  return (
    <Checkbox
      checked={(set.isPending ? set.variables.laptop : undefined) ?? runner.laptop}
      onChecked={(laptop) => set.mutate({ runner: runner.id, laptop })}
    >
      Laptop <span className="text-faint">· may sleep without an alarm</span>
    </Checkbox>
  );
}

export function Actions({ runner }: { runner: RunnerView }): ReactNode {
  const { id, name, connected, draining, outdated, revokedAt } = runner;
  const [renaming, setRenaming] = useState(false);
  const change = useMutation({ mutationFn: (verb: Verb) => client.runners[verb]({ runner: id }), meta: ERROR_IN_FORM });
  const inside = runner.local && connected;
  const drain = draining ? 'undrain' : 'drain';
  const upgrading = change.isPending && change.variables === 'upgrade';

  return (
    <div className="flex flex-col gap-3 border-t pt-4">
      <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-3">
        <div className="flex flex-wrap gap-2">
          {outdated && connected && !inside && (
            <Button
              look="primary"
              icon={CircleArrowUp}
              busy={change.isPending}
              onClick={() => change.mutate('upgrade')}
            >
              {upgrading ? 'Upgrading…' : 'Upgrade'}
            </Button>
          )}
          {!revokedAt && (
            <Button icon={draining ? Play : Pause} busy={change.isPending} onClick={() => change.mutate(drain)}>
              {draining ? 'Undrain' : 'Drain'}
            </Button>
          )}
          {!connected && (
            <Button icon={KeyRound} onClick={() => changeQuery({ add: '1', again: id })}>
              Pair again
            </Button>
          )}
          <Button icon={Pencil} onClick={() => setRenaming(true)}>
            Rename
          </Button>
          {revokedAt && <Remove runner={runner} />}
          {!revokedAt && !inside && (
            <Confirm
              question={`Revoke ${name}?`}
              consequence={describeRevoking(runner)}
              yes="Revoke token"
              onConfirm={() => change.mutate('revoke')}
            >
              <Button look="quiet" icon={Ban} busy={change.isPending}>
                Revoke
              </Button>
            </Confirm>
          )}
        </div>
        {!revokedAt && <LaptopBox runner={runner} />}
      </div>
      <p role="status" className="text-soft empty:-mt-3">
        {change.data?.name === name && change.data.revokedAt === revokedAt && (
          <Sentence text={change.data.outcome.join(' ')} />
        )}
      </p>
      <FormError error={change.error} />
      {renaming && <Rename runner={runner} onClose={() => setRenaming(false)} />}
    </div>
  );
}
