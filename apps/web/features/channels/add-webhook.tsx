import { LIMITS } from '@steward/core';
import {
  guessWebhookFormat,
  line,
  type ProjectView,
  WEBHOOK_FORMAT_WORDS,
  WEBHOOK_FORMATS,
  type WebhookFormat,
  webhookUrl,
} from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { z } from 'zod';
import { ERROR_IN_FORM } from '../../api/cache.ts';
import { api } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { ShownOnce } from '../../ui/copyable.tsx';
import { SelectField, TextField } from '../../ui/fields.tsx';
import { bindFields, Form, FormError, useCheck } from '../../ui/form.tsx';
import { ROWS, Section } from '../../ui/section.tsx';
import { useChannels } from './health.tsx';

const typed = z.object({ url: webhookUrl, name: line(LIMITS.nameChars).optional() });
const BLANK = { url: '', name: '' };
const FORMATS = WEBHOOK_FORMATS.map((format) => [format, WEBHOOK_FORMAT_WORDS[format]] as const);

const FORMAT_HINTS: Record<WebhookFormat, string> = {
  json: 'For your own receiver. It gets every change.',
  slack: 'An incoming webhook. Recoveries are not posted.',
  discord: 'Recoveries arrive without a sound.',
  ntfy: 'Plain text to a topic. Recoveries make no sound.',
};

const reveal = (element: HTMLElement | null): void => void element?.scrollIntoView({ block: 'nearest' });

export function AddWebhook({ project }: { project: ProjectView }): ReactNode {
  const [values, setValues] = useState(BLANK);
  const [chosen, setChosen] = useState<WebhookFormat>();
  const [replaces, setReplaces] = useState('');
  const channels = useChannels().filter((channel) => channel.project?.id === project.id);
  const failing = channels.filter((channel) => channel.webhook && channel.failing);
  const replaced = failing.find(({ id }) => id === replaces);
  const url = values.url.trim();
  const format = chosen ?? replaced?.webhook?.format ?? guessWebhookFormat(url);
  const { problems, ifValid } = useCheck(typed, { url, name: values.name.trim() || replaced?.name });
  const field = bindFields(values, problems, (name, value) => setValues({ ...values, [name]: value }));
  const onSuccess = (): void => {
    setValues(BLANK);
    setChosen(undefined);
    setReplaces('');
  };
  const add = useMutation(api.channels.addWebhook.mutationOptions({ meta: ERROR_IN_FORM, onSuccess }));
  const added = channels.some(({ id }) => id === add.data?.channel.id) ? add.data : undefined;

  return (
    <Section title="Add a webhook" about="For Slack, Discord, ntfy or a receiver of your own. It has no buttons.">
      <div className={ROWS}>
        <Form
          className="flex flex-col gap-4 p-4"
          busy={add.isPending}
          onSubmit={() =>
            ifValid((valid) => add.mutate({ ...valid, format, project: project.id, replaces: replaced?.id }))
          }
        >
          <TextField
            label="URL"
            type="url"
            placeholder="https://"
            hint="It is stored encrypted, and only its host is shown again."
            {...field('url')}
          />
          <div className="grid gap-4 sm:grid-cols-2">
            <SelectField
              label="Format"
              hint={FORMAT_HINTS[format]}
              options={FORMATS}
              value={format}
              onValue={setChosen}
            />
            <TextField label="Name" hint="Optional. Without one, it goes by its host." {...field('name')} />
          </div>
          {failing.length > 0 && (
            <SelectField
              label="In place of"
              hint="A failing webhook can take this URL, and keeps the messages that wait for it."
              options={[['', 'Nothing: it is a new one'], ...failing.map(({ id, name }) => [id, name] as const)]}
              value={replaced?.id ?? ''}
              onValue={setReplaces}
            />
          )}
          <FormError error={add.error} />
          <Button type="submit" className="self-end" busy={add.isPending}>
            {replaced ? 'Replace URL' : 'Add webhook'}
          </Button>
        </Form>
        {added && (
          <div key={added.secret} ref={reveal} className="flex flex-col gap-2 p-4">
            <p className="wrap-anywhere">
              <b className="font-medium">Added {added.channel.name}.</b> A receiver of your own can check each request’s
              signature with this secret. Slack, Discord and ntfy do not need it.
            </p>
            <ShownOnce label="Signing secret" text={added.secret} />
          </div>
        )}
      </div>
    </Section>
  );
}
