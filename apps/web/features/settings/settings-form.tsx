import type { Settings } from '@steward/core';
import { type ProjectView, settings } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { clsx } from 'clsx';
import { Switch } from 'radix-ui';
import { type ReactNode, useId } from 'react';
import { toast } from 'sonner';
import { ERROR_IN_FORM } from '../../api/cache.ts';
import { api } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { useDraft } from '../../ui/draft.ts';
import { changesTo, Form, FormError, type Problems, typedNumber, useCheck } from '../../ui/form.tsx';
import { counted } from '../../ui/text.tsx';
import { mayAdminister } from './settings-page.tsx';

export type Amount = 'silenceMinutes' | 'backgroundMinutes' | 'reservePercent';

/** Settings as they stand in a form, where the amounts are still text. */
type Typed = Omit<Settings, Amount> & Record<Amount, string>;

const convertAmounts = <From, To>(values: Record<Amount, From>, convert: (value: From) => To): Record<Amount, To> => ({
  silenceMinutes: convert(values.silenceMinutes),
  backgroundMinutes: convert(values.backgroundMinutes),
  reservePercent: convert(values.reservePercent),
});

export type Editing = { values: Typed; problems: Problems<Settings>; edit: (change: Partial<Typed>) => void };

type SettingsFormProps = { project: ProjectView; name: string; children: (editing: Editing) => ReactNode };

/** Holds and sends only what was changed here, so another administrator's change to the rest survives. */
export function SettingsForm({ project, name, children }: SettingsFormProps): ReactNode {
  const editable = mayAdminister(project);
  const [edits, setEdits] = useDraft<Partial<Typed>>(`settings:${name}:${project.id}`);
  const saved = { ...project.settings, ...convertAmounts(project.settings, String) };
  const values = { ...saved, ...(editable && edits) };
  const parsed = {
    ...values,
    ...convertAmounts(values, typedNumber),
    model: values.model?.trim() || null,
    slotPattern: values.slotPattern?.trim() || null,
  };
  const changes = changesTo(project.settings, parsed);
  const changeCount = Object.keys(changes).length;
  const { problems, ifValid } = useCheck(settings, parsed);
  const onSuccess = (): void => {
    setEdits(null);
    toast('Settings saved');
  };
  const save = useMutation(api.projects.set.mutationOptions({ meta: ERROR_IN_FORM, onSuccess }));

  return (
    <Form
      className="flex flex-col gap-4"
      busy={save.isPending || changeCount === 0}
      onSubmit={() => ifValid(() => save.mutate({ ...changes, project: project.id }))}
    >
      <fieldset disabled={!editable} className="flex min-w-0 flex-col gap-8">
        {children({ values, problems, edit: (change) => setEdits(changesTo(saved, { ...edits, ...change })) })}
      </fieldset>
      {editable && (
        <div
          className={clsx(
            'flex flex-col gap-2 rounded-lg border p-2',
            changeCount > 0 ? 'sticky bottom-4 bg-raised shadow-float' : 'border-transparent',
          )}
        >
          <FormError error={save.error} />
          <div className="flex items-center gap-2">
            <p role="status" className="flex-1 pl-2 text-soft">
              {changeCount > 0 && counted(changeCount, 'unsaved change')}
            </p>
            {changeCount > 0 && (
              <Button look="quiet" onClick={() => setEdits(null)}>
                Discard
              </Button>
            )}
            <Button type="submit" look="primary" busy={save.isPending} disabled={changeCount === 0}>
              Save
            </Button>
          </div>
        </div>
      )}
    </Form>
  );
}

type Wiring = { id: string; 'aria-describedby': string; 'aria-invalid': true | undefined };
type SettingProps = {
  label: string;
  about: string;
  problem?: string /** Shown just before the control. */;
  aside?: ReactNode /** For a control that needs a line of its own on a phone. */;
  wide?: boolean;
  children: (wiring: Wiring) => ReactNode;
};

export function Setting({ label, about, problem, aside, wide, children }: SettingProps): ReactNode {
  const id = useId();
  return (
    <div
      className={clsx(
        'flex gap-x-4 gap-y-2 px-4 py-3 sm:items-center sm:gap-x-8',
        wide ? 'max-sm:flex-col' : 'items-center',
      )}
    >
      <div className="min-w-0 flex-1">
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        <p id={`${id}-about`} className="text-soft">
          {about}
          {problem && <span role="alert" className="block text-need">{`${label} ${problem}.`}</span>}
        </p>
      </div>
      <div className="flex shrink-0 items-end gap-x-3 gap-y-1.5 max-sm:flex-col-reverse sm:items-center">
        {aside}
        {children({ id, 'aria-describedby': `${id}-about`, 'aria-invalid': problem ? true : undefined })}
      </div>
    </div>
  );
}

type Flag = { [Key in keyof Settings]: Settings[Key] extends boolean ? Key : never }[keyof Settings];
type SwitchSettingProps = { flag: Flag; label: string; about: string; aside?: ReactNode; editing: Editing };

export function SwitchSetting({ flag, label, about, aside, editing }: SwitchSettingProps): ReactNode {
  return (
    <Setting label={label} about={about} aside={aside}>
      {(wiring) => (
        <Switch.Root
          {...wiring}
          checked={editing.values[flag]}
          onCheckedChange={(checked) => editing.edit({ [flag]: checked })}
          className="relative flex h-5 w-9 shrink-0 items-center rounded-full bg-line-strong px-0.5 transition-colors after:absolute after:-inset-2 disabled:opacity-50 data-[state=checked]:bg-accent"
        >
          <Switch.Thumb className="size-4 rounded-full bg-on-accent shadow-card transition-transform data-[state=checked]:translate-x-4" />
        </Switch.Root>
      )}
    </Setting>
  );
}
