import type { ChannelView, PushView } from '@steward/protocol';
import { useMutation, useQuery } from '@tanstack/react-query';
import { BellOff, BellRing, Smartphone } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { ROWS, Section } from '../../ui/section.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Sentence } from '../../ui/text.tsx';
import { SendTest, Traffic, useChannels } from '../channels/health.tsx';
import { Row } from '../telegram/row.tsx';
import { pushHindrance, subscribe, unsubscribe } from './browser.ts';

const THIS_DEVICE = 'This device';

function SwitchedOff({ publicKey }: PushView): ReactNode {
  const [problem, setProblem] = useState<string | null>(null);
  const [asking, setAsking] = useState(false);
  const register = useMutation(api.push.subscribe.mutationOptions());
  const hindrance = pushHindrance();

  async function switchOn(): Promise<void> {
    setProblem(null);
    setAsking(true);
    await subscribe(publicKey).then(register.mutate, (error: Error) => setProblem(error.message));
    setAsking(false);
  }

  return (
    <Row
      label={THIS_DEVICE}
      icon={BellOff}
      title={hindrance ? 'Push is not available here' : 'Push is off on this device'}
      about={hindrance ? <Sentence text={hindrance} /> : 'It lasts until you sign out here.'}
      actions={
        !hindrance && (
          <Button look="primary" busy={asking || register.isPending} onClick={switchOn}>
            Switch push on
          </Button>
        )
      }
    >
      {problem && !hindrance && (
        <p role="alert" className="text-need">
          {problem}
        </p>
      )}
    </Row>
  );
}

function Device({ channel: { id, name, failing }, isThis }: { channel: ChannelView; isThis: boolean }): ReactNode {
  const remove = useMutation(api.channels.remove.mutationOptions({ onSuccess: () => isThis && unsubscribe() }));
  return (
    <Row
      label={isThis ? THIS_DEVICE : name}
      icon={isThis ? BellRing : Smartphone}
      title={name}
      about={
        <>
          {isThis ? THIS_DEVICE : 'Another device'}
          <Traffic id={id} />
        </>
      }
      problem={failing?.problem ?? (isThis ? pushHindrance() : null)}
      actions={
        <>
          <SendTest id={id} name={name} failing={failing !== null} />
          <Button look="quiet" busy={remove.isPending} onClick={() => remove.mutate({ id })}>
            Switch off
          </Button>
        </>
      }
    />
  );
}

export function PushSection(): ReactNode {
  const push = useQuery(api.push.get.queryOptions());
  const devices = useChannels().filter(({ kind }) => kind === 'push');
  return (
    <Section title="Push" about="Escalations and questions on this phone or computer, even with Steward closed.">
      <div className={ROWS}>
        <Loaded query={push} what="push">
          {(view) => (
            <ul className="divide-y">
              {view.channelId === null && <SwitchedOff {...view} />}
              {devices.map((channel) => (
                <Device key={channel.id} channel={channel} isThis={channel.id === view.channelId} />
              ))}
            </ul>
          )}
        </Loaded>
      </div>
    </Section>
  );
}
