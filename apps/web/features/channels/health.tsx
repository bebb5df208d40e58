import type { ChannelView } from '@steward/protocol';
import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { api } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { counted } from '../../ui/text.tsx';
import { Time } from '../../ui/time.tsx';

/** A person's own channels, and all their projects'. */
export const useChannels = (): ChannelView[] => useQuery(api.channels.list.queryOptions({ input: {} })).data ?? [];

export function SendTest({ id, name, failing }: { id: string; name: string; failing: boolean }): ReactNode {
  const test = useMutation(api.channels.test.mutationOptions({ onSuccess: () => toast(`Sent a test to ${name}`) }));
  return (
    <Button busy={test.isPending} onClick={() => test.mutate({ id })}>
      {failing ? 'Try again' : 'Send a test'}
    </Button>
  );
}

/** "began failing 5 min ago · 2 messages waiting", to follow what a row says of its channel. */
export function Traffic({ id }: { id: string }): ReactNode {
  const channel = useChannels().find((each) => each.id === id);
  if (!channel) return null;
  const { failing, waiting, lastSentAt } = channel;
  const at = failing?.since ?? lastSentAt;
  return (
    <>
      {at ? (failing ? ' · began failing ' : ' · last sent ') : ' · nothing sent yet'}
      {at && <Time at={at} />}
      {failing && waiting > 0 && (
        <>
          {' '}
          · <span className="whitespace-nowrap">{counted(waiting, 'message')} waiting</span>
        </>
      )}
    </>
  );
}
