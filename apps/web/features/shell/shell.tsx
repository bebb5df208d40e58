'use client';

import { useQuery } from '@tanstack/react-query';
import { WifiOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { statusOf } from '../../api/failure.ts';
import { useLive } from '../../api/use-live.ts';
import { Banner } from '../../ui/banner.tsx';
import { Logo } from '../../ui/logo.tsx';
import { Failed } from '../../ui/states.tsx';
import { ChannelBanner } from '../channels/channel-banner.tsx';
import { RunnerBanner } from '../runners/banner.tsx';
import { Navigation } from './navigation.tsx';
import { ViewerContext } from './viewer.ts';

export function Shell({ children }: { children: ReactNode }): ReactNode {
  const { lost } = useLive();
  const me = useQuery(api.me.get.queryOptions());
  const projects = useQuery(api.projects.list.queryOptions());
  const notifications = useQuery(api.notifications.list.queryOptions({ input: { limit: 1 } }));

  if (!me.data || !projects.data) {
    const error = me.error ?? projects.error;
    return (
      <main className="grid h-dvh place-items-center">
        <title>Steward</title>
        {error && statusOf(error) !== 401 ? (
          <Failed what="Steward" error={error} retry={() => Promise.all([me.refetch(), projects.refetch()])} />
        ) : (
          <div role="status" aria-label="Loading Steward" className="animate-pulse">
            <Logo className="size-8" />
          </div>
        )}
      </main>
    );
  }

  return (
    <ViewerContext value={{ me: me.data, projects: projects.data, unread: notifications.data?.unread ?? 0 }}>
      <a href="#main" className="fixed top-2 left-2 z-50 rounded-md bg-raised px-3 py-2 shadow-float not-focus:sr-only">
        Skip to content
      </a>
      <div className="flex h-dvh">
        <div className="w-52 shrink-0 max-lg:hidden">
          <Navigation />
        </div>
        <main
          id="main"
          tabIndex={-1}
          className="flex min-w-0 flex-1 flex-col overflow-hidden bg-surface outline-none lg:my-2 lg:mr-2 lg:rounded-xl lg:border lg:shadow-card"
        >
          {lost ? (
            <Banner tone="steward" icon={WifiOff}>
              <b className="font-medium">Connection lost.</b> What you see may be out of date. Reconnecting…
            </Banner>
          ) : (
            <RunnerBanner />
          )}
          <ChannelBanner />
          {children}
        </main>
      </div>
    </ViewerContext>
  );
}
