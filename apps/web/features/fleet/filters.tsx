import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { changeQuery } from '../../ui/address.tsx';
import { Select } from '../../ui/fields.tsx';
import { SearchBox } from '../../ui/search-box.tsx';
import { ProjectFilter } from '../projects/project-filter.tsx';
import { type Filters, SESSION_TYPES } from './sessions.ts';

const TYPE_OPTIONS = [
  ['', 'All types'],
  ['round', 'Rounds'],
  ['slot', 'Slots'],
  ['run', 'Runs'],
] as const;

export function useFilters(): Filters {
  const params = useSearchParams();
  return {
    project: params.get('project') || undefined,
    search: params.get('search') || undefined,
    type: SESSION_TYPES.find((type) => type === params.get('type')),
    stuck: params.has('stuck'),
  };
}

export const clearFilters = (): void => changeQuery({ project: null, search: null, type: null, stuck: null });

export function FilterBar({ filters }: { filters: Filters }): ReactNode {
  return (
    <search className="flex flex-wrap items-start gap-2">
      <SearchBox label="Search sessions" search={filters.search ?? ''} />
      <ProjectFilter project={filters.project} onProject={(project) => changeQuery({ project })} />
      <Select
        aria-label="Type"
        className="max-sm:flex-1 sm:w-32"
        options={TYPE_OPTIONS}
        value={filters.type ?? ''}
        onValue={(type) => changeQuery({ type })}
      />
    </search>
  );
}
