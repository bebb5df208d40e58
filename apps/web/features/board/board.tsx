'use client';

import { COLUMNS, hasRole } from '@steward/core';
import type { ProjectView } from '@steward/protocol';
import { useQuery } from '@tanstack/react-query';
import { EyeOff, Plus, TriangleAlert } from 'lucide-react';
import Link from 'next/link';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { changeQuery } from '../../ui/address.tsx';
import { Banner } from '../../ui/banner.tsx';
import { Button } from '../../ui/button.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Sentence } from '../../ui/text.tsx';
import { CardSheet } from '../card/sheet.tsx';
import { StuckBanner } from '../fleet/stuck-banner.tsx';
import { ProjectPage } from '../projects/project-page.tsx';
import { settingsPath } from '../settings/parts.ts';
import { COLUMN_FRAME, COLUMNS_FRAME } from './column.tsx';
import { Columns } from './columns.tsx';
import { FilterBar, useFilters } from './filter-bar.tsx';
import { PauseButton, PausedBanner } from './pause.tsx';
import { SeveralRunners } from './tile.tsx';

const mayOperate = (project: ProjectView): boolean => hasRole(project.role, 'operator');

function NewCardButton(): ReactNode {
  const open = (): void => changeQuery({ new: '1' });
  return (
    <Button look="primary" icon={Plus} aria-keyshortcuts="c" title="New card (C)" onClick={open}>
      <span className="max-sm:sr-only">New card</span>
    </Button>
  );
}

const LOADING = (
  <div role="status" aria-label="Loading the board" className={`${COLUMNS_FRAME} animate-pulse`}>
    {COLUMNS.map((column) => (
      <div key={column} className={`${COLUMN_FRAME} gap-3 p-3`}>
        <div className="h-4 w-20 rounded-sm bg-hover" />
        <div className="h-16 rounded-lg bg-hover" />
      </div>
    ))}
  </div>
);

function HindranceBanner({ project }: { project: ProjectView }): ReactNode {
  const { checkouts } = project;
  const [first, ...others] = checkouts.filter(({ hindrance }) => hindrance);
  if (checkouts.length > 0 && !first) return null;
  const more = (words: string): ReactNode => (
    <Link href={settingsPath(project, 'Agent')} className="font-medium underline">
      {words}
    </Link>
  );
  if (!first?.hindrance) {
    return (
      <Banner tone="neutral" icon={TriangleAlert}>
        No runner has a checkout of this project, so its cards cannot run. {more('See its checkouts')}
      </Banner>
    );
  }
  return (
    <Banner tone="needs_you" icon={TriangleAlert}>
      {checkouts.length > 1 && <b className="font-medium">On {first.runner.name}: </b>}
      <Sentence text={first.hindrance.instruction} /> {others.length > 0 && more(`And on ${others.length} more`)}
    </Banner>
  );
}

function ProjectBoard({ project }: { project: ProjectView }): ReactNode {
  const params = useSearchParams();
  const cardId = params.get('card');
  const filters = useFilters();
  const cards = useQuery(api.tasks.list.queryOptions({ input: { project: project.id } }));

  return (
    <>
      <HindranceBanner project={project} />
      <StuckBanner project={project} />
      <PausedBanner project={project} />
      {!project.settings.enabled && (
        <Banner tone="neutral" icon={EyeOff}>
          Steward is switched off here. Cards still run, and nothing watches them.
        </Banner>
      )}
      <FilterBar filters={filters}>{mayOperate(project) && <PauseButton project={project} />}</FilterBar>
      <Loaded query={cards} what="the board" loading={LOADING}>
        {(saved) => (
          <SeveralRunners value={project.checkouts.length > 1}>
            {' '}
            <Columns saved={saved} filters={filters} agent={project.settings.agent} movable={mayOperate(project)} />
          </SeveralRunners>
        )}
      </Loaded>
      {cardId && <CardSheet key={cardId} id={cardId} project={project} />}
    </>
  );
}

export function Board(): ReactNode {
  return (
    <ProjectPage tab="Board" actions={(project) => mayOperate(project) && <NewCardButton />}>
      {(project) => <ProjectBoard project={project} />}
    </ProjectPage>
  );
}
