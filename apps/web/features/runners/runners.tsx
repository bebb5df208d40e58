'use client';

import type { RunnerView } from '@steward/protocol';
import { Info, Plus, SearchX, Server } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { changeQuery } from '../../ui/address.tsx';
import { Banner } from '../../ui/banner.tsx';
import { Button } from '../../ui/button.tsx';
import { SearchBox } from '../../ui/search-box.tsx';
import { ROWS } from '../../ui/section.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Headline, Page, Reading } from '../shell/page.tsx';
import { useViewer } from '../shell/viewer.ts';
import { AddRunner } from './add.tsx';
import { Heartbeat, HeartbeatBanner } from './heartbeat.tsx';
import { Heads, Row } from './row.tsx';
import { describeCalm, describeRunners, fits, inOrder } from './standing.ts';
import { UpgradeAll } from './upgrade-all.tsx';
import { useRunners } from './use-runners.ts';

/** Fewer than this are taken in at a glance. */
const SEARCH_FROM = 8;

const add = (): void => changeQuery({ add: '1' });

function NoRunners(): ReactNode {
  if (!useViewer().me.isOwner) {
    return (
      <Empty icon={Server} title="No runners">
        None has a checkout of your projects. The owner of this Steward can add one.
      </Empty>
    );
  }
  const action = (
    <Button look="primary" onClick={add}>
      Add a runner
    </Button>
  );
  return (
    <Empty icon={Server} title="No runners yet" action={action}>
      A runner starts and watches the agents on a work host. Adding one takes a single line, pasted there.
    </Empty>
  );
}

function RunnerList({ runners }: { runners: RunnerView[] }): ReactNode {
  const { me } = useViewer();
  const params = useSearchParams();
  const [openId, search] = [params.get('runner'), params.get('search') ?? ''];
  const shown = inOrder(runners.filter((runner) => fits(runner, search)));
  const alone = runners.length === 1;
  const clear = <Button onClick={() => changeQuery({ search: null })}>Clear the search</Button>;
  return (
    <div className="flex flex-col gap-4">
      <div className="flex flex-wrap items-end justify-between gap-x-4 gap-y-3">
        <Headline
          needs={runners.filter(({ alarms }) => alarms.length > 0).length}
          noun="runner"
          otherwise={describeCalm(runners)}
        >
          {describeRunners(runners)}
        </Headline>
        <div className="flex flex-wrap gap-2 max-sm:w-full max-sm:empty:hidden">
          {me.isOwner && <UpgradeAll runners={runners} />}
          {(runners.length >= SEARCH_FROM || search) && <SearchBox label="Search runners" search={search} />}
        </div>
      </div>
      {openId && !runners.some(({ id }) => id === openId) && (
        <Banner inset tone="neutral" icon={Info}>
          The runner that this address names has been removed, or has none of your projects.
        </Banner>
      )}
      <section className={`${ROWS} @container overflow-clip`}>
        <h2 className="sr-only">Runners</h2>
        <Heads />
        {shown.length === 0 ? (
          <Empty icon={SearchX} title="Nothing matches" action={clear}>
            Search by name, host, state, version, agent or project.
          </Empty>
        ) : (
          <ul aria-label="Runners" className="divide-y">
            {shown.map((runner) => (
              <Row key={runner.id} runner={runner} open={alone || runner.id === openId} alone={alone} />
            ))}
          </ul>
        )}
      </section>
    </div>
  );
}

export function Runners(): ReactNode {
  const { me } = useViewer();
  const params = useSearchParams();
  const actions = me.isOwner && (
    <Button look="primary" icon={Plus} onClick={add}>
      <span className="max-sm:sr-only">Add runner</span>
    </Button>
  );
  return (
    <Page title="Runners" actions={actions}>
      {me.isOwner && <HeartbeatBanner />}
      <Reading width="table">
        <Loaded query={useRunners()} what="the runners">
          {(runners) => (
            <>
              {runners.length === 0 ? <NoRunners /> : <RunnerList runners={runners} />}
              {me.isOwner && <Heartbeat />}
              {me.isOwner && params.has('add') && (
                <AddRunner again={runners.find(({ id }) => id === params.get('again'))} />
              )}
            </>
          )}
        </Loaded>
      </Reading>
    </Page>
  );
}
