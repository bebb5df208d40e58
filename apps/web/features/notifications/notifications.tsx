'use client';

import type { NotificationView } from '@steward/protocol';
import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { clsx } from 'clsx';
import { BellOff, CheckCheck, Mail, MailOpen } from 'lucide-react';
import Link from 'next/link';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { changeQuery } from '../../ui/address.tsx';
import { Button, IconButton } from '../../ui/button.tsx';
import { Chip } from '../../ui/chip.tsx';
import { Pager, useCursor } from '../../ui/pager.tsx';
import { Segments } from '../../ui/segments.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Sentence } from '../../ui/text.tsx';
import { Resets } from '../../ui/time.tsx';
import { WhereAndWhen } from '../card/marks.tsx';
import { OverviewLink } from '../shell/dead-end.tsx';
import { Page } from '../shell/page.tsx';
import { useViewer } from '../shell/viewer.ts';
import { ContinueAll } from './continue-all.tsx';

function Notification({ notification, allRead }: { notification: NotificationView; allRead: boolean }): ReactNode {
  const { id, project, settled, resetsAt } = notification;
  const mark = useMutation(api.notifications.mark.mutationOptions());
  const read = mark.isPending ? mark.variables.read : allRead || notification.read;
  const open = (): void => {
    if (!read) mark.mutate({ ids: [id], read: true });
  };

  return (
    <li className="relative flex items-start gap-3 py-2.5 pr-2.5 pl-4 hover:bg-sunken">
      <span className="mt-1.5 flex size-2 shrink-0">
        {!read && <span role="img" aria-label="Unread" className="size-2 rounded-full bg-accent" />}
      </span>
      <div className="flex min-w-0 flex-1 gap-x-4 gap-y-1 max-sm:flex-col">
        <Link
          href={notification.path}
          prefetch={false}
          onClick={open}
          onAuxClick={(event) => event.button === 1 && open()}
          className={clsx(
            'wrap-anywhere min-w-0 flex-1 after:absolute after:inset-0',
            !read && 'font-medium',
            settled && 'text-faint',
          )}
        >
          <Sentence text={notification.text} />
          {resetsAt && (
            <>
              {' '}
              · <Resets at={resetsAt} />
            </>
          )}
        </Link>
        <p className="flex shrink-0 items-center gap-3 text-faint text-xs sm:h-5">
          {notification.continuable > 0 && <ContinueAll incidentIds={notification.incidentIds} onDone={open} />}
          {settled && <Chip text="Settled" />}
          <WhereAndWhen project={project} at={notification.at} />
        </p>
      </div>
      <IconButton
        icon={read ? Mail : MailOpen}
        label={read ? 'Mark unread' : 'Mark read'}
        className="relative -my-1"
        onClick={() => mark.mutate({ ids: [id], read: !read })}
      />
    </li>
  );
}

export function Notifications(): ReactNode {
  const { unread } = useViewer();
  const onlyUnread = useSearchParams().has('unread');
  const input = { unread: onlyUnread, before: useCursor() };
  const page = useQuery(api.notifications.list.queryOptions({ input, placeholderData: keepPreviousData }));
  const markAll = useMutation(api.notifications.mark.mutationOptions());

  return (
    <Page
      title="Notifications"
      actions={
        <Button icon={CheckCheck} disabled={unread === 0} onClick={() => markAll.mutate({ read: true })}>
          Mark all read
        </Button>
      }
    >
      <div className="flex shrink-0 items-center justify-between gap-3 border-b px-4 py-2.5">
        <p role="status" className="font-medium">
          {unread === 0 ? 'Nothing unread' : `${unread} unread`}
        </p>
        <Segments
          label="Show"
          off="All"
          on="Unread"
          value={onlyUnread}
          onValue={(only) => changeQuery({ unread: only ? '1' : null, before: null })}
        />
      </div>
      <Loaded query={page} what="your notifications">
        {({ entries, next }) => (
          <div>
            {entries.length === 0 ? (
              <Empty
                icon={BellOff}
                title={onlyUnread ? 'You are up to date' : 'No notifications'}
                action={<OverviewLink />}
              >
                Steward tells you here, once, when a card or a session needs you.
              </Empty>
            ) : (
              <ol aria-label="Notifications" className="divide-y border-b">
                {entries.map((entry) => (
                  <Notification key={entry.id} notification={entry} allRead={markAll.isPending} />
                ))}
              </ol>
            )}
            <Pager next={next} busy={page.isPlaceholderData} />
          </div>
        )}
      </Loaded>
    </Page>
  );
}
