import type { ProjectView } from '@steward/protocol';
import { Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { Banner } from '../../ui/banner.tsx';
import { ProjectPage } from '../projects/project-page.tsx';
import { Reading, Tabs } from '../shell/page.tsx';
import { PARTS, settingsPath } from './parts.ts';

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
                href: settingsPath(project, name),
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
