import type { ChannelView } from '@steward/protocol';
import { useQuery } from '@tanstack/react-query';
import { BellOff } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { boardPath } from '../../ui/address.tsx';
import { Banner } from '../../ui/banner.tsx';
import { BotBanner } from '../telegram/bot-banner.tsx';
import { useChannels } from './health.tsx';

function placeOf({ kind, name, project }: ChannelView): string {
  if (project) return `${name} in ${project.name}`;
  return kind === 'push' ? name : 'your Telegram chat';
}

/** For those who can mend it. When the bot is failing so is every chat, and that is said once. */
export function ChannelBanner(): ReactNode {
  const botFails = Boolean(useQuery(api.telegram.get.queryOptions()).data?.bot?.problem);
  const [first, ...others] = useChannels().filter(
    ({ failing, mayManage, kind }) => failing && mayManage && (kind !== 'telegram' || !botFails),
  );
  return (
    <>
      <BotBanner />
      {first && (
        <Banner tone="needs_you" icon={BellOff}>
          <b className="font-medium">
            Messages are not reaching {placeOf(first)}
            {others.length > 0 && `, and ${others.length} more`}.
          </b>{' '}
          They are kept until it works again.{' '}
          <Link
            href={first.project ? `${boardPath(first.project)}/settings/channels` : '/channels'}
            className="underline"
          >
            See why
          </Link>
        </Banner>
      )}
    </>
  );
}
