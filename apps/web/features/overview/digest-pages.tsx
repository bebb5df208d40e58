'use client';

import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ChevronLeft, Newspaper } from 'lucide-react';
import Link from 'next/link';
import { useParams, useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { changeQuery } from '../../ui/address.tsx';
import { buttonClass } from '../../ui/button.tsx';
import { Pager, useCursor } from '../../ui/pager.tsx';
import { Section } from '../../ui/section.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { ProjectFilter } from '../projects/project-filter.tsx';
import { Digest } from './digest.tsx';
import { OverviewPage } from './overview-page.tsx';

const PAGE_SIZE = 7;

function NoDigest(): ReactNode {
  const soFar = (
    <Link href="/?digest=today" className={buttonClass()}>
      See the day so far
    </Link>
  );
  return (
    <Empty icon={Newspaper} title="No digest yet" action={soFar}>
      One is written each day at a project’s digest time, and when you switch away mode off.
    </Empty>
  );
}

export function DigestList(): ReactNode {
  const project = useSearchParams().get('project') ?? undefined;
  const input = { project, before: useCursor(), limit: PAGE_SIZE };
  const digests = useQuery(api.digests.list.queryOptions({ input, placeholderData: keepPreviousData }));
  const filter = <ProjectFilter project={project} onProject={(name) => changeQuery({ project: name, before: null })} />;
  return (
    <OverviewPage tab="Digest">
      <Section title="Your digests" aside={filter}>
        <Loaded query={digests} what="your digests">
          {({ entries, next }) => (
            <div className="flex flex-col gap-4">
              {entries.length === 0 && <NoDigest />}
              {entries.map((digest) => (
                <Digest key={digest.id} digest={digest} />
              ))}
              <Pager next={next} busy={digests.isPlaceholderData} />
            </div>
          )}
        </Loaded>
      </Section>
    </OverviewPage>
  );
}

export function OneDigest(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const digest = useQuery(api.digests.open.queryOptions({ input: { id } }));
  return (
    <OverviewPage tab="Digest">
      <div className="flex flex-col gap-2.5">
        <Link href="/digest" className={`${buttonClass('quiet')} -ml-3 self-start`}>
          <ChevronLeft /> All digests
        </Link>
        <h2 className="sr-only">One digest</h2>
        <Loaded query={digest} what="this digest">
          {(data) => <Digest digest={data} />}
        </Loaded>
      </div>
    </OverviewPage>
  );
}
