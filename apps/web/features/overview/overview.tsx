'use client';

import type { CardView, ProjectView } from '@steward/protocol';
import { useQuery } from '@tanstack/react-query';
import { TriangleAlert } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { boardPath, cardPath } from '../../ui/address.tsx';
import { Chip } from '../../ui/chip.tsx';
import { ROWS, Section } from '../../ui/section.tsx';
import { Loaded } from '../../ui/states.tsx';
import { counted, Sentence } from '../../ui/text.tsx';
import { CardName, ColumnIcon, WhereAndWhen } from '../card/marks.tsx';
import { FirstRun } from '../projects/add-project.tsx';
import { Page, Reading } from '../shell/page.tsx';
import { useViewer } from '../shell/viewer.ts';
import { Digests } from './digests.tsx';

const ROW = 'flex gap-3 px-4 py-2.5 -outline-offset-2 hover:bg-hover [&>svg]:mt-0.5';
const LIST = `${ROWS} overflow-hidden`;

function CardRow({ card }: { card: CardView }): ReactNode {
  return (
    <li>
      <Link href={cardPath(card.project, card.id)} prefetch={false} className={ROW}>
        <ColumnIcon column={card.column} />
        <div className="flex min-w-0 flex-1 gap-x-4 gap-y-1.5 max-sm:flex-col">
          <div className="min-w-0 flex-1">
            <p className="wrap-anywhere font-medium">
              <CardName card={card} />
            </p>
            {card.column === 'needs_you' && card.need && (
              <p className="line-clamp-2 text-soft">
                <Sentence text={card.need.text} />
              </p>
            )}
          </div>
          <p className="flex flex-wrap items-center gap-x-3 gap-y-1 self-start text-faint text-xs">
            {card.chip && <Chip {...card.chip} />}
            <WhereAndWhen project={card.project} at={card.need?.since ?? card.updatedAt} />
          </p>
        </div>
      </Link>
    </li>
  );
}

type Obstacle = { project: ProjectView; text: string };

/** What stands in the way of a whole project. */
const obstaclesOf = (project: ProjectView): Obstacle[] =>
  project.checkouts.flatMap(({ hindrance }) => (hindrance ? [{ project, text: hindrance.instruction }] : []));

function ObstacleRow({ project, text }: Obstacle): ReactNode {
  return (
    <li className={ROW}>
      <TriangleAlert className="text-need" />
      <div className="min-w-0">
        <Link href={boardPath(project)} className="wrap-anywhere font-medium hover:underline">
          Cards cannot start in {project.name}
        </Link>
        <p className="text-soft">
          <Sentence text={text} />
        </p>
      </div>
    </li>
  );
}

function Summary({ projects }: { projects: ProjectView[] }): ReactNode {
  const overview = useQuery(api.overview.queryOptions());
  const obstacles = projects.flatMap(obstaclesOf);

  return (
    <Loaded query={overview} what="the overview">
      {({ needsYou, review, working, digests }) => {
        const needs = needsYou.length + obstacles.length;
        return (
          <>
            <div role="status">
              <p className="font-semibold text-xl">
                {needs === 0 ? 'Nothing needs you' : `${counted(needs, 'thing')} ${needs === 1 ? 'needs' : 'need'} you`}
              </p>
              <p className="mt-0.5 text-base text-soft">
                {working === 0 ? 'No cards' : counted(working, 'card')} working
                {review.length > 0 && `, ${review.length} ready for review`}.
              </p>
            </div>
            {needs > 0 && (
              <Section title="Needs you">
                <ul className={LIST}>
                  {obstacles.map((obstacle) => (
                    <ObstacleRow key={obstacle.project.id + obstacle.text} {...obstacle} />
                  ))}
                  {needsYou.map((card) => (
                    <CardRow key={card.id} card={card} />
                  ))}
                </ul>
              </Section>
            )}
            {review.length > 0 && (
              <Section title="Review">
                <ul className={LIST}>
                  {review.map((card) => (
                    <CardRow key={card.id} card={card} />
                  ))}
                </ul>
              </Section>
            )}
            <Digests projects={projects} latest={digests} />
          </>
        );
      }}
    </Loaded>
  );
}

export function Overview(): ReactNode {
  const { projects } = useViewer();
  if (projects.length === 0) return <FirstRun />;
  return (
    <Page title="Overview">
      <Reading wide>
        <Summary projects={projects} />
      </Reading>
    </Page>
  );
}
