import { AGENT_WORDS, describeSpend, type Settings } from '@steward/core';
import type { CardDetail, ProjectView } from '@steward/protocol';
import { useQuery } from '@tanstack/react-query';
import { Ban, CircleAlert } from 'lucide-react';
import Link from 'next/link';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { isRefusal, messageOf } from '../../api/failure.ts';
import { changeQuery } from '../../ui/address.tsx';
import { Banner } from '../../ui/banner.tsx';
import { Chip } from '../../ui/chip.tsx';
import { Modal, ModalBar, ModalTitle } from '../../ui/dialog.tsx';
import { Facts, Section } from '../../ui/section.tsx';
import { Failed, Skeleton } from '../../ui/states.tsx';
import { Code, PlainText, Sentence } from '../../ui/text.tsx';
import { Time } from '../../ui/time.tsx';
import { MODE_WORDS } from '../settings/words.tsx';
import { EditCard } from './card-forms.tsx';
import { Incidents } from './incidents.tsx';
import { CardIssue } from './issue.tsx';
import { ColumnIcon, Pending } from './marks.tsx';
import { AttachCommand, Need } from './need.tsx';
import { Notes } from './notes.tsx';
import { PullRequest } from './pull-request.tsx';
import { Reply } from './reply.tsx';
import { Rounds } from './rounds.tsx';
import { Verbs } from './verbs.tsx';
import { COLUMN_WORDS } from './words.ts';

const close = (): void => changeQuery({ card: null, edit: null });
const setEditing = (editing: boolean): void => changeQuery({ edit: editing ? '1' : null }, 'replaceState');

function describeWorktree({ worktree }: CardDetail): ReactNode {
  if (!worktree || worktree.state === 'none') return null;
  if (worktree.state === 'removed') return 'Removed';
  return (
    <>
      <Code>{worktree.path}</Code>
      {worktree.state === 'kept' && <p className="mt-1 text-soft">Kept: it holds the only copy of some work.</p>}
      {worktree.state === 'adopted' && (
        <p className="mt-1 text-soft">This is your own folder. Steward never removes it or pushes from it.</p>
      )}
    </>
  );
}

function Details({ card }: { card: CardDetail }): ReactNode {
  const attachable = card.status === 'waiting' || (card.status === 'running' && !card.need);
  const activity = (
    <Link href={`/activity?card=${card.id}`} className="text-accent-ink">
      This card’s activity
    </Link>
  );
  return (
    <Section level={3} title="Details" aside={activity}>
      <Facts
        facts={{
          Branch: card.branch && <Code>{card.branch}</Code>,
          Base: card.base && <Code>{`${card.base.branch} @ ${card.base.commit.slice(0, 7)}`}</Code>,
          [card.worktree?.state === 'adopted' ? 'Folder' : 'Worktree']: describeWorktree(card),
          Runner: card.runner && `${card.runner.name}${card.runner.connected ? '' : ' (disconnected)'}`,
          Priority: String(card.priority),
          Agent: card.agent && AGENT_WORDS[card.agent],
          Model: card.model,
          'Permission mode': card.permissionMode && MODE_WORDS[card.permissionMode],
          Spend: card.spend.totalTokens > 0 && describeSpend(card.spend),
          Created: <Time at={card.createdAt} />,
        }}
      />
      {attachable && <AttachCommand card={card} />}
    </Section>
  );
}

function CardStory({ card, settings }: { card: CardDetail; settings: Settings }): ReactNode {
  const inTrouble = card.incidents.some(({ status }) => status !== 'resolved');
  const isDraft = card.status === 'draft';
  const steward = (!isDraft || card.issue || (card.forge && card.verbs.length > 0)) && (
    <Section level={3} title="Steward">
      {!isDraft && <Incidents incidents={card.incidents} watched={settings.enabled} />}
      <CardIssue card={card} createsOne={settings.publish === 'pull_request'} />
    </Section>
  );
  return (
    <div className="flex flex-col gap-7 p-4 pb-10 sm:px-6 sm:pt-5">
      <div className="flex flex-col gap-4">
        <div>
          <ModalTitle className="wrap-anywhere font-semibold text-xl">{card.title}</ModalTitle>
          <p role="status" className="mt-2 flex flex-wrap items-center gap-2">
            <span className="flex items-center gap-1.5 font-medium text-soft">
              <ColumnIcon column={card.column} /> {COLUMN_WORDS[card.column]}
            </span>
            {card.chip && <Chip {...card.chip} />}
            {card.pending && <Pending verb={card.pending} />}
          </p>
        </div>
        {card.refusal && (
          <Banner inset tone="needs_you" icon={Ban}>
            <Sentence text={`Refused: ${card.refusal}`} />
          </Banner>
        )}
        <Need card={card} />
        <Reply card={card} verb="answer" />
        <PullRequest card={card} />
        <Verbs card={card} onEdit={() => setEditing(true)} onGone={close} />
        <Reply card={card} verb="feedback" />
      </div>
      {inTrouble && steward}
      <Section level={3} title="Brief">
        {card.brief.trim() ? (
          <PlainText text={card.brief} />
        ) : (
          <p className="text-faint">
            {card.worktree?.state === 'adopted'
              ? 'None. The session was given its work by hand.'
              : 'None. The agent gets only the title.'}
          </p>
        )}
      </Section>
      <Notes card={card} />
      {!isDraft && <Rounds card={card} />}
      {!inTrouble && steward}
      <Details card={card} />
    </div>
  );
}

export function CardSheet({ id, project }: { id: string; project: ProjectView }): ReactNode {
  const editing = useSearchParams().has('edit') && project.role !== 'viewer';
  const { data: card, error, refetch } = useQuery(api.tasks.get.queryOptions({ input: { id } }));

  return (
    <Modal place="right" onClose={close}>
      <ModalBar>
        <span className="truncate text-faint">{(card?.project ?? project).name} ›</span>
        <span className="font-medium">{card ? `#${card.number}` : 'Card'}</span>
      </ModalBar>
      {!card && <ModalTitle className="sr-only">Card</ModalTitle>}
      {!card && (error ? <Failed what="the card" error={error} retry={refetch} /> : <Skeleton what="the card" />)}
      {/* A card that is deleted meanwhile stays on screen, since someone may be typing in it. */}
      {card && isRefusal(error) && (
        <Banner tone="needs_you" icon={CircleAlert}>
          {messageOf(error)}
        </Banner>
      )}
      {card && editing && <EditCard card={card} settings={project.settings} onDone={() => setEditing(false)} />}
      {card && !editing && <CardStory card={card} settings={project.settings} />}
    </Modal>
  );
}
