import type { Limit } from '@steward/core';
import { budgetTokens, budgetUsd, zone as zoneName } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { z } from 'zod';
import { ERROR_IN_FORM } from '../../api/cache.ts';
import { Button } from '../../ui/button.tsx';
import { useDraft } from '../../ui/draft.ts';
import { SelectField, TextField } from '../../ui/fields.tsx';
import { bindFields, changesTo, Form, FormError, useCheck } from '../../ui/form.tsx';
import { typedAmount } from './amount.ts';

const schema = z.object({ usd: budgetUsd.nullable(), tokens: budgetTokens.nullable(), zone: zoneName.optional() });
type Values = z.output<typeof schema>;

type LimitFormProps = {
  /** Keeps its unsaved edits apart from another form's. */
  id: string;
  noun: 'Budget' | 'Ceiling';
  limit: Limit;
  /** Given where the zone of the day can be changed too. */
  zone?: string;
  editable: boolean;
  save: (changes: Partial<Values>) => Promise<unknown>;
};

export function LimitForm({ id, noun, limit, zone, editable, save }: LimitFormProps): ReactNode {
  const [edits, setEdits] = useDraft<Partial<Record<keyof Values, string>>>(`limit:${id}`);
  const saved: Values = { usd: limit.microUsd && limit.microUsd / 1e6, tokens: limit.tokens, zone };
  const typed = { usd: String(saved.usd ?? ''), tokens: String(saved.tokens ?? ''), ...(editable && edits) };
  const parsed = { usd: typedAmount(typed.usd), tokens: typedAmount(typed.tokens), zone: typed.zone ?? zone };
  const changes = changesTo(saved, parsed);
  const unchanged = Object.keys(changes).length === 0;
  const { problems, ifValid } = useCheck(schema, parsed);
  const edit = (name: keyof Values, value: string): void => setEdits({ ...edits, [name]: value });
  const field = bindFields({ usd: typed.usd, tokens: typed.tokens }, problems, edit);
  const onSuccess = (): void => {
    setEdits(null);
    toast(`${noun} saved`);
  };
  const saving = useMutation({ mutationFn: save, meta: ERROR_IN_FORM, onSuccess });
  const zones = [...new Set(zone ? [zone, 'UTC', ...Intl.supportedValuesOf('timeZone')] : [])];

  return (
    <Form
      aria-label={noun}
      className="flex flex-col gap-4 p-4"
      busy={saving.isPending || unchanged}
      onSubmit={() => ifValid(() => saving.mutate(changes))}
    >
      <fieldset disabled={!editable} className="grid min-w-0 gap-4 sm:auto-cols-fr sm:grid-flow-col">
        <TextField label="Dollars a day" placeholder="No limit" inputMode="decimal" {...field('usd')} />
        <TextField label="Tokens a day" placeholder="No limit" inputMode="numeric" {...field('tokens')} />
        {parsed.zone && (
          <SelectField
            label="Zone of every budget’s day"
            options={zones.map((name) => [name, name] as const)}
            value={parsed.zone}
            onValue={(name) => edit('zone', name)}
          />
        )}
      </fieldset>
      <FormError error={saving.error} />
      {editable && (
        <Button type="submit" look="primary" className="self-end" busy={saving.isPending} disabled={unchanged}>
          Save {noun.toLowerCase()}
        </Button>
      )}
    </Form>
  );
}
