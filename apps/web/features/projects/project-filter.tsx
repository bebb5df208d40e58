import type { ReactNode } from 'react';
import { Select } from '../../ui/fields.tsx';
import { useViewer } from '../shell/viewer.ts';

type ProjectFilterProps = { project: string | undefined; onProject: (name: string) => void };

/** A name in the address that is none of the viewer's projects is listed too, so that it can be seen and undone. */
export function ProjectFilter({ project, onProject }: ProjectFilterProps): ReactNode {
  const { projects } = useViewer();
  const names = new Set([...projects.map(({ name }) => name), ...(project ? [project] : [])]);
  return (
    <Select
      aria-label="Project"
      className="max-sm:flex-1 sm:w-40"
      options={[['', 'All projects'], ...[...names].map((name) => [name, name] as const)]}
      value={project ?? ''}
      onValue={onProject}
    />
  );
}
