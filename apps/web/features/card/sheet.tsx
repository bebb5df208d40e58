import type { CardDetail, ProjectView } from '@steward/protocol';
import { useQuery } from '@tanstack/react-query';
import { CircleAlert } from 'lucide-react';
import dynamic from 'next/dynamic';
import { useSearchParams } from 'next/navigation';
import { Tabs } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { api } from '../../api/client.ts';
import { isRefusal, messageOf } from '../../api/failure.ts';
import { changeQuery } from '../../ui/address.tsx';
import { Banner } from '../../ui/banner.tsx';
import { Chip } from '../../ui/chip.tsx';
import { Modal, ModalBar, ModalTitle } from '../../ui/dialog.tsx';
import { Failed, Skeleton } from '../../ui/states.tsx';
import { Proof } from '../proof/proof.tsx';
import { EditCard } from './card-forms.tsx';
import { Summary } from './summary.tsx';
import { type Tab, TabList, tabsOf } from './tabs.tsx';
import { Timeline } from './timeline.tsx';

const Terminal = dynamic(async () => (await import('../terminal/terminal.tsx')).Terminal, {
  loading: () => <Skeleton what="the terminal" />,
});
const DiffTab = dynamic(async () => (await import('../diff/diff-tab.tsx')).DiffTab, {
  loading: () => <Skeleton what="the diff" />,
});

const close = (): void => changeQuery({ card: null, edit: null, tab: null, diff: null, file: null });
const setEditing = (editing: boolean): void => changeQuery({ edit: editing ? '1' : null }, 'replaceState');
const openTab = (tab: string): void => changeQuery({ tab: tab === 'summary' ? null : tab }, 'replaceState');

type BodyProps = { card: CardDetail; project: ProjectView; tab: Tab };

function TabBody({ card, project, tab }: BodyProps): ReactNode {
  switch (tab) {
    case 'summary':
      return <Summary card={card} settings={project.settings} onEdit={() => setEditing(true)} onGone={close} />;
    case 'terminal':
      return (
        <div className="flex min-h-0 flex-1 flex-col p-4 sm:px-6">
          <Terminal sessionId={card.id} project={project} />
        </div>
      );
    case 'diff':
      return <DiffTab card={card} project={project} />;
    case 'proof':
      return <Proof card={card} project={project} />;
    case 'timeline':
      return <Timeline card={card} />;
  }
}

/** The same frame with or without tabs, so that a draft that is run keeps what is typed and focused in it. */
function CardTabs({ card, project, tab }: BodyProps): ReactNode {
  const tabs = tabsOf(card);
  const alone = tabs.length === 1 && { role: undefined, 'aria-labelledby': undefined };
  return (
    <Tabs.Root value={tab} onValueChange={openTab} className="flex min-h-0 flex-1 flex-col">
      {!alone && <TabList tabs={tabs} />}
      <Tabs.Content
        key={tab}
        value={tab}
        className="relative flex min-h-0 flex-1 flex-col overflow-y-auto -outline-offset-2"
        {...alone}
      >
        <TabBody card={card} project={project} tab={tab} />
      </Tabs.Content>
    </Tabs.Root>
  );
}

export function CardSheet({ id, project }: { id: string; project: ProjectView }): ReactNode {
  const params = useSearchParams();
  const editing = params.has('edit') && project.role !== 'viewer';
  const { data: card, error, refetch } = useQuery(api.tasks.get.queryOptions({ input: { id } }));
  const wanted = editing ? null : params.get('tab');
  const tab = (card && tabsOf(card).find((each) => each === wanted)) ?? 'summary';
  // Once wide it stays wide, so that the tabs do not jump to and fro under the pointer.
  const [wide, setWide] = useState(false);
  if (!wide && ['terminal', 'diff'].includes(card ? tab : (wanted ?? ''))) setWide(true);
  const titled = card && tab !== 'summary';

  return (
    <Modal place={wide && !editing ? 'wide' : 'right'} onClose={close}>
      <ModalBar>
        <span className={titled ? 'max-w-40 shrink-0 truncate text-faint max-sm:hidden' : 'truncate text-faint'}>
          {(card?.project ?? project).name} ›
        </span>
        <span className="font-medium">{card ? `#${card.number}` : 'Card'}</span>
        {titled && <ModalTitle className="truncate font-medium">{card.title}</ModalTitle>}
        {titled && card.chip && (
          <span className="flex shrink-0 max-sm:hidden">
            <Chip {...card.chip} />
          </span>
        )}
      </ModalBar>
      {!card && <ModalTitle className="sr-only">Card</ModalTitle>}
      {!card && (error ? <Failed what="the card" error={error} retry={refetch} /> : <Skeleton what="the card" />)}
      {/* A card that is deleted meanwhile stays on screen, since someone may be typing in it. */}
      {card && isRefusal(error) && (
        <Banner tone="needs_you" icon={CircleAlert}>
          {messageOf(error)}
        </Banner>
      )}
      {card && editing && <EditCard card={card} project={project} onDone={() => setEditing(false)} />}
      {card && !editing && <CardTabs card={card} project={project} tab={tab} />}
    </Modal>
  );
}
