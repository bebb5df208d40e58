import { type PreferencesView, quietHours } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { ERROR_IN_FORM } from '../../api/cache.ts';
import { client } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { Checkbox, SelectField, TextField } from '../../ui/fields.tsx';
import { bindFields, changesTo, Form, FormError, useCheck } from '../../ui/form.tsx';
import { ROWS } from '../../ui/section.tsx';

const NIGHT = { from: '22:00', until: '07:00' };

const zonesWith = (own: string): [string, string][] =>
  [...new Set([own, 'UTC', ...Intl.supportedValuesOf('timeZone')])]
    .sort()
    .map((zone) => [zone, zone.replaceAll('_', ' ')]);

export function QuietHours({ preferences }: { preferences: PreferencesView }): ReactNode {
  const saved = { on: preferences.quietHours !== null, zone: preferences.zone, ...(preferences.quietHours ?? NIGHT) };
  const [edits, setEdits] = useState<Partial<typeof saved>>({});
  const { on, zone, ...hours } = { ...saved, ...edits };
  const { problems, ifValid } = useCheck(quietHours, on ? hours : NIGHT);
  const field = bindFields(hours, problems, (name, value) => setEdits({ ...edits, [name]: value }));
  const save = useMutation({
    meta: ERROR_IN_FORM,
    async mutationFn() {
      await client.me.update({ zone });
      await client.channels.setQuietHours({ quietHours: on ? hours : null });
    },
    onSuccess: () => {
      setEdits({});
      toast('Quiet hours saved');
    },
  });

  return (
    <div className={ROWS}>
      <Form className="flex flex-col gap-4 p-4" busy={save.isPending} onSubmit={() => ifValid(() => save.mutate())}>
        <Checkbox checked={on} onChecked={(checked) => setEdits({ ...edits, on: checked })}>
          Keep quiet hours
        </Checkbox>
        <div className="grid grid-cols-2 gap-4 sm:grid-cols-[1fr_1fr_2fr]">
          <TextField label="From" type="time" disabled={!on} {...field('from')} />
          <TextField label="Until" type="time" disabled={!on} {...field('until')} />
          <SelectField
            label="Time zone"
            className="max-sm:col-span-2"
            hint="Also for your digests, and times in messages."
            options={zonesWith(saved.zone)}
            value={zone}
            onValue={(chosen) => setEdits({ ...edits, zone: chosen })}
          />
        </div>
        <FormError error={save.error} />
        <Button
          type="submit"
          className="self-end"
          busy={save.isPending}
          disabled={Object.keys(changesTo(saved, edits)).length === 0}
        >
          Save quiet hours
        </Button>
      </Form>
    </div>
  );
}
