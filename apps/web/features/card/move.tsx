import type { CardDetail } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { ArrowRightLeft, CloudOff } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { ERROR_IN_FORM } from '../../api/cache.ts';
import { api } from '../../api/client.ts';
import { Banner } from '../../ui/banner.tsx';
import { Button } from '../../ui/button.tsx';
import { Confirm } from '../../ui/dialog.tsx';
import { Select } from '../../ui/fields.tsx';
import { FormError } from '../../ui/form.tsx';
import { Section } from '../../ui/section.tsx';

function consequenceOf({ status, runner }: CardDetail, to: string): string {
  const from = runner?.connected
    ? 'the work as it is now'
    : `what ${runner?.name} last saved, since that is not connected`;
  const next = ['running', 'waiting'].includes(status)
    ? `Its round ends, and a new conversation on ${to} goes on from ${from}.`
    : `${to} gets ${from}.`;
  return `${next} ${runner?.name} keeps its worktree, and can no longer publish this card.`;
}

/** Shown where another runner has the project. */
export function MoveCard({ card }: { card: CardDetail }): ReactNode {
  const { others, to } = card.moving;
  const [chosen, setChosen] = useState<string | null>(null);
  const move = useMutation(api.moves.make.mutationOptions({ meta: ERROR_IN_FORM }));
  const target = others.find(({ id }) => id === chosen) ?? others.find(({ problem }) => !problem) ?? others[0];
  if (!target || card.procedure || !card.verbs.includes('edit')) return null;
  return (
    <Section level={3} title="Move to another runner">
      <div className="flex gap-2">
        <Select
          aria-label="Runner"
          className="min-w-0 flex-1 sm:max-w-64"
          value={target.id}
          options={others.map(({ id, name, connected }) => [id, connected ? name : `${name} (disconnected)`])}
          onValue={(id) => {
            setChosen(id);
            move.reset();
          }}
        />
        <Confirm
          question={`Move #${card.number} to ${target.name}?`}
          consequence={consequenceOf(card, target.name)}
          yes="Move"
          no="Leave it"
          look="primary"
          onConfirm={() => move.mutate({ id: card.id, to: target.id })}
        >
          <Button icon={ArrowRightLeft} busy={move.isPending} disabled={target.problem !== null}>
            Move
          </Button>
        </Confirm>
      </div>
      <p role="status" className="text-faint empty:hidden">
        {target.problem ?? (to && `On its way to ${to}.`)}
      </p>
      <FormError error={move.error} />
    </Section>
  );
}

export function TaskRemoteTrouble({ card: { moving, column } }: { card: CardDetail }): ReactNode {
  if (!moving.taskRemote?.problem || column === 'done' || column === 'backlog') return null;
  return (
    <Banner inset tone="steward" icon={CloudOff}>
      <p className="font-medium">The task remote is failing. Work goes on, and publishing waits for it.</p>
      <p>{moving.taskRemote.problem}</p>
    </Banner>
  );
}
