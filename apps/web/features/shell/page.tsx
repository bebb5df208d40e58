import type { LucideIcon } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { counted } from '../../ui/text.tsx';
import { useToldZone } from '../account/zone.tsx';
import { AwaySwitch } from '../away/away-switch.tsx';
import { useBadge } from '../inbox/badge.ts';
import { useInbox } from '../inbox/use-inbox.ts';
import { Anywhere } from '../palette/anywhere.tsx';
import { NavigationButton } from './navigation.tsx';
import { useViewer } from './viewer.ts';

type PageProps = { title: string; tabs?: ReactNode; actions?: ReactNode; children: ReactNode };

export function Page({ title, tabs, actions, children }: PageProps): ReactNode {
  const { me } = useViewer();
  const needs = useInbox().data?.needsYou.length;
  useBadge(needs);
  useToldZone(me);
  return (
    <>
      <title>{`${needs ? `(${needs}) ` : ''}${title} · Steward`}</title>
      <header className="flex h-12 shrink-0 items-center gap-2 border-b px-4 sm:gap-4">
        <NavigationButton />
        <h1 className="truncate font-semibold text-base">{title}</h1>
        {tabs}
        <div className="ml-auto flex items-center gap-1 sm:gap-2">
          <Anywhere />
          {actions}
        </div>
        <AwaySwitch />
      </header>
      <div data-scrolls className="relative flex min-h-0 flex-1 flex-col overflow-y-auto">
        {children}
      </div>
    </>
  );
}

const WIDTHS = { form: 'max-w-2xl', list: 'max-w-4xl', table: 'max-w-6xl' };

/** A column of sections, at a width that reads well. */
export function Reading({ width = 'form', children }: { width?: keyof typeof WIDTHS; children: ReactNode }): ReactNode {
  return <div className={`mx-auto flex w-full flex-col gap-8 px-4 py-6 sm:py-8 ${WIDTHS[width]}`}>{children}</div>;
}

/** The answer to "does anything need me?", and a line on the rest. */
export function Headline({
  needs,
  noun,
  otherwise = 'Nothing needs you',
  children,
}: {
  needs: number;
  noun: string;
  otherwise?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <div role="status">
      <p className="font-semibold text-xl">
        {needs === 0 ? otherwise : `${counted(needs, noun)} ${needs === 1 ? 'needs' : 'need'} you`}
      </p>
      <p className="mt-0.5 text-base text-soft">{children}</p>
    </div>
  );
}

/** An `icon` stands for the name on a phone. */
type Tab = { name: string; href: string; current: boolean; icon?: LucideIcon };

export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }): ReactNode {
  return (
    <nav aria-label={label} className="flex shrink-0 gap-0.5">
      {tabs.map(({ name, href, current, icon: Icon }) => (
        <Link
          key={href}
          href={href}
          aria-current={current ? 'page' : undefined}
          className="flex h-7 items-center rounded-md px-2.5 font-medium text-soft pointer-coarse:h-9 hover:text-ink aria-[current]:bg-hover aria-[current]:text-ink"
        >
          {Icon && <Icon className="sm:hidden" />}
          <span className={Icon && 'max-sm:sr-only'}>{name}</span>
        </Link>
      ))}
    </nav>
  );
}
