import { cardPath } from '@steward/core';
import type { CardDetail } from '@steward/protocol';
import type { LucideIcon } from 'lucide-react';
import Link from 'next/link';
import { useSearchParams } from 'next/navigation';
import { Tabs } from 'radix-ui';
import type { ReactNode } from 'react';
import { QueryLink } from '../../ui/address.tsx';
import { buttonClass } from '../../ui/button.tsx';

const TAB_WORDS = { summary: 'Summary', terminal: 'Terminal', diff: 'Diff', proof: 'Proof', timeline: 'Timeline' };
export type Tab = keyof typeof TAB_WORDS;

/** The body of a tab that is read from top to bottom. */
export const PAGE = 'mx-auto flex w-full max-w-3xl flex-col gap-7 p-4 pb-10 sm:px-6 sm:pt-5';

export function tabsOf({ status, rounds, procedure }: CardDetail): Tab[] {
  if (status === 'draft') return ['summary'];
  if (rounds.length === 0) return ['summary', 'timeline'];
  // Such a run hands in words, and no work.
  if (procedure?.access === 'read-only' || procedure?.findings) return ['summary', 'terminal', 'timeline'];
  return ['summary', 'terminal', 'diff', 'proof', 'timeline'];
}

export function TabList({ tabs }: { tabs: Tab[] }): ReactNode {
  return (
    <Tabs.List aria-label="Views of the card" className="flex shrink-0 border-b px-1.5 sm:gap-1 sm:px-3.5">
      {tabs.map((tab) => (
        <Tabs.Trigger
          key={tab}
          value={tab}
          className="-mb-px h-10 border-transparent border-b-2 px-2.5 font-medium text-soft -outline-offset-2 focus-visible:rounded-md hover:text-ink data-[state=active]:border-accent data-[state=active]:text-ink"
        >
          {TAB_WORDS[tab]}
        </Tabs.Trigger>
      ))}
    </Tabs.List>
  );
}

type TabLinkProps = { card: CardDetail; tab: Tab; icon: LucideIcon; children: ReactNode };

/** From inside the card's sheet it changes the tab, and from anywhere else it goes to the card. */
export function TabLink({ card, tab, icon: Icon, children }: TabLinkProps): ReactNode {
  const inSheet = useSearchParams().get('card') === card.id;
  const look = { className: `${buttonClass()} self-start` };
  return inSheet ? (
    <QueryLink change={{ tab }} {...look}>
      <Icon /> {children}
    </QueryLink>
  ) : (
    <Link href={`${cardPath(card.project, card.id)}&tab=${tab}`} {...look}>
      <Icon /> {children}
    </Link>
  );
}
