import { type PreferencesView, quietHours } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { ERROR_IN_FORM } from '../../api/cache.ts';
import { api } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { Checkbox, TextField } from '../../ui/fields.tsx';
import { bindFields, changesTo, Form, FormError, useCheck } from '../../ui/form.tsx';
import { ROWS } from '../../ui/section.tsx';

const NIGHT = { from: '22:00', until: '07:00' };

export function QuietHours({ preferences }: { preferences: PreferencesView }): ReactNode {
  const saved = { on: preferences.quietHours !== null, ...(preferences.quietHours ?? NIGHT) };
  const [edits, setEdits] = useState<Partial<typeof saved>>({});
  const { on, ...hours } = { ...saved, ...edits };
  const { problems, ifValid } = useCheck(quietHours, on ? hours : NIGHT);
  const field = bindFields(hours, problems, (name, value) => setEdits({ ...edits, [name]: value }));
  const onSuccess = (): void => {
    setEdits({});
    toast('Quiet hours saved');
  };
  const save = useMutation(api.channels.setQuietHours.mutationOptions({ meta: ERROR_IN_FORM, onSuccess }));
  const isChanged = Object.keys(changesTo(saved, edits)).length > 0;

  return (
    <div className={ROWS}>
      <Form
        className="flex flex-col gap-4 p-4"
        busy={save.isPending}
        onSubmit={() => ifValid(() => save.mutate({ quietHours: on ? hours : null }))}
      >
        <Checkbox checked={on} onChecked={(checked) => setEdits({ ...edits, on: checked })}>
          Keep quiet hours
        </Checkbox>
        <div className="grid grid-cols-2 gap-4">
          <TextField label="From" type="time" disabled={!on} {...field('from')} />
          <TextField label="Until" type="time" disabled={!on} {...field('until')} />
        </div>
        <FormError error={save.error} />
        <div className="flex items-center justify-between gap-4">
          <p className="wrap-anywhere text-soft">
            In your time zone,{' '}
            <Link href="/account" className="text-accent-ink underline">
              {preferences.zone.replaceAll('_', ' ')}
            </Link>
          </p>
          <Button type="submit" busy={save.isPending} disabled={!isChanged}>
            Save quiet hours
          </Button>
        </div>
      </Form>
    </div>
  );
}
