'use client';

import type { SessionView } from '@steward/protocol';
import { useQuery } from '@tanstack/react-query';
import { Info, type LucideIcon, Radar, SquareKanban, SquareTerminal, Workflow } from 'lucide-react';
import Link from 'next/link';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { changeQuery } from '../../ui/address.tsx';
import { Banner } from '../../ui/banner.tsx';
import { buttonClass } from '../../ui/button.tsx';
import { Copyable } from '../../ui/copyable.tsx';
import { ROWS, Section } from '../../ui/section.tsx';
import { Segments } from '../../ui/segments.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { counted } from '../../ui/text.tsx';
import { Headline, Page, Reading } from '../shell/page.tsx';
import { useViewer } from '../shell/viewer.ts';
import { Accounts } from './accounts.tsx';
import { FilterBar, useFilters } from './filters.tsx';
import { SessionList } from './list.tsx';
import { fits, isStuck, needsYou, SESSION_TYPES } from './sessions.ts';

const LIST = new Intl.ListFormat('en-GB');

function describeFleet(sessions: SessionView[]): string {
  const counts = SESSION_TYPES.flatMap((type) => {
    const count = sessions.filter((session) => session.type === type).length;
    return count > 0 ? [counted(count, type)] : [];
  });
  const tended = sessions.filter((session) => isStuck(session) && !needsYou(session)).length;
  return `${LIST.format(counts)}.${tended > 0 ? ` Steward is on ${counted(tended, 'stuck session')}.` : ''}`;
}

function Way({ icon: Icon, name, children }: { icon: LucideIcon; name: string; children: ReactNode }): ReactNode {
  return (
    <li className="flex gap-3 px-4 py-3">
      <Icon className="mt-0.5 text-faint" />
      <div className="flex min-w-0 flex-1 flex-col gap-0.5 text-soft">
        <h2 className="font-medium text-ink">{name}</h2>
        {children}
      </div>
    </li>
  );
}

function NoSessions(): ReactNode {
  const { me, projects } = useViewer();
  const first = me.isOwner && projects.length === 0 && (
    <Link href="/projects/new" className={buttonClass('primary')}>
      Add a project
    </Link>
  );
  return (
    <div className="mx-auto -mt-6 w-full max-w-xl">
      <div role="status" className="-mb-6">
        <Empty icon={Radar} title="Nothing needs you" action={first}>
          No agent is running in your projects. Each one appears here by itself, in one of three ways.
        </Empty>
      </div>
      <ul className={ROWS}>
        <Way icon={SquareTerminal} name="Slots">
          Start Claude Code or Codex in tmux, inside a project’s repository. Steward finds it, tells you when it is
          stuck, and never types into it unless you adopt it.
        </Way>
        <Way icon={Workflow} name="Runs">
          <p className="mb-1.5">Wrap a headless job. Its output and exit code pass through.</p>
          <Copyable label="Run command" text={`steward run --kind planner -- claude -p "Plan the next release"`} />
        </Way>
        <Way icon={SquareKanban} name="Rounds">
          Run a card on a project’s board, and Steward starts the agent for you.
        </Way>
      </ul>
    </div>
  );
}

function Sessions({ sessions }: { sessions: SessionView[] }): ReactNode {
  const filters = useFilters();
  const openId = useSearchParams().get('session');
  const gone = openId !== null && !sessions.some(({ id }) => id === openId);
  const lost = gone && (
    <Banner inset tone="neutral" icon={Info}>
      The session that this address names is no longer listed: it has ended, or become a card.
    </Banner>
  );
  if (sessions.length === 0) {
    return (
      <>
        {lost}
        <NoSessions />
        <Accounts />
      </>
    );
  }

  const choice = (
    <Segments
      label="Show"
      off="All"
      on="Stuck"
      value={filters.stuck}
      onValue={(stuck) => changeQuery({ stuck: stuck ? '1' : null })}
    />
  );
  return (
    <>
      <Headline needs={sessions.filter(needsYou).length} noun="session">
        {describeFleet(sessions)}
      </Headline>
      <Accounts />
      <Section title="Sessions" aside={choice}>
        <FilterBar filters={filters} />
        {lost}
        <SessionList sessions={sessions.filter((session) => fits(session, filters))} openId={openId} />
      </Section>
    </>
  );
}

export function Fleet(): ReactNode {
  const sessions = useQuery(api.sessions.list.queryOptions({ input: {} }));
  return (
    <Page title="Fleet">
      <Reading width="table">
        <Loaded query={sessions} what="the fleet">
          {(all) => <Sessions sessions={all} />}
        </Loaded>
      </Reading>
    </Page>
  );
}
