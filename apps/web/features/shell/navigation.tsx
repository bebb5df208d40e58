import { clsx } from 'clsx';
import { CircleUser, Menu, Plus, Send, SquareKanban } from 'lucide-react';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { boardPath } from '../../ui/address.tsx';
import { IconButton } from '../../ui/button.tsx';
import { Modal, ModalTitle } from '../../ui/dialog.tsx';
import { Logo } from '../../ui/logo.tsx';
import { INBOX_PATH, useNeeds } from '../inbox/use-inbox.ts';
import { PLACES, type Place } from './places.ts';
import { useViewer } from './viewer.ts';

type Count = { value: number; words: string; className: string };
type Entry = Place & { label?: string; count?: Count };

const waiting = (value: number): Count => ({ value, words: 'waiting on you', className: 'bg-need-wash text-need' });

function Places({ places, onLeave }: { places: Entry[]; onLeave?: () => void }): ReactNode {
  // Digests are part of Overview.
  const path = usePathname().replace(/^\/digest(\/.*)?$/, '/');
  return (
    <ul className="flex flex-col gap-px">
      {places.map(({ href, icon: Icon, name, label, count }) => (
        <li key={href}>
          <Link
            href={href}
            onClick={onLeave}
            aria-label={label}
            aria-current={path === href || path.startsWith(`${href}/`) ? 'page' : undefined}
            className="flex h-8 items-center gap-2.5 rounded-md px-2 font-medium text-soft -outline-offset-2 pointer-coarse:h-10 hover:bg-hover aria-[current]:bg-hover aria-[current]:text-ink"
          >
            <Icon className="text-faint" />
            <span className="flex-1 truncate">{name}</span>
            {count && count.value > 0 && (
              <span
                title={`${count.value} ${count.words}`}
                className={clsx('min-w-5 rounded-full px-1.5 py-px text-center text-xs', count.className)}
              >
                {count.value}
                <span className="sr-only"> {count.words}</span>
              </span>
            )}
          </Link>
        </li>
      ))}
    </ul>
  );
}

export function Navigation({ onLeave }: { onLeave?: () => void }): ReactNode {
  const { me, projects, unread } = useViewer();
  const needs = useNeeds();
  const counts: Record<string, Count> = {
    [INBOX_PATH]: waiting(needs.length),
    '/notifications': { value: unread, words: 'unread', className: 'text-faint' },
  };
  const everywhere = PLACES.map((place) => ({ ...place, count: counts[place.href] }));
  const boards: Entry[] = projects.map((project) => ({
    href: boardPath(project),
    icon: SquareKanban,
    name: project.name,
    count: waiting(needs.filter((need) => need.project.id === project.id).length),
  }));
  if (me.isOwner) boards.push({ href: '/projects/new', icon: Plus, name: 'New project' });

  return (
    <nav aria-label="Main" className="flex h-full flex-col p-2">
      <p className="flex h-12 shrink-0 items-center gap-2 px-1.5 font-semibold text-base">
        <Logo /> Steward
      </p>
      <Places places={everywhere} onLeave={onLeave} />
      {boards.length > 0 && <p className="mt-5 mb-1 px-2 font-medium text-faint text-xs">Projects</p>}
      <div className="min-h-0 flex-1 overflow-y-auto">
        <Places places={boards} onLeave={onLeave} />
      </div>
      <Places
        places={[
          { href: '/channels', icon: Send, name: 'Channels' },
          { href: '/account', icon: CircleUser, name: me.name, label: `Account: ${me.name}` },
        ]}
        onLeave={onLeave}
      />
    </nav>
  );
}

/** The navigation of a narrow window. */
export function NavigationButton(): ReactNode {
  const needs = useNeeds().length;
  const [open, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  return (
    <span className="relative -ml-2 flex lg:hidden">
      <IconButton
        icon={Menu}
        label={needs > 0 ? `Menu, ${needs} waiting on you` : 'Menu'}
        onClick={() => setOpen(true)}
      />
      {needs > 0 && (
        <span
          aria-hidden
          className="pointer-events-none absolute -top-1 -right-1.5 min-w-4 rounded-full bg-need px-1 text-center font-medium text-surface text-xs"
        >
          {needs}
        </span>
      )}
      {open && (
        <Modal place="left" onClose={close}>
          <ModalTitle className="sr-only">Menu</ModalTitle>
          <Navigation onLeave={close} />
        </Modal>
      )}
    </span>
  );
}
