import { type HeartbeatView, webhookUrl } from '@steward/protocol';
import { useMutation, useQuery } from '@tanstack/react-query';
import { HeartCrack, HeartPulse } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { z } from 'zod';
import { ERROR_IN_FORM } from '../../api/cache.ts';
import { api } from '../../api/client.ts';
import { Banner } from '../../ui/banner.tsx';
import { Button } from '../../ui/button.tsx';
import { Chip } from '../../ui/chip.tsx';
import { Confirm } from '../../ui/dialog.tsx';
import { TextField } from '../../ui/fields.tsx';
import { Form, FormError, useCheck } from '../../ui/form.tsx';
import { ROWS, Section } from '../../ui/section.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Sentence } from '../../ui/text.tsx';
import { Time } from '../../ui/time.tsx';

const withUrl = z.object({ url: webhookUrl });

function UrlForm({ onDone, onCancel }: { onDone: () => void; onCancel: (() => void) | null }): ReactNode {
  const [url, setUrl] = useState('');
  const { problems, ifValid } = useCheck(withUrl, { url: url.trim() });
  const save = useMutation(api.heartbeat.set.mutationOptions({ meta: ERROR_IN_FORM, gcTime: 0, onSuccess: onDone }));
  return (
    <Form className="flex flex-col gap-3 p-4" busy={save.isPending} onSubmit={() => ifValid(save.mutate)}>
      <div className="flex items-start gap-2">
        <TextField
          label="Heartbeat URL"
          type="url"
          placeholder="https://hc-ping.com/…"
          hint="It is kept encrypted, and only its host is shown again."
          className="flex-1"
          autoFocus={onCancel !== null}
          autoCapitalize="none"
          spellCheck={false}
          value={url}
          problem={problems.url}
          onValue={setUrl}
        />
        <Button type="submit" className="mt-6.5" busy={save.isPending}>
          {save.isPending ? 'Calling…' : 'Save'}
        </Button>
        {onCancel && (
          <Button look="quiet" className="mt-6.5" onClick={onCancel}>
            Cancel
          </Button>
        )}
      </div>
      <FormError error={save.error} />
    </Form>
  );
}

type HealthProps = { heartbeat: NonNullable<HeartbeatView['heartbeat']>; onChange: () => void };

function Health({ heartbeat: { host, answeredAt, failing }, onChange }: HealthProps): ReactNode {
  const remove = useMutation(api.heartbeat.remove.mutationOptions({ onSuccess: () => toast('Heartbeat removed') }));
  const at = failing?.since ?? answeredAt;
  return (
    <div className="flex flex-wrap items-center gap-3 px-4 py-3">
      <HeartPulse className="mt-0.5 self-start text-faint" />
      <div role="status" className="min-w-0 flex-1 basis-56">
        <p className="wrap-anywhere font-medium">
          {host} {failing && <Chip text="Failing" tone="needs_you" />}
        </p>
        <p className="text-faint text-xs">
          {failing && <Sentence text={`${failing.problem} `} />}
          {at ? (failing ? 'It began ' : 'Answered ') : 'Not called yet'}
          {at && <Time at={at} />}
        </p>
      </div>
      <div className="flex gap-2 max-sm:ml-7">
        <Button onClick={onChange}>Change</Button>
        <Confirm
          question="Remove the heartbeat?"
          consequence={`Steward stops calling ${host}, which will take it to be down unless you pause the check there.`}
          yes="Remove heartbeat"
          onConfirm={() => remove.mutate(undefined)}
        >
          <Button look="quiet" busy={remove.isPending}>
            Remove
          </Button>
        </Confirm>
      </div>
    </div>
  );
}

/** The section may be a hundred rows down. */
export function HeartbeatBanner(): ReactNode {
  const failing = useQuery(api.heartbeat.get.queryOptions()).data?.heartbeat?.failing;
  if (!failing) return null;
  return (
    <Banner tone="needs_you" icon={HeartCrack}>
      <a href="#heartbeat" className="font-medium underline">
        The heartbeat is failing.
      </a>{' '}
      <Sentence text={failing.problem} />
    </Banner>
  );
}

export function Heartbeat(): ReactNode {
  const [changing, setChanging] = useState(false);
  const stop = (): void => setChanging(false);
  return (
    <div id="heartbeat">
      <Section
        title="Heartbeat"
        about="A Steward that is down cannot tell you so. Give it a URL to call each minute, at a service that tells you when the calls stop."
      >
        <div className={ROWS}>
          <Loaded query={useQuery(api.heartbeat.get.queryOptions())} what="the heartbeat">
            {({ heartbeat }) =>
              heartbeat && !changing ? (
                <Health heartbeat={heartbeat} onChange={() => setChanging(true)} />
              ) : (
                <UrlForm onDone={stop} onCancel={heartbeat && stop} />
              )
            }
          </Loaded>
        </div>
      </Section>
    </div>
  );
}
