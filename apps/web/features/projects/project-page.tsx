import type { ProjectView } from '@steward/protocol';
import { Compass, Settings } from 'lucide-react';
import type { ReactNode } from 'react';
import { boardPath, standingPath } from '../../ui/address.tsx';
import { Empty } from '../../ui/states.tsx';
import { OverviewLink } from '../shell/dead-end.tsx';
import { Page, Tabs } from '../shell/page.tsx';
import { useAddressedProject } from '../shell/viewer.ts';
import { StandingIcon } from '../standing/kinds.ts';

type ProjectPageProps = {
  tab: 'Board' | 'Standing work' | 'Settings';
  actions?: (project: ProjectView) => ReactNode;
  children: (project: ProjectView) => ReactNode;
};

/** To someone who is not a member, a project looks the same as one that does not exist. */
export function ProjectPage({ tab, actions, children }: ProjectPageProps): ReactNode {
  const project = useAddressedProject();
  if (!project) {
    return (
      <Page title="Not found">
        <Empty icon={Compass} title="No such project" action={<OverviewLink />}>
          It does not exist, or you are not a member of it.
        </Empty>
      </Page>
    );
  }
  const tabs = [
    { name: 'Board', href: boardPath(project) },
    { name: 'Standing work', href: standingPath(project), icon: StandingIcon },
    { name: 'Settings', href: `${boardPath(project)}/settings/steward`, icon: Settings },
  ].map((each) => ({ ...each, current: each.name === tab }));
  return (
    <Page
      key={project.id}
      title={project.name}
      tabs={<Tabs label="Project" tabs={tabs} />}
      actions={actions?.(project)}
    >
      {children(project)}
    </Page>
  );
}
