import { LIMITS, parseAmount, type RunLimits } from '@steward/core';
import { type CardDetail, filledText, type GrantFields, grantFields } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { ERROR_IN_FORM } from '../../api/cache.ts';
import { api } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { useDraft } from '../../ui/draft.ts';
import { TextArea, TextField } from '../../ui/fields.tsx';
import { Form, FormError, useCheck } from '../../ui/form.tsx';

const AMOUNTS: { name: keyof GrantFields; label: string; limit: keyof RunLimits }[] = [
  { name: 'iterations', label: 'More iterations', limit: 'iterations' },
  { name: 'usd', label: 'More dollars', limit: 'runUsd' },
  { name: 'tokens', label: 'More tokens', limit: 'runTokens' },
  { name: 'minutes', label: 'More minutes', limit: 'minutes' },
];

const wish = grantFields.extend({ note: filledText(LIMITS.messageChars).optional() });

/** Offers an amount for each limit that the card has. */
export function Grant({ card }: { card: CardDetail }): ReactNode {
  const [typed, setTyped] = useState<Partial<Record<keyof GrantFields, string>>>({});
  const [note, setNote] = useDraft<string>(`grant:${card.id}`);
  const amounts = Object.entries(typed).filter(([, text]) => text.trim() !== '');
  const { problems, ifValid } = useCheck(wish, {
    ...Object.fromEntries(amounts.map(([name, text]) => [name, parseAmount(text) ?? Number.NaN])),
    note: note?.trim() ? note : undefined,
  });
  const grant = useMutation(api.tasks.grant.mutationOptions({ meta: ERROR_IN_FORM, onSuccess: () => setNote(null) }));
  const { loop } = card;
  if (!loop || !card.verbs.includes('grant')) return null;
  const busy = grant.isPending || card.pending === 'grant';
  const problemOf = (name: keyof GrantFields): string | undefined =>
    problems[name] && (parseAmount(typed[name] ?? '') === null ? 'is not a number' : problems[name]);

  return (
    <Form
      aria-label="Grant more"
      className="flex flex-col gap-3"
      busy={busy}
      onSubmit={() => ifValid((values) => grant.mutate({ id: card.id, ...values }))}
    >
      <div className="grid grid-cols-2 gap-3 sm:grid-cols-4">
        {AMOUNTS.filter(({ limit }) => loop.limits[limit] !== null).map(({ name, label }) => (
          <TextField
            key={name}
            label={label}
            inputMode="decimal"
            placeholder="Optional"
            value={typed[name] ?? ''}
            problem={problemOf(name)}
            onValue={(text) => setTyped({ ...typed, [name]: text })}
          />
        ))}
      </div>
      <TextArea
        label="Advice"
        rows={2}
        placeholder="Optional. The agent goes on in the same conversation."
        value={note ?? ''}
        problem={problems.note}
        onValue={(text) => setNote(text === '' ? null : text)}
      />
      <FormError error={grant.error} />
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
        <Button type="submit" look="primary" icon={Plus} busy={busy}>
          Grant more
        </Button>
        <p className="text-soft text-xs">With no amount, it gets as much again of what it used up.</p>
      </div>
    </Form>
  );
}
