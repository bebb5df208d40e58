'use client';

import { DUTY_KINDS, hasRole } from '@steward/core';
import type { DutyView, ProjectView } from '@steward/protocol';
import { useQuery } from '@tanstack/react-query';
import { Info } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { Banner } from '../../ui/banner.tsx';
import { ROWS, Section } from '../../ui/section.tsx';
import { Loaded } from '../../ui/states.tsx';
import { counted, Sentence } from '../../ui/text.tsx';
import { PausedBanner } from '../board/pause.tsx';
import { ProjectPage } from '../projects/project-page.tsx';
import { Headline, Reading } from '../shell/page.tsx';
import { groupsOf, isNamed, needsYou } from './groups.ts';
import { KINDS } from './kinds.ts';
import { NothingYet } from './nothing-yet.tsx';
import { DutyRow } from './row.tsx';

const LIST = new Intl.ListFormat('en-GB');

function describeAll(duties: DutyView[]): string {
  const counts = DUTY_KINDS.flatMap((kind) => {
    const { length } = duties.filter((duty) => duty.kind === kind);
    return length === 0 ? [] : kind === 'world' ? 'the world' : counted(length, kind);
  });
  return `Standing work from \`runner.yaml\`: ${LIST.format(counts)}.`;
}

function Duties({ project, duties }: { project: ProjectView; duties: DutyView[] }): ReactNode {
  const wanted = useSearchParams().get('duty');
  const current = duties.find((duty) => isNamed(duty, wanted));
  const lost = wanted !== null && !current && (
    <Banner inset tone="neutral" icon={Info}>
      <Sentence text="What this address names is no longer in `runner.yaml`." />
    </Banner>
  );
  if (duties.length === 0) {
    return (
      <>
        {lost}
        <NothingYet project={project} />
      </>
    );
  }
  return (
    <>
      <Headline needs={duties.filter(needsYou).length} noun="thing" otherwise="Nothing here needs you">
        <Sentence text={describeAll(duties)} />
      </Headline>
      {lost}
      {groupsOf(duties).map((group) => (
        <Section key={group.kind} title={KINDS[group.kind].title}>
          <ul className={`${ROWS} overflow-hidden`}>
            {group.duties.map((duty) => (
              <DutyRow
                key={duty.id}
                duty={duty}
                current={duty === current}
                mayOperate={hasRole(project.role, 'operator')}
                showsRunner={project.checkouts.length > 1}
              />
            ))}
          </ul>
        </Section>
      ))}
    </>
  );
}

function ProjectStanding({ project }: { project: ProjectView }): ReactNode {
  const duties = useQuery(api.duties.list.queryOptions({ input: { project: project.id } }));
  return (
    <>
      <PausedBanner project={project} />
      <Reading width="list">
        <Loaded query={duties} what="the standing work">
          {(all) => <Duties project={project} duties={all} />}
        </Loaded>
      </Reading>
    </>
  );
}

export function Standing(): ReactNode {
  return <ProjectPage tab="Standing work">{(project) => <ProjectStanding project={project} />}</ProjectPage>;
}
