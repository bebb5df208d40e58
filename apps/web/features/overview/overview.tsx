'use client';

import { useQuery } from '@tanstack/react-query';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { buttonClass } from '../../ui/button.tsx';
import { Loaded } from '../../ui/states.tsx';
import { counted } from '../../ui/text.tsx';
import { INBOX_PATH, useInbox } from '../inbox/use-inbox.ts';
import { Night } from '../night/night.tsx';
import { FirstRun } from '../projects/add-project.tsx';
import { Headline } from '../shell/page.tsx';
import { useViewer } from '../shell/viewer.ts';
import { Digests } from './digests.tsx';
import { Needs } from './needs.tsx';
import { OverviewPage } from './overview-page.tsx';

function Now({ working }: { working: number }): ReactNode {
  return (
    <Loaded query={useInbox()} what="what needs you">
      {({ needsYou, review }) => (
        <div className="flex flex-col gap-4">
          <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-3">
            <Headline needs={needsYou.length} noun="thing">
              {working === 0 ? 'No cards' : counted(working, 'card')} working
              {review.length > 0 && `, ${review.length} ready for review`}.
            </Headline>
            {needsYou.length + review.length > 0 && (
              <Link href={INBOX_PATH} className={buttonClass(needsYou.length > 0 ? 'primary' : 'plain')}>
                {needsYou.length > 0 ? 'Open the inbox' : 'Start reviewing'}
              </Link>
            )}
          </div>
          {needsYou.length > 0 && <Needs items={needsYou} />}
        </div>
      )}
    </Loaded>
  );
}

function Summary(): ReactNode {
  const { projects } = useViewer();
  return (
    <Loaded query={useQuery(api.overview.queryOptions())} what="the overview">
      {({ working, digests }) => (
        <>
          <Now working={working} />
          <Night />
          <Digests projects={projects} latest={digests} />
        </>
      )}
    </Loaded>
  );
}

export function Overview(): ReactNode {
  if (useViewer().projects.length === 0) return <FirstRun />;
  return (
    <OverviewPage tab="Now">
      <Summary />
    </OverviewPage>
  );
}
