import type { ProjectView } from '@steward/protocol';
import type { ReactNode } from 'react';
import { NotShipped } from '../card/not-shipped.tsx';

type TerminalProps = {
  /** A card's id, or a slot's. */
  sessionId: string;
  project: Pick<ProjectView, 'id' | 'name'>;
};

export function Terminal({ sessionId, project }: TerminalProps): ReactNode {
  return <NotShipped project={project} what="the terminal" command={`steward task attach ${sessionId}`} />;
}
