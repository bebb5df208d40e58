import { describeFixes, describeWatch, minutes, seconds } from '@steward/core';
import { NIGHT_PERIODS, type NightRow, type NightView } from '@steward/protocol';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Moon } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { type ReactNode, useMemo } from 'react';
import { api } from '../../api/client.ts';
import { changeQuery, type QueryChange, QueryLink } from '../../ui/address.tsx';
import { buttonClass } from '../../ui/button.tsx';
import { Select } from '../../ui/fields.tsx';
import { Section } from '../../ui/section.tsx';
import { Segments } from '../../ui/segments.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { counted } from '../../ui/text.tsx';
import { ProjectFilter } from '../projects/project-filter.tsx';
import { useViewer } from '../shell/viewer.ts';
import { describePeriod, makeAxis } from './axis.ts';
import { Finished, Healed, Lost } from './figures.tsx';
import { Legend } from './signs.tsx';
import { Timeline, TimelineText } from './timeline.tsx';

const FIRST_ROWS = 12;
const TITLES: Record<NightView['basis'], string> = {
  away: 'Your time away',
  evening: 'This evening',
  night: 'Last night',
  hour: 'Last hour',
  day: 'Last 24 hours',
  week: 'Last 7 days',
  chosen: 'Chosen period',
};
const lookAt = (period: string): QueryChange => ({ period, from: null, to: null });

const startOf = ({ bands, marks }: NightRow): string => bands[0]?.from ?? marks[0]?.at ?? '';

/** Bands grow with no news to say so, and on a short axis that shows soon. */
function refreshMs(night: NightView | undefined): number {
  const axisMs = night ? Date.parse(night.axis.to) - Date.parse(night.axis.from) : minutes(60);
  return Math.min(Math.max(axisMs / 100, seconds(5)), minutes(1));
}

function Sessions({ night }: { night: NightView }): ReactNode {
  const query = useSearchParams();
  const [all, asText] = [query.get('rows') === 'all', query.get('view') === 'text'];
  const { from, to } = night.axis;
  const axis = useMemo(
    () => makeAxis({ from: Date.parse(from), to: Date.parse(to) }, night.zone),
    [from, to, night.zone],
  );
  const sessions = night.rows.slice(0, all ? undefined : FIRST_ROWS);
  const rows = [...night.unwatched, ...sessions.sort((a, b) => startOf(a).localeCompare(startOf(b)))];
  const total = night.rows.length + night.more;
  const View = asText ? TimelineText : Timeline;

  if (rows.length === 0) {
    const further = (
      <QueryLink change={lookAt('week')} className={buttonClass()}>
        See the last 7 days
      </QueryLink>
    );
    return (
      <Empty icon={Moon} title="No session worked in this time" action={night.basis !== 'week' && further}>
        Run a card, or start an agent in tmux, and its work shows here.
      </Empty>
    );
  }
  return (
    <>
      <View rows={rows} axis={axis} />
      {total > FIRST_ROWS && (
        <p className="px-4 py-2 text-faint text-xs">
          {sessions.length < total && `The ${sessions.length} of ${total} that were stuck or waiting longest. `}
          <QueryLink change={{ rows: all ? null : 'all' }} className="font-medium text-accent-ink underline">
            {all ? 'Show fewer' : `Show ${night.more > 0 ? '' : 'all '}${counted(night.rows.length, 'session')}`}
          </QueryLink>
        </p>
      )}
      <div className="flex items-center justify-between gap-4 px-4 py-2">
        {asText ? <span /> : <Legend rows={rows} />}
        <Segments
          label="Timeline view"
          off="Chart"
          on="Text"
          value={asText}
          onValue={(text) => changeQuery({ view: text ? 'text' : null }, 'replaceState')}
        />
      </div>
    </>
  );
}

export function Night(): ReactNode {
  const query = useSearchParams();
  const several = useViewer().projects.length > 1;
  const [project, from, to] = ['project', 'from', 'to'].map((name) => query.get(name) ?? undefined);
  const period = NIGHT_PERIODS.find((each) => each === query.get('period'));
  const night = useQuery(
    api.night.queryOptions({
      input: { project, period, from, to },
      placeholderData: keepPreviousData,
      refetchInterval: ({ state }) => refreshMs(state.data),
    }),
  );
  const basis = night.data?.basis;
  const choice = from || to ? 'chosen' : (period ?? (basis === 'day' ? 'day' : 'night'));
  const choices: NightView['basis'][] = choice === 'chosen' ? [...NIGHT_PERIODS, choice] : [...NIGHT_PERIODS];

  return (
    <Section
      title={TITLES[basis ?? choice]}
      aside={
        <div className="flex min-w-0 gap-2 max-sm:w-3/5 max-sm:justify-end">
          {(several || project) && (
            <ProjectFilter project={project} onProject={(name) => changeQuery({ project: name })} />
          )}
          <Select
            aria-label="Timeline period"
            className="max-sm:flex-1 sm:w-36"
            options={choices.map((each) => [each, TITLES[each]] as const)}
            value={choice}
            onValue={(chosen) => changeQuery(lookAt(chosen))}
          />
        </div>
      }
    >
      <Loaded query={night} what="the timeline">
        {(data) => (
          <>
            <p className="wrap-anywhere -mt-1.5 text-soft">
              <span title={data.zone}>{describePeriod(data, data.zone)}</span> ·{' '}
              {[describeFixes(data.receipt.fixes), ...describeWatch(data.receipt)].join(' · ')}
            </p>
            <div className="grid items-start gap-3 xl:grid-cols-[minmax(0,1fr)_15.5rem]">
              <div className="flex min-w-0 flex-col gap-3">
                <div className="divide-y rounded-lg border bg-raised shadow-card">
                  <Sessions night={data} />
                </div>
                <Finished night={data} />
              </div>
              <div className="grid gap-3 sm:max-xl:grid-cols-2">
                <Healed night={data} />
                <Lost night={data} />
              </div>
            </div>
          </>
        )}
      </Loaded>
    </Section>
  );
}
