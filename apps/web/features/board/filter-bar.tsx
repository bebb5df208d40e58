import { clsx } from 'clsx';
import { ListFilter } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { type ReactNode, useMemo, useState } from 'react';
import { changeQuery } from '../../ui/address.tsx';
import { Button, IconButton } from '../../ui/button.tsx';
import { Select } from '../../ui/fields.tsx';
import { SearchBox } from '../../ui/search-box.tsx';
import { CHOICES, FILTER_NAMES, type Filters } from './filters.ts';

/** The same object until a filter changes, so that opening a card does not sift a thousand again. */
export function useFilters(): Filters {
  const params = useSearchParams();
  const search = params.get('search') ?? '';
  const [agent = '', priority = '', state = ''] = FILTER_NAMES.map((name) =>
    Object.keys(CHOICES[name]).find((choice) => choice === params.get(name)),
  );
  return useMemo(() => ({ search, agent, priority, state }), [search, agent, priority, state]);
}

const clear = (): void => changeQuery({ search: null, agent: null, priority: null, state: null });

/** `children` stand at its far end. On a phone the filters are behind a button, until one is set. */
export function FilterBar({ filters, children }: { filters: Filters; children: ReactNode }): ReactNode {
  const [unfolded, setUnfolded] = useState(false);
  const open = unfolded || FILTER_NAMES.some((name) => filters[name]);
  return (
    <search className="flex shrink-0 flex-wrap items-start gap-2 px-2 pt-2">
      <div className="min-w-0 max-md:flex-1">
        <SearchBox label="Search cards" search={filters.search} />
      </div>
      <div className={clsx('flex gap-2 max-md:order-last max-md:w-full', !open && 'max-md:hidden')}>
        {FILTER_NAMES.map((name) => (
          <Select
            key={name}
            aria-label={`Filter by ${name}`}
            className="min-w-0 max-md:flex-1 md:w-32"
            options={[
              ['', `Any ${name}`],
              ...Object.entries(CHOICES[name]).map(([choice, { words }]) => [choice, words] as const),
            ]}
            value={filters[name]}
            onValue={(choice) => changeQuery({ [name]: choice })}
          />
        ))}
      </div>
      {Object.values(filters).some(Boolean) && (
        <Button look="quiet" onClick={clear}>
          Clear
        </Button>
      )}
      <div className="ml-auto flex h-8 items-center pointer-coarse:h-9">
        <IconButton
          icon={ListFilter}
          label="Filters"
          aria-expanded={open}
          className="md:hidden"
          onClick={() => setUnfolded(!open)}
        />
        {children}
      </div>
    </search>
  );
}
