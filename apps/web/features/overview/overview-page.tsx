import type { ReactNode } from 'react';
import { Page, Reading, Tabs } from '../shell/page.tsx';

const TABS = [
  { name: 'Now', href: '/' },
  { name: 'Digest', href: '/digest' },
] as const;

export function OverviewPage({ tab, children }: { tab: 'Now' | 'Digest'; children: ReactNode }): ReactNode {
  const tabs = TABS.map((each) => ({ ...each, current: each.name === tab }));
  return (
    <Page title="Overview" tabs={<Tabs label="Views" tabs={tabs} />}>
      <Reading width="table">{children}</Reading>
    </Page>
  );
}
