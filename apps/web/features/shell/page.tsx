import Link from 'next/link';
import type { ReactNode } from 'react';
import { NavigationButton } from './navigation.tsx';
import { useViewer } from './viewer.ts';

type PageProps = { title: string; tabs?: ReactNode; actions?: ReactNode; children: ReactNode };

export function Page({ title, tabs, actions, children }: PageProps): ReactNode {
  const { unread } = useViewer();
  return (
    <>
      <title>{`${unread > 0 ? `(${unread}) ` : ''}${title} · Steward`}</title>
      <header className="flex h-12 shrink-0 items-center gap-2 border-b px-4 sm:gap-4">
        <NavigationButton />
        <h1 className="truncate font-semibold text-base">{title}</h1>
        {tabs}
        <div className="ml-auto flex items-center gap-2">{actions}</div>
      </header>
      <div data-scrolls className="relative flex min-h-0 flex-1 flex-col overflow-y-auto">
        {children}
      </div>
    </>
  );
}

/** A column of sections, at a width that reads well. */
export function Reading({ wide, children }: { wide?: boolean; children: ReactNode }): ReactNode {
  return (
    <div className={`mx-auto flex w-full flex-col gap-8 px-4 py-6 sm:py-8 ${wide ? 'max-w-4xl' : 'max-w-2xl'}`}>
      {children}
    </div>
  );
}

type Tab = { name: string; href: string; current: boolean };

export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }): ReactNode {
  return (
    <nav aria-label={label} className="flex shrink-0 gap-0.5">
      {tabs.map(({ name, href, current }) => (
        <Link
          key={href}
          href={href}
          aria-current={current ? 'page' : undefined}
          className="flex h-7 items-center rounded-md px-2.5 font-medium text-soft pointer-coarse:h-9 hover:text-ink aria-[current]:bg-hover aria-[current]:text-ink"
        >
          {name}
        </Link>
      ))}
    </nav>
  );
}
