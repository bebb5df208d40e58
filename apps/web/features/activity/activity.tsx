'use client';

import type { ActivityView } from '@steward/protocol';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { clsx } from 'clsx';
import { Activity as ActivityIcon, ListFilter, SearchX } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { cardPath, fleetPath, standingPath } from '../../ui/address.tsx';
import { Button, IconButton } from '../../ui/button.tsx';
import { Chip } from '../../ui/chip.tsx';
import { Pager, useCursor } from '../../ui/pager.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Sentence } from '../../ui/text.tsx';
import { CardName, WhereAndWhen } from '../card/marks.tsx';
import { OverviewLink } from '../shell/dead-end.tsx';
import { Page } from '../shell/page.tsx';
import { clearFilters, EVENT_CHIPS, FilterBar, filterBy, stewardEvent, useFilters } from './filters.tsx';

function Entry({ entry }: { entry: ActivityView }): ReactNode {
  const { task, session, dutyId, project } = entry;
  const subject = task
    ? { href: cardPath(project, task.id), name: <CardName card={task} /> }
    : session && { href: dutyId ? standingPath(project, dutyId) : fleetPath(session.id), name: session.name };
  const event = entry.type === 'steward' ? stewardEvent(entry.event) : undefined;
  return (
    <li className="group flex gap-x-3 gap-y-1 px-4 py-2 hover:bg-sunken max-sm:flex-wrap">
      <span className="flex h-5 w-24 shrink-0 items-center">
        {event ? (
          <Chip {...EVENT_CHIPS[event]} />
        ) : (
          <span className="text-faint text-xs sm:px-1.5">
            {dutyId ? 'Standing work' : entry.type === 'project' ? 'Project' : 'Card'}
          </span>
        )}
      </span>
      <p className="wrap-anywhere min-w-0 text-soft max-sm:order-last max-sm:w-full sm:flex-1">
        {subject && (
          <>
            <Link href={subject.href} prefetch={false} className="font-medium text-ink hover:underline">
              {subject.name}
            </Link>
            {' · '}
          </>
        )}
        <Sentence text={entry.text} />
        {entry.by && <span className="text-faint"> · {entry.by}</span>}
      </p>
      <span className="ml-auto flex h-5 items-center gap-3 text-faint text-xs">
        {task && (
          <IconButton
            icon={ListFilter}
            label="Only this card"
            className="opacity-0 focus-visible:opacity-100 group-hover:opacity-100 pointer-coarse:hidden"
            onClick={() => filterBy({ card: task.id })}
          />
        )}
        <WhereAndWhen project={project} at={entry.at} />
      </span>
    </li>
  );
}

function NoEntries({ filtered }: { filtered: boolean }): ReactNode {
  return filtered ? (
    <Empty icon={SearchX} title="Nothing matches" action={<Button onClick={clearFilters}>Clear filters</Button>}>
      No activity fits these filters.
    </Empty>
  ) : (
    <Empty icon={ActivityIcon} title="No activity yet" action={<OverviewLink />}>
      Run a card, and what happens to it is written here.
    </Empty>
  );
}

export function Activity(): ReactNode {
  const filters = useFilters();
  const input = { ...filters, before: useCursor() };
  const page = useQuery(api.activity.list.queryOptions({ input, placeholderData: keepPreviousData }));

  return (
    <Page title="Activity">
      <FilterBar filters={filters} />
      <Loaded query={page} what="the activity">
        {({ entries, next }) => (
          <div aria-busy={page.isPlaceholderData} className={clsx(page.isPlaceholderData && 'opacity-60')}>
            {entries.length === 0 ? (
              <NoEntries filtered={Object.values(input).some(Boolean)} />
            ) : (
              <ol aria-label="Activity" className="divide-y border-b">
                {entries.map((entry) => (
                  <Entry key={entry.id} entry={entry} />
                ))}
              </ol>
            )}
            <Pager next={next} busy={page.isPlaceholderData} />
          </div>
        )}
      </Loaded>
    </Page>
  );
}
