import type { RunnerView } from '@steward/protocol';
import { clsx } from 'clsx';
import { ChevronRight, CircleArrowUp, Laptop, Server } from 'lucide-react';
import { memo, type ReactNode, useEffect, useRef } from 'react';
import { changeQuery } from '../../ui/address.tsx';
import { Chip } from '../../ui/chip.tsx';
import { counted } from '../../ui/text.tsx';
import { Time } from '../../ui/time.tsx';
import { Details } from './details.tsx';
import { agentsOf, chipOf, describeBytes, isLowDisk, troublesOf } from './standing.ts';

/** Narrow, a row is its name and state over three gauges. */
const COLUMNS =
  'grid grid-cols-3 items-center gap-x-4 gap-y-2 pr-4 pl-11 @3xl:grid-cols-[minmax(0,1fr)_6rem_8.5rem_repeat(3,6.5rem)] @3xl:pr-10';

export function Heads(): ReactNode {
  return (
    <div aria-hidden className={`${COLUMNS} @max-3xl:hidden py-2 text-faint text-xs`}>
      {['Runner', 'State', 'Version and agents', 'Rounds', 'Load', 'Disk'].map((head) => (
        <span key={head}>{head}</span>
      ))}
    </div>
  );
}

type GaugeProps = { name: string; share: number; low?: boolean; children: ReactNode };

function Gauge({ name, share, low, children }: GaugeProps): ReactNode {
  return (
    <div className="min-w-0 text-xs">
      <span className="block text-faint @3xl:sr-only">{name} </span>
      <p className={clsx('truncate', low ? 'font-medium text-need' : 'text-soft')}>{children}</p>
      <div className="mt-1.5 h-1 overflow-hidden rounded-full bg-hover">
        <div
          className={clsx('h-full rounded-full', low ? 'bg-need' : 'bg-accent/70')}
          style={{ width: `${Math.min(share || 0, 1) * 100}%` }}
        />
      </div>
    </div>
  );
}

/** A runner that is away shows none, since its last figures would pass for present ones. */
function Gauges({ runner }: { runner: RunnerView }): ReactNode {
  const { connected, vitals, heardAt, pairedAt, revokedAt } = runner;
  if (!connected || !vitals) {
    return (
      <p className="col-span-3 text-faint text-xs">
        {connected ? (
          'It has not said how its host is doing'
        ) : (
          <>
            {revokedAt ? 'Revoked' : heardAt ? 'Last heard' : 'Paired'} <Time at={revokedAt ?? heardAt ?? pairedAt} />
          </>
        )}
      </p>
    );
  }
  const { rounds, load, disk } = vitals;
  return (
    <>
      <Gauge name="Rounds" share={rounds.running / rounds.atOnce}>
        {rounds.running} of {rounds.atOnce}
        {rounds.queued > 0 && (
          <span className="text-faint">
            {' '}
            +{rounds.queued}
            <span className="@max-3xl:sr-only"> queued</span>
          </span>
        )}
      </Gauge>
      <Gauge name="Load" share={load.average / load.cores}>
        {load.average.toFixed(1)} <span className="text-faint">/ {counted(load.cores, 'core')}</span>
      </Gauge>
      <Gauge name="Disk" share={disk ? 1 - disk.freeBytes / disk.totalBytes : 0} low={isLowDisk(runner)}>
        {disk ? `${describeBytes(disk.freeBytes)} free` : 'Unknown'}
      </Gauge>
    </>
  );
}

function Versions({ runner }: { runner: RunnerView }): ReactNode {
  const { vitals, outdated, revokedAt } = runner;
  const behind = outdated && !revokedAt;
  return (
    <div className={clsx('min-w-0 text-xs @max-3xl:order-last @max-3xl:col-span-3', !behind && '@max-3xl:hidden')}>
      <p className={clsx('flex items-center gap-1 @3xl:h-5', behind ? 'text-watch' : 'text-soft')}>
        {behind && <CircleArrowUp className="size-3.5!" />}
        <span className="truncate">{vitals?.versions.steward}</span>
        {behind && <span className="shrink-0">· out of date</span>}
      </p>
      <p className="truncate text-faint @max-3xl:hidden">{agentsOf(runner).join(', ')}</p>
    </div>
  );
}

/** The only runner is always open. */
type RowProps = { runner: RunnerView; open: boolean; alone: boolean };

function RunnerRow({ runner, open, alone }: RowProps): ReactNode {
  const { id, name, laptop, checkouts, revokedAt } = runner;
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (open && !alone) row.current?.scrollIntoView({ block: 'nearest' });
  }, [open, alone]);
  const Icon = laptop ? Laptop : Server;
  const briefs = open ? [] : troublesOf(runner).map(({ brief }) => brief);
  const projects = checkouts.map(({ project }) => project.name).join(', ') || 'No project yet';

  return (
    <li ref={row} aria-label={name}>
      <div className={clsx(COLUMNS, 'relative py-2.5', !alone && 'hover:bg-hover')}>
        <Icon className="absolute top-3 left-4 text-faint" />
        <div className="min-w-0 @max-3xl:col-span-2">
          <h3 className={clsx('truncate font-medium', revokedAt && 'text-soft')}>{name}</h3>
          <p className={clsx('text-xs', briefs.length > 0 ? 'text-need' : 'truncate text-faint')}>
            {briefs.join(' · ') || projects}
          </p>
        </div>
        <p
          className={clsx('flex whitespace-nowrap @max-3xl:justify-end @max-3xl:self-start', !alone && '@max-3xl:mr-5')}
        >
          <Chip {...chipOf(runner)} />
        </p>
        <Versions runner={runner} />
        <Gauges runner={runner} />
        {!alone && (
          <button
            type="button"
            aria-label={`Details of ${name}`}
            aria-expanded={open}
            className="absolute inset-0 flex justify-end p-3 text-faint -outline-offset-2 @3xl:items-center"
            onClick={() => changeQuery({ runner: open ? null : id }, 'replaceState')}
          >
            <ChevronRight className={clsx('transition-transform', open && 'rotate-90')} />
          </button>
        )}
      </div>
      {open && <Details runner={runner} />}
    </li>
  );
}

/** One host's vitals draw only its own row of a hundred. */
export const Row = memo(RunnerRow);
