import type { ReactNode } from 'react';
import { Page, Reading, Tabs } from '../shell/page.tsx';
import { useViewer } from '../shell/viewer.ts';

export const BILLS_PATH = '/spend/bills';
const TABS = { Usage: '/spend', Bills: BILLS_PATH, Prices: '/spend/prices' };

export const pricePath = (model: string): string => `${TABS.Prices}?${new URLSearchParams({ model })}`;

export function SpendFrame({ tab, children }: { tab: keyof typeof TABS; children: ReactNode }): ReactNode {
  const { me } = useViewer();
  const tabs = Object.entries(TABS)
    .filter(([name]) => me.isOwner || name !== 'Bills')
    .map(([name, href]) => ({ name, href, current: name === tab }));
  return (
    <Page title="Spend" tabs={<Tabs label="Spend" tabs={tabs} />}>
      <Reading width="list">{children}</Reading>
    </Page>
  );
}
