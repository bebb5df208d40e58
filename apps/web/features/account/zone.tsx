import type { MeView } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useEffect, useState } from 'react';
import { toast } from 'sonner';
import { ERROR_IN_FORM } from '../../api/cache.ts';
import { api } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { SelectField } from '../../ui/fields.tsx';
import { Form, FormError } from '../../ui/form.tsx';
import { Section } from '../../ui/section.tsx';

const browsersZone = (): string => Intl.DateTimeFormat().resolvedOptions().timeZone;
const inWords = (zone: string): string => zone.replaceAll('_', ' ');

/** The first browser that a person uses tells their zone. If it cannot, the server's stands, and nobody is troubled. */
export function useToldZone({ zone }: MeView): void {
  const { mutate } = useMutation(api.me.update.mutationOptions({ meta: ERROR_IN_FORM }));
  useEffect(() => {
    if (zone === null) mutate({ zone: browsersZone() });
  }, [zone, mutate]);
}

export function Zone({ me, className }: { me: MeView; className: string }): ReactNode {
  const [chosen, setChosen] = useState<string | null>(null);
  const onSuccess = (): void => {
    setChosen(null);
    toast('Time zone saved');
  };
  const save = useMutation(api.me.update.mutationOptions({ meta: ERROR_IN_FORM, onSuccess }));
  const zone = chosen ?? me.zone ?? browsersZone();
  const zones = [...new Set([zone, browsersZone(), 'UTC', ...Intl.supportedValuesOf('timeZone')])].sort();

  return (
    <Section title="Time zone" about="Your digests and quiet hours follow it.">
      <Form className={className} busy={save.isPending} onSubmit={() => save.mutate({ zone })}>
        <SelectField
          label="Your zone"
          className="sm:w-72"
          hint={zone !== browsersZone() && `This browser is in ${inWords(browsersZone())}.`}
          options={zones.map((name) => [name, inWords(name)] as const)}
          value={zone}
          onValue={setChosen}
        />
        <FormError error={save.error} />
        <Button type="submit" className="self-end" busy={save.isPending} disabled={zone === me.zone}>
          Save time zone
        </Button>
      </Form>
    </Section>
  );
}
