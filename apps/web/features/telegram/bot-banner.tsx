import { useQuery } from '@tanstack/react-query';
import { Send } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { Banner } from '../../ui/banner.tsx';

/** Nothing while the bot is well, or there is none. */
export function BotBanner(): ReactNode {
  const problem = useQuery(api.telegram.get.queryOptions()).data?.bot?.problem;
  if (!problem) return null;
  return (
    <Banner tone="needs_you" icon={Send}>
      <span className="font-medium">The Telegram bot is failing.</span> {problem}
    </Banner>
  );
}
