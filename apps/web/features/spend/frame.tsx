import type { ReactNode } from 'react';
import { Page, Reading, Tabs } from '../shell/page.tsx';

const TABS = { Usage: '/spend', Prices: '/spend/prices' };

export const pricePath = (model: string): string => `${TABS.Prices}?${new URLSearchParams({ model })}`;

export function SpendFrame({ tab, children }: { tab: keyof typeof TABS; children: ReactNode }): ReactNode {
  const tabs = Object.entries(TABS).map(([name, href]) => ({ name, href, current: name === tab }));
  return (
    <Page title="Spend" tabs={<Tabs label="Spend" tabs={tabs} />}>
      <Reading width="list">{children}</Reading>
    </Page>
  );
}
