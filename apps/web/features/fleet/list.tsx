import type { SessionView } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { SearchX } from 'lucide-react';
import { type ReactNode, useCallback, useState } from 'react';
import { inBatches } from '../../api/batches.ts';
import { client } from '../../api/client.ts';
import { changeQuery } from '../../ui/address.tsx';
import { Button } from '../../ui/button.tsx';
import { ROWS } from '../../ui/section.tsx';
import { Empty } from '../../ui/states.tsx';
import { counted } from '../../ui/text.tsx';
import { clearFilters } from './filters.tsx';
import { Outcomes } from './outcomes.tsx';
import { Row } from './row.tsx';

type AdoptBarProps = { all: number; chosen: number; busy: boolean; onAll: (all: boolean) => void; onAdopt: () => void };

function AdoptBar({ all, chosen, busy, onAll, onAdopt }: AdoptBarProps): ReactNode {
  return (
    <div className="flex items-center gap-3 py-1.5 pr-1.5 pl-4">
      <label className="flex shrink-0 cursor-pointer items-center gap-3 font-medium">
        <input
          ref={(box) => {
            if (box) box.indeterminate = chosen > 0 && chosen < all;
          }}
          type="checkbox"
          className="size-4 cursor-pointer"
          checked={chosen === all}
          onChange={(event) => onAll(event.target.checked)}
        />
        Select all
      </label>
      <p className="min-w-0 flex-1 truncate text-faint">
        {chosen > 0 ? `${chosen} of ${counted(all, 'slot')}` : counted(all, 'slot')}
        <span className="max-md:hidden">
          {' '}
          · An adopted slot becomes a card that Steward may nudge, with no restart.
        </span>
      </p>
      <Button look={chosen > 0 ? 'primary' : 'plain'} disabled={chosen === 0} busy={busy} onClick={onAdopt}>
        Adopt
      </Button>
    </div>
  );
}

/** Only rows that the filters show are adopted, whatever was ticked before. */
export function SessionList({ sessions, openId }: { sessions: SessionView[]; openId: string | null }): ReactNode {
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set());
  const select = useCallback((ids: string[], selected: boolean): void => {
    setTicked((before) => new Set(selected ? [...before, ...ids] : [...before].filter((id) => !ids.includes(id))));
  }, []);
  const adopt = useMutation({
    mutationFn: (ids: string[]) => inBatches(ids, (input) => client.sessions.adopt(input)),
    onMutate: (ids) => {
      // An adopted slot's row gives way to its card's.
      if (openId && ids.includes(openId)) changeQuery({ session: null }, 'replaceState');
    },
    onSuccess: (_outcomes, ids) => select(ids, false),
  });
  const adoptable = sessions.filter((session) => session.adoptable).map(({ id }) => id);
  const chosen = adoptable.filter((id) => ticked.has(id));

  return (
    <div className={`${ROWS} isolate overflow-clip`}>
      {(adoptable.length > 0 || adopt.data) && (
        <div className="sticky top-0 z-20 bg-raised [&>:first-child]:border-t-0">
          {adoptable.length > 0 && (
            <AdoptBar
              all={adoptable.length}
              chosen={chosen.length}
              busy={adopt.isPending}
              onAll={(all) => select(adoptable, all)}
              onAdopt={() => adopt.mutate(chosen)}
            />
          )}
          {adopt.data && <Outcomes outcomes={adopt.data} onDismiss={adopt.reset} />}
        </div>
      )}
      {sessions.length === 0 ? (
        <Empty icon={SearchX} title="Nothing matches" action={<Button onClick={clearFilters}>Clear filters</Button>}>
          No session fits these filters.
        </Empty>
      ) : (
        <ul aria-label="Sessions" className="divide-y">
          {sessions.map((session) => (
            <Row
              key={session.id}
              session={session}
              open={session.id === openId}
              selected={session.adoptable && ticked.has(session.id)}
              onSelect={select}
            />
          ))}
        </ul>
      )}
    </div>
  );
}
