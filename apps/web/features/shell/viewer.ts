import type { MeView, ProjectView } from '@steward/protocol';
import { useParams } from 'next/navigation';
import { createContext, use } from 'react';

/** Who is looking, and at what they may look. The shell loads it before any page. */
export type Viewer = { me: MeView; projects: ProjectView[]; unread: number };

export const ViewerContext = createContext<Viewer | null>(null);

export function useViewer(): Viewer {
  const viewer = use(ViewerContext);
  if (!viewer) throw new Error('useViewer is for pages inside the shell');
  return viewer;
}

/** The project that the address names, if the viewer is a member of it. */
export function useAddressedProject(): ProjectView | undefined {
  const { projects } = useViewer();
  const wanted = decodeURIComponent(useParams<{ project?: string }>().project ?? '');
  return projects.find(({ name, id }) => name.toLowerCase() === wanted.toLowerCase() || id === wanted);
}
