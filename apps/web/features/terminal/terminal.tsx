import type { ProjectView, SessionView } from '@steward/protocol';
import { useQuery } from '@tanstack/react-query';
import { SquareTerminal } from 'lucide-react';
import { lazy, type ReactNode, Suspense } from 'react';
import { api } from '../../api/client.ts';
import { Empty, Loaded, Skeleton } from '../../ui/states.tsx';
import { NotShipped } from '../card/not-shipped.tsx';
import { attachCommand } from '../fleet/sessions.ts';
import { useViewer } from '../shell/viewer.ts';

/** xterm.js is fetched only by those who open a terminal. */
const LivePane = lazy(async () => ({ default: (await import('./live-pane.tsx')).LivePane }));

/** `command` is what to run on the host where the terminal is not shipped. */
export function SessionTerminal({ session, command }: { session: SessionView; command: string | null }): ReactNode {
  const { id, project, startedAt, type } = session;
  const ships = useViewer().projects.some((own) => own.id === project.id && own.settings.shipContent);
  if (!ships) return <NotShipped project={project} what="the terminal" command={command} />;
  return (
    <Suspense fallback={<Skeleton what="the terminal" />}>
      <LivePane key={`${id} ${startedAt}`} sessionId={id} isSlot={type === 'slot'} />
    </Suspense>
  );
}

type TerminalProps = {
  /** A card's id, or a slot's. */
  sessionId: string;
  project: Pick<ProjectView, 'id' | 'name'>;
};

export function Terminal({ sessionId, project }: TerminalProps): ReactNode {
  const sessions = useQuery(api.sessions.list.queryOptions({ input: { project: project.id } }));
  return (
    <Loaded query={sessions} what="the terminal">
      {(all) => {
        const session = all.find(({ id, endedAt }) => id === sessionId && !endedAt);
        if (!session) {
          return (
            <Empty icon={SquareTerminal} title="No session is running">
              The agent’s pane shows here while a round runs. None of it is kept afterwards.
            </Empty>
          );
        }
        const command =
          session.pane && !session.task ? attachCommand(session.pane) : `steward task attach ${sessionId}`;
        return <SessionTerminal session={session} command={command} />;
      }}
    </Loaded>
  );
}
