'use client';

import type { PreferencesView } from '@steward/protocol';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Bell, BellOff } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { boardPath } from '../../ui/address.tsx';
import { Button } from '../../ui/button.tsx';
import { ROWS, Section } from '../../ui/section.tsx';
import { Loaded } from '../../ui/states.tsx';
import { counted } from '../../ui/text.tsx';
import { PushSection } from '../push/push-section.tsx';
import { Page, Reading } from '../shell/page.tsx';
import { TelegramSection } from '../telegram/telegram-section.tsx';
import { useChannels } from './health.tsx';
import { QuietHours } from './quiet-hours.tsx';

function ProjectRow({ project }: { project: PreferencesView['projects'][number] }): ReactNode {
  const mute = useMutation(api.channels.mute.mutationOptions({ scope: { id: `mute ${project.id}` } }));
  const muted = mute.isPending ? mute.variables.muted : project.muted;
  const own = useChannels().filter((channel) => channel.project?.id === project.id).length;
  const Icon = muted ? BellOff : Bell;
  const verb = muted ? 'Unmute' : 'Mute';
  return (
    <li className="flex items-center gap-3 px-4 py-2.5">
      <Icon className="text-faint" />
      <div className="min-w-0 flex-1">
        <p className="truncate font-medium">{project.name}</p>
        <p className="text-faint text-xs">
          {muted ? 'Muted' : 'Not muted'} ·{' '}
          <Link href={`${boardPath(project)}/settings/channels`} className="underline">
            {own === 0 ? 'no groups or webhooks' : `${counted(own, 'channel')} of its own`}
          </Link>
        </p>
      </div>
      <Button
        aria-label={`${verb} ${project.name}`}
        onClick={() => mute.mutate({ project: project.id, muted: !muted })}
      >
        {verb}
      </Button>
    </li>
  );
}

export function Channels(): ReactNode {
  const preferences = useQuery(api.channels.preferences.queryOptions());
  return (
    <Page title="Channels">
      <Reading>
        <TelegramSection />
        <PushSection />
        <Loaded query={preferences} what="your preferences">
          {(loaded) => (
            <>
              <Section
                title="Quiet hours"
                about="Messages still arrive in your chat and on your devices, without a sound."
              >
                <QuietHours preferences={loaded} />
              </Section>
              <Section
                title="Projects"
                about="A muted project sends nothing to your chat or devices. It is still in Notifications."
              >
                <ul className={ROWS}>
                  {loaded.projects.map((project) => (
                    <ProjectRow key={project.id} project={project} />
                  ))}
                  {loaded.projects.length === 0 && <li className="px-4 py-3 text-faint">You are in no project yet.</li>}
                </ul>
              </Section>
            </>
          )}
        </Loaded>
      </Reading>
    </Page>
  );
}
