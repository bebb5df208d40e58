import { AGENT_WORDS, describeCost, describeSpend } from '@steward/core';
import type { SessionView } from '@steward/protocol';
import { clsx } from 'clsx';
import { ChevronRight, Lock } from 'lucide-react';
import Link from 'next/link';
import { memo, type ReactNode, useEffect, useRef } from 'react';
import { cardPath, changeQuery } from '../../ui/address.tsx';
import { Chip } from '../../ui/chip.tsx';
import { capitalized } from '../../ui/text.tsx';
import { Resets, Time } from '../../ui/time.tsx';
import { CardName } from '../card/marks.tsx';
import { Details } from './details.tsx';

const ORCHESTRATED = 'Cannot be adopted: it belongs to an orchestrator';

type RowProps = {
  session: SessionView;
  open: boolean;
  selected: boolean;
  onSelect: (ids: string[], selected: boolean) => void;
};

function Choice({ session, selected, onSelect }: Omit<RowProps, 'open'>): ReactNode {
  if (session.orchestrated && session.type === 'slot') {
    return (
      <span role="img" aria-label={ORCHESTRATED} title={ORCHESTRATED} className="relative z-10 text-faint">
        <Lock />
      </span>
    );
  }
  if (!session.adoptable) return null;
  return (
    <label className="relative z-10 -m-2 flex cursor-pointer p-2">
      <input
        type="checkbox"
        aria-label={session.name}
        className="size-4 cursor-pointer"
        checked={selected}
        onChange={(event) => onSelect([session.id], event.target.checked)}
      />
    </label>
  );
}

function Name({ session: { task, project, name, type } }: { session: SessionView }): ReactNode {
  if (!task || type !== 'round') return name;
  return (
    <Link href={cardPath(project, task.id)} prefetch={false} className="relative z-10 hover:underline">
      <CardName card={task} />
    </Link>
  );
}

function SessionRow({ session, open, selected, onSelect }: RowProps): ReactNode {
  const { id, name, type, agent, runner, project, chip, incident, spend } = session;
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (open) row.current?.scrollIntoView({ block: 'nearest' });
  }, [open]);
  const trouble = incident?.status === 'resolved' ? null : incident;
  const where = [agent && AGENT_WORDS[agent], project.name, runner.name].filter(Boolean).join(' · ');

  return (
    <li ref={row} aria-label={name} aria-current={open || undefined} className="scroll-mt-12">
      <div className={clsx('relative flex gap-3 py-2 pr-3 pl-4 hover:bg-hover', selected && 'bg-accent/5')}>
        <span className="flex h-5 w-4 shrink-0 items-center">
          <Choice session={session} selected={selected} onSelect={onSelect} />
        </span>
        <div className="flex min-w-0 flex-1 items-center gap-x-3 gap-y-1 max-md:flex-wrap">
          <span className="w-9 shrink-0 text-faint text-xs">{capitalized(type)}</span>
          <p
            className={clsx(
              'min-w-0 flex-1 truncate font-medium max-md:basis-2/3',
              session.endedAt && !trouble && 'text-soft',
            )}
          >
            <Name session={session} />
          </p>
          <p className="flex items-center gap-x-2 text-faint text-xs max-md:w-full max-md:flex-wrap md:shrink-0 md:flex-row-reverse">
            <Chip {...chip} />
            {trouble?.resetsAt && <Resets at={trouble.resetsAt} />}
          </p>
          <p className="min-w-0 truncate text-faint text-xs max-md:flex-1 md:w-40 md:shrink-0 xl:w-52">{where}</p>
          <p
            title={describeSpend(spend)}
            className="relative z-10 shrink-0 truncate text-right text-soft text-xs md:w-16"
          >
            {spend.totalTokens > 0 && describeCost(spend).replace(' plus unpriced', '+')}
          </p>
          <Time
            at={trouble?.openedAt ?? session.endedAt ?? session.startedAt}
            className="relative z-10 w-13 shrink-0 text-right text-faint text-xs"
          />
        </div>
        <button
          type="button"
          aria-label={`Details of ${name}`}
          aria-expanded={open}
          className="flex h-5 items-center text-faint outline-none after:absolute after:inset-0 after:-outline-offset-2 after:outline-accent-ink focus-visible:after:outline-2"
          onClick={() => changeQuery({ session: open ? null : id }, 'replaceState')}
        >
          <ChevronRight className={clsx('pointer-events-none transition-transform', open && 'rotate-90')} />
        </button>
      </div>
      {open && <Details session={session} />}
    </li>
  );
}

/** News of one session, or a tick in one box, draws only its own row of several hundred. */
export const Row = memo(SessionRow);
