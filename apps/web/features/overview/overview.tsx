'use client';

import type { CardView, ProjectView, SessionView } from '@steward/protocol';
import { useQuery } from '@tanstack/react-query';
import { SquareTerminal, TriangleAlert, Workflow } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { boardPath, cardPath, fleetPath } from '../../ui/address.tsx';
import { Chip } from '../../ui/chip.tsx';
import { ROWS, Section } from '../../ui/section.tsx';
import { Loaded } from '../../ui/states.tsx';
import { capitalized, counted, Sentence } from '../../ui/text.tsx';
import { Resets } from '../../ui/time.tsx';
import { CardName, ColumnIcon, WhereAndWhen } from '../card/marks.tsx';
import { FirstRun } from '../projects/add-project.tsx';
import { Headline } from '../shell/page.tsx';
import { useViewer } from '../shell/viewer.ts';
import { BudgetNeed, useBudgetNeeds } from '../spend/needs.tsx';
import { Digests } from './digests.tsx';
import { OverviewPage } from './overview-page.tsx';

const ROW = 'flex gap-3 px-4 py-2.5 -outline-offset-2 hover:bg-hover [&>svg]:mt-0.5';
const LIST = `${ROWS} overflow-hidden`;

type RowProps = Pick<CardView, 'project' | 'chip'> & {
  href: string;
  icon: ReactNode;
  name: ReactNode;
  need: ReactNode;
  at: string;
};

function Row({ href, icon, name, need, chip, project, at }: RowProps): ReactNode {
  return (
    <li>
      <Link href={href} prefetch={false} className={ROW}>
        {icon}
        <div className="flex min-w-0 flex-1 gap-x-4 gap-y-1.5 max-sm:flex-col">
          <div className="min-w-0 flex-1">
            <p className="wrap-anywhere font-medium">{name}</p>
            {need && <p className="line-clamp-2 text-soft">{need}</p>}
          </div>
          <p className="flex flex-wrap items-center gap-x-3 gap-y-1 self-start text-faint text-xs">
            {chip && <Chip {...chip} />}
            <WhereAndWhen project={project} at={at} />
          </p>
        </div>
      </Link>
    </li>
  );
}

function CardRow({ card }: { card: CardView }): ReactNode {
  return (
    <Row
      href={cardPath(card.project, card.id)}
      icon={<ColumnIcon column={card.column} />}
      name={<CardName card={card} />}
      need={card.column === 'needs_you' && card.need && <Sentence text={card.need.text} />}
      chip={card.chip}
      project={card.project}
      at={card.need?.since ?? card.updatedAt}
    />
  );
}

function SessionRow({ session }: { session: SessionView }): ReactNode {
  const { id, type, name, incident } = session;
  const Icon = type === 'run' ? Workflow : SquareTerminal;
  return (
    <Row
      href={fleetPath(id)}
      icon={<Icon className="text-need" />}
      name={
        <>
          <span className="font-normal text-faint">{capitalized(type)}</span> {name}
        </>
      }
      need={
        incident && (
          <>
            {incident.summary}
            {incident.resetsAt && (
              <>
                {' '}
                · <Resets at={incident.resetsAt} />
              </>
            )}
          </>
        )
      }
      chip={session.chip}
      project={session.project}
      at={incident?.escalatedAt ?? session.startedAt}
    />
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
  const budgets = useBudgetNeeds();

  return (
    <Loaded query={overview} what="the overview">
      {({ needsYou, sessions, review, working, digests }) => {
        const needs = needsYou.length + sessions.length + obstacles.length + budgets.length;
        return (
          <>
            <Headline needs={needs} noun="thing">
              {working === 0 ? 'No cards' : counted(working, 'card')} working
              {review.length > 0 && `, ${review.length} ready for review`}.
            </Headline>
            {needs > 0 && (
              <Section title="Needs you">
                <ul className={LIST}>
                  {budgets.map((incident) => (
                    <BudgetNeed key={incident.id} incident={incident} className={ROW} />
                  ))}
                  {obstacles.map((obstacle) => (
                    <ObstacleRow key={obstacle.project.id + obstacle.text} {...obstacle} />
                  ))}
                  {needsYou.map((card) => (
                    <CardRow key={card.id} card={card} />
                  ))}
                  {sessions.map((session) => (
                    <SessionRow key={session.id} session={session} />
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
    <OverviewPage tab="Now">
      <Summary projects={projects} />
    </OverviewPage>
  );
}
