'use client';

import { type ChannelView, type ProjectView, WEBHOOK_FORMAT_WORDS } from '@steward/protocol';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Send, Webhook } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { Confirm } from '../../ui/dialog.tsx';
import { ROWS, Section } from '../../ui/section.tsx';
import { LoadedRows } from '../../ui/states.tsx';
import { mayAdminister, SettingsPage } from '../settings/settings-page.tsx';
import { AddGroup } from '../telegram/add-group.tsx';
import { Row } from '../telegram/row.tsx';
import { AddWebhook } from './add-webhook.tsx';
import { SendTest, Traffic } from './health.tsx';

function describeKind({ name, webhook }: ChannelView): string {
  if (!webhook) return 'Telegram group';
  return `${WEBHOOK_FORMAT_WORDS[webhook.format]} webhook${name === webhook.host ? '' : ` to ${webhook.host}`}`;
}

function ChannelRow({ channel }: { channel: ChannelView }): ReactNode {
  const { id, name, webhook, failing, mayManage } = channel;
  const remove = useMutation(api.channels.remove.mutationOptions());
  const actions = (
    <>
      <SendTest id={id} name={name} failing={failing !== null} />
      <Confirm
        question={`Remove ${name}?`}
        consequence="Nothing more is sent there, including what is waiting. It all stays in Notifications."
        yes="Remove channel"
        onConfirm={() => remove.mutate({ id })}
      >
        <Button look="quiet" busy={remove.isPending}>
          Remove
        </Button>
      </Confirm>
    </>
  );
  const about = (
    <>
      {describeKind(channel)}
      <Traffic id={id} />
    </>
  );
  return (
    <Row
      label={name}
      icon={webhook ? Webhook : Send}
      title={name}
      about={about}
      problem={failing?.problem}
      actions={mayManage && actions}
    />
  );
}

function ChannelList({ project }: { project: ProjectView }): ReactNode {
  const channels = useQuery(api.channels.list.queryOptions({ input: { project: project.id } }));
  const about = (
    <>
      Where this project posts its escalations, questions and digests. Your own chat is under{' '}
      <Link href="/channels" className="text-accent-ink underline">
        Channels
      </Link>
      .
    </>
  );
  return (
    <Section title="Groups and webhooks" about={about}>
      <div className={ROWS}>
        <LoadedRows
          query={channels}
          what="the channels"
          empty={`None yet. ${mayAdminister(project) ? 'Add a Telegram group or a webhook below.' : 'An administrator can add one.'}`}
          row={(channel) => <ChannelRow key={channel.id} channel={channel} />}
        />
      </div>
      {mayAdminister(project) && <AddGroup project={project} />}
    </Section>
  );
}

export function ProjectChannels(): ReactNode {
  return (
    <SettingsPage part="Channels">
      {(project) => (
        <>
          <ChannelList project={project} />
          {mayAdminister(project) && <AddWebhook project={project} />}
        </>
      )}
    </SettingsPage>
  );
}
