import type { Chip } from '@steward/core';
import { ACTIVITY_TYPES, type ActivityView, STEWARD_EVENTS } from '@steward/protocol';
import { skipToken, useQuery } from '@tanstack/react-query';
import { clsx } from 'clsx';
import { Check, ChevronRight, ListFilter, X } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { DropdownMenu as Menu } from 'radix-ui';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { changeQuery, type QueryChange } from '../../ui/address.tsx';
import { Button } from '../../ui/button.tsx';
import { SearchBox } from '../../ui/search-box.tsx';
import { ProjectFilter } from '../projects/project-filter.tsx';

type StewardEvent = (typeof STEWARD_EVENTS)[number];

export const EVENT_CHIPS: Record<StewardEvent, Chip> = {
  opened: { text: 'Opened', tone: 'steward' },
  action_taken: { text: 'Action taken', tone: 'steward' },
  needs_you: { text: 'Needs you', tone: 'needs_you' },
  resolved: { text: 'Resolved', tone: 'neutral' },
};
const TYPE_WORDS: Record<ActivityView['type'], string> = { steward: 'Steward', card: 'Cards', project: 'Project' };

export const stewardEvent = (name: string | null): StewardEvent | undefined =>
  STEWARD_EVENTS.find((event) => event === name);

export type Filters = {
  project?: string;
  search?: string;
  taskId?: string;
  type?: ActivityView['type'];
  event?: StewardEvent;
};

export function useFilters(): Filters {
  const params = useSearchParams();
  const type = ACTIVITY_TYPES.find((name) => name === params.get('type'));
  return {
    project: params.get('project') || undefined,
    search: params.get('search') || undefined,
    taskId: params.get('card') || undefined,
    type,
    event: type === 'steward' ? stewardEvent(params.get('event')) : undefined,
  };
}

/** A new filter starts again from the newest page. */
export const filterBy = (change: QueryChange): void => changeQuery({ ...change, before: null });

export const clearFilters = (): void => filterBy({ project: null, search: null, card: null, type: null, event: null });

const MENU = 'z-50 min-w-36 animate-appear rounded-lg border bg-raised p-1 shadow-float';
const ITEM =
  'flex h-8 cursor-pointer select-none items-center justify-between gap-4 rounded-md px-2 outline-none pointer-coarse:h-10 data-highlighted:bg-hover data-[state=open]:bg-hover';

function MoreFilters({ type, event }: Filters): ReactNode {
  const choice = (words: string, change: Pick<Filters, 'type' | 'event'>): ReactNode => (
    <Menu.RadioItem
      key={words}
      value={change.event ?? change.type ?? 'any'}
      className={clsx(ITEM, change.event && 'pl-6 text-soft')}
      onSelect={() => filterBy({ type: change.type ?? null, event: change.event ?? null })}
    >
      {words}
      <Menu.ItemIndicator>
        <Check />
      </Menu.ItemIndicator>
    </Menu.RadioItem>
  );
  return (
    <Menu.Root modal={false}>
      <Menu.Trigger asChild>
        <Button icon={ListFilter}>More filters</Button>
      </Menu.Trigger>
      <Menu.Portal>
        <Menu.Content align="start" sideOffset={4} collisionPadding={8} className={MENU}>
          <Menu.Sub>
            <Menu.SubTrigger className={ITEM}>
              Type <ChevronRight className="text-faint" />
            </Menu.SubTrigger>
            <Menu.Portal>
              <Menu.SubContent sideOffset={6} alignOffset={-5} collisionPadding={8} className={MENU}>
                <Menu.RadioGroup value={event ?? type ?? 'any'}>
                  {choice('Any', {})}
                  {choice(TYPE_WORDS.steward, { type: 'steward' })}
                  {STEWARD_EVENTS.map((name) => choice(EVENT_CHIPS[name].text, { type: 'steward', event: name }))}
                  {choice(TYPE_WORDS.card, { type: 'card' })}
                  {choice(TYPE_WORDS.project, { type: 'project' })}
                </Menu.RadioGroup>
              </Menu.SubContent>
            </Menu.Portal>
          </Menu.Sub>
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>
  );
}

function Applied({ words, undo }: { words: string; undo: QueryChange }): ReactNode {
  return (
    <Button look="quiet" aria-label={`Remove filter ${words}`} className="bg-hover" onClick={() => filterBy(undo)}>
      <span className="max-w-56 truncate">{words}</span> <X />
    </Button>
  );
}

export function FilterBar({ filters }: { filters: Filters }): ReactNode {
  const { project, search, taskId, type, event } = filters;
  const card = useQuery(api.tasks.get.queryOptions({ input: taskId ? { id: taskId } : skipToken })).data;

  return (
    <search className="flex shrink-0 flex-wrap items-start gap-2 border-b px-4 py-2.5">
      <SearchBox label="Search activity" search={search ?? ''} />
      <ProjectFilter project={project} onProject={(name) => filterBy({ project: name })} />
      <MoreFilters type={type} event={event} />
      {type && (
        <Applied
          words={`Type: ${TYPE_WORDS[type]}${event ? ` › ${EVENT_CHIPS[event].text}` : ''}`}
          undo={{ type: null, event: null }}
        />
      )}
      {taskId && <Applied words={card ? `Card: #${card.number} ${card.title}` : 'One card'} undo={{ card: null }} />}
    </search>
  );
}
