'use client';

import type { InboxItem } from '@steward/protocol';
import { useQuery } from '@tanstack/react-query';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { changeQuery } from '../../ui/address.tsx';
import { Key } from '../../ui/key.tsx';
import { Loaded } from '../../ui/states.tsx';
import { counted } from '../../ui/text.tsx';
import { CardSheet } from '../card/sheet.tsx';
import { ProjectFilter } from '../projects/project-filter.tsx';
import { Headline, Page, Reading } from '../shell/page.tsx';
import { useViewer } from '../shell/viewer.ts';
import { InboxList } from './list.tsx';
import { useInbox } from './use-inbox.ts';

/** The card says which project it is in, since it may have left the inbox. Until it has loaded, any will do. */
function OpenCard({ id, items }: { id: string; items: InboxItem[] }): ReactNode {
  const { projects } = useViewer();
  const { data: card } = useQuery(api.tasks.get.queryOptions({ input: { id } }));
  const home = (card ?? items.find((item) => item.type === 'card' && item.card.id === id))?.project;
  const project = projects.find((each) => each.id === home?.id) ?? projects[0];
  return project && <CardSheet id={id} project={project} />;
}

const HINT = (
  <span className="pointer-coarse:hidden max-sm:hidden">
    <Key>j</Key> and <Key>k</Key> move, <Key>x</Key> selects, and <Key>?</Key> lists every key.
  </span>
);

function Lead({ waiting, review }: { waiting: number; review: number }): ReactNode {
  if (waiting + review === 0) return 'Questions, stuck sessions and finished work will show here.';
  return (
    <>
      {waiting > 0 ? 'Longest wait first.' : `${counted(review, 'card')} ready for review.`} {HINT}
    </>
  );
}

export function Inbox(): ReactNode {
  const { projects } = useViewer();
  const params = useSearchParams();
  const [project, cardId] = [params.get('project') || undefined, params.get('card')];
  const inbox = useInbox();
  const shown = (items: InboxItem[]): InboxItem[] => items.filter((item) => !project || item.project.name === project);

  return (
    <Page title="Needs you">
      <Reading width="list">
        <Loaded query={inbox} what="what needs you">
          {({ needsYou, review }) => (
            <>
              <div className="flex flex-wrap items-start justify-between gap-3">
                <Headline needs={shown(needsYou).length} noun="thing">
                  <Lead waiting={shown(needsYou).length} review={shown(review).length} />
                </Headline>
                {(project || projects.length > 1) && (
                  <div className="flex w-32 sm:w-40">
                    <ProjectFilter project={project} onProject={(name) => changeQuery({ project: name })} />
                  </div>
                )}
              </div>
              <InboxList key={project} items={shown([...needsYou, ...review])} />
            </>
          )}
        </Loaded>
      </Reading>
      {cardId && <OpenCard key={cardId} id={cardId} items={inbox.data?.needsYou ?? []} />}
    </Page>
  );
}
