import { TOKEN_KINDS } from '@steward/core';
import { newPrice, type PriceView } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { ERROR_IN_FORM } from '../../api/cache.ts';
import { api } from '../../api/client.ts';
import { changeQuery } from '../../ui/address.tsx';
import { Button } from '../../ui/button.tsx';
import { Modal, ModalBar, ModalTitle } from '../../ui/dialog.tsx';
import { TextField } from '../../ui/fields.tsx';
import { bindFields, Form, FormError, useCheck } from '../../ui/form.tsx';
import { typedAmount } from './amount.ts';

type Kind = (typeof TOKEN_KINDS)[number];

export const RATE_WORDS: Record<Kind, string> = {
  input: 'Input',
  output: 'Output',
  cacheRead: 'Cache read',
  cacheWrite5m: 'Cache write, 5 min',
  cacheWrite1h: 'Cache write, 1 hour',
};

const WHEN_EMPTY: Partial<Record<Kind, string>> = {
  cacheRead: 'As input',
  cacheWrite5m: 'As input',
  cacheWrite1h: 'As 5 min',
};

const eachKind = <Value,>(valueFor: (kind: Kind) => Value): Record<Kind, Value> =>
  Object.fromEntries(TOKEN_KINDS.map((kind) => [kind, valueFor(kind)])) as Record<Kind, Value>;

const close = (): void => changeQuery({ model: null, add: null }, 'replaceState');

export function PriceForm({ model, price }: { model: string; price: PriceView | undefined }): ReactNode {
  const [typed, setTyped] = useState({
    model,
    source: '',
    ...eachKind((kind) => (price ? String(price.rates[kind] / 1e6) : '')),
  });
  const rates = eachKind((kind) => typedAmount(typed[kind]) ?? undefined);
  const { problems, ifValid } = useCheck(newPrice, {
    ...rates,
    model: typed.model,
    source: typed.source.trim() || undefined,
  });
  const field = bindFields(typed, problems, (name, value) => setTyped({ ...typed, [name]: value }));
  const closeWith = (words: string) => (): void => {
    toast(words);
    close();
  };
  const save = useMutation(
    api.prices.set.mutationOptions({ meta: ERROR_IN_FORM, onSuccess: closeWith('Price saved') }),
  );
  const reset = useMutation(api.prices.reset.mutationOptions({ onSuccess: closeWith('Your price is removed') }));

  return (
    <Modal place="centre" onClose={close}>
      <ModalBar>
        <ModalTitle className="font-medium">{price ? 'Change a price' : 'Add a price'}</ModalTitle>
      </ModalBar>
      <Form className="flex flex-col gap-4 p-4 sm:px-6" busy={save.isPending} onSubmit={() => ifValid(save.mutate)}>
        <p className="text-soft">In dollars for a million tokens. Past figures and today’s budgets follow it.</p>
        <TextField label="Model" autoCapitalize="none" spellCheck={false} {...field('model')} />
        <div className="grid grid-cols-2 gap-4 sm:grid-cols-3">
          {TOKEN_KINDS.map((kind) => (
            <TextField
              key={kind}
              label={RATE_WORDS[kind]}
              placeholder={WHEN_EMPTY[kind]}
              inputMode="decimal"
              {...field(kind)}
            />
          ))}
        </div>
        <TextField label="Source" hint="Optional: where the price is from." {...field('source')} />
        <FormError error={save.error} />
        <div className="flex justify-end gap-2">
          {price?.custom && (
            <Button busy={reset.isPending} onClick={() => reset.mutate({ model })}>
              Remove my price
            </Button>
          )}
          <Button type="submit" look="primary" busy={save.isPending}>
            Save price
          </Button>
        </div>
      </Form>
    </Modal>
  );
}
