import type { TelegramView } from '@steward/protocol';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Send } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { Confirm } from '../../ui/dialog.tsx';
import { ROWS, Section } from '../../ui/section.tsx';
import { Loaded } from '../../ui/states.tsx';
import { SendTest, Traffic } from '../channels/health.tsx';
import { BotRow } from './bot-row.tsx';
import { OpenLink } from './open-link.tsx';
import { Row } from './row.tsx';

function Unlinked({ bot, openLinks }: TelegramView): ReactNode {
  const make = useMutation(api.telegram.link.mutationOptions());
  return (
    <Row
      label="Your chat"
      icon={Send}
      title="Your account is not linked"
      about="Link it to hear what needs you, and to answer from your phone."
      actions={
        <Button look={make.data ? 'plain' : 'primary'} busy={make.isPending} onClick={() => make.mutate(undefined)}>
          {make.data ? 'Make a new link' : 'Link Telegram'}
        </Button>
      }
    >
      <OpenLink
        link={make.data}
        openLinks={openLinks}
        label="Open in Telegram"
        steps="Then press Start. Keep the link to yourself: whoever uses it acts as you."
        otherwise={`Or, from another device, send this to @${bot?.username}:`}
      />
    </Row>
  );
}

function Linked({ chat }: { chat: NonNullable<TelegramView['chat']> }): ReactNode {
  const unlink = useMutation(api.telegram.unlink.mutationOptions());
  const actions = (
    <>
      <SendTest id={chat.channelId} name={chat.name} failing={chat.problem !== null} />
      <Confirm
        question={`Unlink ${chat.name}?`}
        consequence="Steward stops writing to you in Telegram, and no longer hears you there, in groups too."
        yes="Unlink account"
        onConfirm={() => unlink.mutate(undefined)}
      >
        <Button look="quiet" busy={unlink.isPending}>
          Unlink
        </Button>
      </Confirm>
    </>
  );
  return (
    <Row
      label="Your chat"
      icon={Send}
      title={chat.name}
      about={
        <>
          Linked to you
          <Traffic id={chat.channelId} />
        </>
      }
      problem={chat.problem}
      actions={actions}
    />
  );
}

export function TelegramSection(): ReactNode {
  const telegram = useQuery(api.telegram.get.queryOptions());
  return (
    <Section
      title="Telegram"
      about="Escalations, questions and digests, with buttons. Steward needs no public address."
    >
      <div className={ROWS}>
        <Loaded query={telegram} what="Telegram">
          {(view) => (
            <ul className="divide-y">
              <BotRow bot={view.bot} />
              {view.bot && (view.chat ? <Linked chat={view.chat} /> : <Unlinked {...view} />)}
            </ul>
          )}
        </Loaded>
      </div>
    </Section>
  );
}
