import { seconds } from '@steward/core';
import { useQuery } from '@tanstack/react-query';
import { ChevronRight, FolderGit2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { ROWS, Section } from '../../ui/section.tsx';
import { counted } from '../../ui/text.tsx';

/** No live topic tells of a repository that is no project yet. */
const ASK_EVERY_MS = seconds(3);

/** The repositories in which agents are running. They are a short cut, so with none, or no answer, nothing is shown. */
export function Suggestions({ runnerId, onChoose }: { runnerId: string; onChoose: (path: string) => void }): ReactNode {
  const { data: found = [] } = useQuery(
    api.projects.suggest.queryOptions({ input: { runner: runnerId }, refetchInterval: ASK_EVERY_MS }),
  );
  if (found.length === 0) return null;
  return (
    <Section
      level={3}
      title="Agents are running here"
      about="Add one of these, and Steward watches its sessions as they are, with no restart."
    >
      <ul className={`${ROWS} animate-appear overflow-hidden`}>
        {found.map(({ path, sessions }) => (
          <li key={path}>
            <button
              type="button"
              className="flex w-full items-center gap-3 px-4 py-2.5 text-left -outline-offset-2 hover:bg-hover"
              onClick={() => onChoose(path)}
            >
              <FolderGit2 className="text-faint" />
              <span className="min-w-0 flex-1">
                <span className="wrap-anywhere block font-medium">{path.split('/').at(-1)}</span>
                <span className="wrap-anywhere block font-mono text-faint text-xs">{path}</span>
              </span>
              <span className="shrink-0 text-soft">{counted(sessions, 'session')}</span>
              <ChevronRight className="text-faint" />
            </button>
          </li>
        ))}
      </ul>
    </Section>
  );
}
