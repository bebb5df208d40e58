import type { ProjectView } from '@steward/protocol';
import { Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { boardPath } from '../../ui/address.tsx';
import { Banner } from '../../ui/banner.tsx';
import { ProjectPage } from '../projects/project-page.tsx';
import { Reading, Tabs } from '../shell/page.tsx';

const PARTS = ['Steward', 'Agent', 'Budget', 'Members', 'Channels'] as const;

export const mayAdminister = (project: ProjectView): boolean => project.role === 'administrator';

type SettingsPageProps = { part: (typeof PARTS)[number]; children: (project: ProjectView) => ReactNode };

export function SettingsPage({ part, children }: SettingsPageProps): ReactNode {
  return (
    <ProjectPage tab="Settings">
      {(project) => (
        <>
          <div className="shrink-0 border-b px-2.5 py-2">
            <Tabs
              label="Settings"
              tabs={PARTS.map((name) => ({
                name,
                href: `${boardPath(project)}/settings/${name.toLowerCase()}`,
                current: name === part,
              }))}
            />
          </div>
          {!mayAdminister(project) && (
            <Banner tone="neutral" icon={Lock}>
              Only an administrator can change these.
            </Banner>
          )}
          <Reading>{children(project)}</Reading>
        </>
      )}
    </ProjectPage>
  );
}
