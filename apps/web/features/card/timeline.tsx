import type { ActivityView, CardDetail } from '@steward/protocol';
import { useQuery } from '@tanstack/react-query';
import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { api, client } from '../../api/client.ts';
import { Loaded } from '../../ui/states.tsx';
import { Time } from '../../ui/time.tsx';
import { type Moment, storyOf } from './story.tsx';
import { PAGE } from './tabs.tsx';

async function allActivity(taskId: string): Promise<ActivityView[]> {
  const entries: ActivityView[] = [];
  let before: string | undefined;
  do {
    const page = await client.activity.list({ taskId, before, limit: 200 });
    entries.push(...page.entries);
    before = page.next ?? undefined;
  } while (before);
  return entries;
}

function Step({ moment: { at, icon: Icon, name, text, aside, body } }: { moment: Moment }): ReactNode {
  return (
    <li aria-label={name} className="group relative flex gap-3 pb-4">
      <span className="absolute top-6 bottom-0 left-3 w-px bg-line group-last:hidden" />
      <span
        className={clsx(
          'grid size-6 shrink-0 place-items-center rounded-full [&>svg]:size-3.5',
          name ? 'bg-accent text-on-accent' : 'border bg-raised text-faint',
        )}
      >
        <Icon />
      </span>
      <div className="flex min-w-0 flex-1 flex-col gap-2 pt-0.5">
        <div className="flex items-baseline gap-3">
          <p className="wrap-anywhere min-w-0 flex-1">
            <span className={clsx('mr-1', name && 'font-semibold')}>{text}</span>{' '}
            {aside && <span className="text-faint text-xs">{aside}</span>}
          </p>
          <Time at={at} className="text-faint text-xs" />
        </div>
        {body && <div className="flex flex-col gap-2 rounded-lg border bg-raised px-3 py-2 shadow-card">{body}</div>}
      </div>
    </li>
  );
}

export function Timeline({ card }: { card: CardDetail }): ReactNode {
  const activity = useQuery({ queryKey: [...api.activity.key(), card.id], queryFn: () => allActivity(card.id) });
  return (
    <Loaded query={activity} what="the timeline">
      {(entries) => (
        <div className={PAGE}>
          <ol aria-label="The card’s story, oldest first">
            {storyOf(card, entries).map((moment, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: a story only grows at its end.
              <Step key={index} moment={moment} />
            ))}
          </ol>
        </div>
      )}
    </Loaded>
  );
}
