import type { SpendReport } from '@steward/protocol';
import dynamic from 'next/dynamic';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { cardPath, changeQuery, QueryLink } from '../../ui/address.tsx';
import { ROWS, Section } from '../../ui/section.tsx';
import { Segments } from '../../ui/segments.tsx';
import { Skeleton } from '../../ui/states.tsx';
import { CardName } from '../card/marks.tsx';
import { useViewer } from '../shell/viewer.ts';
import { pricePath } from './frame.tsx';
import { describeDay, layersOf, type Unit } from './series.ts';
import { SpendTable } from './table.tsx';

const Chart = dynamic(async () => (await import('./chart.tsx')).Chart, {
  ssr: false,
  loading: () => <Skeleton what="the chart" />,
});

function ByDay({ report, unit }: { report: SpendReport; unit: Unit }): ReactNode {
  const layers = layersOf(report, unit);
  const rows = report.days.toReversed().flatMap(({ day, models }) =>
    models.map((spend) => ({
      ...{ key: `${day} ${spend.model}`, spend },
      name: (
        <>
          {describeDay(day)} <span className="text-soft">· {spend.model}</span>
        </>
      ),
    })),
  );
  const setUnit = (tokens: boolean): void => changeQuery({ unit: tokens ? 'tokens' : null }, 'replaceState');
  return (
    <Section
      title="By day"
      aside={<Segments label="Unit" off="Dollars" on="Tokens" value={unit === 'tokens'} onValue={setUnit} />}
    >
      <div className={ROWS}>
        <div className="flex flex-col gap-2 p-3">
          <div className="h-56">
            {layers.length > 0 ? (
              <Chart days={report.days} layers={layers} unit={unit} />
            ) : (
              <p className="grid h-full place-items-center text-soft">No dollars to draw. Choose Tokens to see it.</p>
            )}
          </div>
          <ul aria-label="Legend" className="flex flex-wrap gap-x-4 gap-y-1 px-1 text-soft text-xs">
            {layers.map(({ name, colour }) => (
              <li key={name} className="wrap-anywhere flex items-center gap-1.5">
                <span className="size-2.5 shrink-0 rounded-xs" style={{ background: colour }} />
                {name}
              </li>
            ))}
            {unit === 'dollars' && report.costMicroUsd === null && <li>Unpriced models are not drawn.</li>}
          </ul>
        </div>
        <details>
          <summary className="px-4 py-2 text-soft -outline-offset-2">Show as a table</summary>
          <SpendTable label="Spend by day and model" heading="Day and model" rows={rows} />
        </details>
      </div>
    </Section>
  );
}

function Breakdown({
  title,
  ...table
}: { title: string } & Omit<Parameters<typeof SpendTable>[0], 'label'>): ReactNode {
  if (table.rows.length === 0) return null;
  return (
    <Section title={title}>
      <div className={ROWS}>
        <SpendTable label={title} {...table} />
      </div>
    </Section>
  );
}

export function Report({ report, unit }: { report: SpendReport; unit: Unit }): ReactNode {
  const { me } = useViewer();
  const models = report.models.map((spend) => ({
    ...{ key: spend.model, spend },
    name: (
      <>
        {spend.model}{' '}
        {spend.costMicroUsd === null && me.isOwner && (
          <Link href={pricePath(spend.model)} className="ml-1 whitespace-nowrap text-accent-ink">
            Add a price
          </Link>
        )}
      </>
    ),
  }));
  const cards = report.cards.map(({ project, task, ...spend }) => ({
    ...{ key: task.id, spend },
    name: (
      <Link href={cardPath(project, task.id)} prefetch={false} className="font-medium hover:underline">
        <CardName card={task} />
        {report.projects.length > 1 && <span className="font-normal text-faint"> · {project.name}</span>}
      </Link>
    ),
  }));
  const projects = report.projects
    .filter(({ totalTokens }) => totalTokens > 0)
    .map(({ project, ...spend }) => ({
      ...{ key: project.id, spend },
      name: (
        <QueryLink change={{ project: project.name }} className="hover:underline">
          {project.name}
        </QueryLink>
      ),
    }));
  return (
    <>
      <ByDay report={report} unit={unit} />
      <Breakdown title="Costliest cards" heading="Card" rows={cards} />
      <Breakdown title="By model" heading="Model" rows={models} />
      {report.projects.length > 1 && <Breakdown title="By project" heading="Project" rows={projects} />}
    </>
  );
}
