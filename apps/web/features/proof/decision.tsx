import type { CardDetail } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { Ban, Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { client } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { Confirm } from '../../ui/dialog.tsx';
import { Code } from '../../ui/text.tsx';
import { consequenceOf } from '../inbox/actions.ts';

type Verb = 'approve' | 'reject';

/** Approve and Reject, which name the tree that is shown beside them. `children` are further buttons. */
export function Decision({ card, children }: { card: CardDetail; children?: ReactNode }): ReactNode {
  const { id, pausedTree: tree } = card;
  const decide = useMutation({ mutationFn: (verb: Verb) => client.tasks[verb]({ id, tree: tree ?? undefined }) });
  if (!tree) return null;
  const busy = decide.isPending || card.pending === 'approve' || card.pending === 'reject';
  const mayDecide = card.verbs.includes('approve');
  return (
    <div key={tree} className="flex flex-wrap items-center gap-2">
      {mayDecide && (
        <>
          <Button look="primary" icon={Check} busy={busy} onClick={() => decide.mutate('approve')}>
            Approve
          </Button>
          <Confirm
            question={`Reject the work on #${card.number}?`}
            consequence={consequenceOf('reject', [card]) ?? ''}
            yes="Reject"
            no="Not now"
            onConfirm={() => decide.mutate('reject')}
          >
            <Button icon={Ban} busy={busy}>
              Reject
            </Button>
          </Confirm>
        </>
      )}
      {children}
      <p className="text-soft text-xs sm:ml-auto">
        {mayDecide ? 'Holds only for' : 'An operator decides on'} tree <Code>{tree.slice(0, 7)}</Code>
      </p>
    </div>
  );
}
