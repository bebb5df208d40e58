import type { CardDetail, CardView } from '@steward/protocol';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { Chip } from '../../ui/chip.tsx';
import { Modal, ModalBar, ModalTitle } from '../../ui/dialog.tsx';
import { Markdown } from '../../ui/markdown.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Time } from '../../ui/time.tsx';
import { ColumnIcon } from '../card/marks.tsx';
import { PullRequestLine } from '../card/pull-request.tsx';
import { COLUMN_WORDS } from '../card/words.ts';

function Passage({ heading, text }: { heading: string; text: string | null | undefined }): ReactNode {
  if (!text) return null;
  return (
    <section className="flex flex-col gap-1.5 border-t pt-4">
      <h3 className="font-medium text-faint text-xs">{heading}</h3>
      <Markdown text={text} />
    </section>
  );
}

function Details({ card }: { card: CardDetail }): ReactNode {
  const round = card.rounds.at(-1);
  return (
    <>
      {card.column === 'needs_you' && card.need && (
        <section className="flex flex-col gap-1.5 rounded-lg bg-need-wash p-3">
          <h3 className="flex justify-between font-medium text-need text-xs">
            {round?.phase === 'asking' ? 'The agent asks' : 'What happened'} <Time at={card.need.since} />
          </h3>
          <Markdown text={card.need.text} />
          {round?.phase === 'asking' && (
            <p className="text-soft text-xs">To answer, reply to the bot’s message about it.</p>
          )}
        </section>
      )}
      <Passage heading="What the agent did" text={round?.candidate?.summary} />
      <Passage heading="Brief" text={card.brief} />
      {card.notes.map(({ by, at, text }) => (
        <Passage key={at} heading={`Note from ${by}`} text={text} />
      ))}
    </>
  );
}

type MiniCardProps = { card: CardView; initData: string; refreshMs: number; onClose: () => void };

export function MiniCard({ card: tapped, initData, refreshMs, onClose }: MiniCardProps): ReactNode {
  const query = useQuery(
    api.miniApp.card.queryOptions({ input: { initData, id: tapped.id }, refetchInterval: refreshMs }),
  );
  const card = query.data ?? tapped;
  return (
    <Modal place="right" onClose={onClose}>
      <ModalBar>
        <ColumnIcon column={card.column} />
        <span className="shrink-0 font-medium">{COLUMN_WORDS[card.column]}</span>
        <span className="truncate text-faint">
          {card.project.name} #{card.number}
        </span>
      </ModalBar>
      <div className="flex flex-col gap-4 p-4 sm:px-6">
        <div className="flex flex-col items-start gap-2">
          <ModalTitle className="wrap-anywhere font-semibold text-xl">{card.title}</ModalTitle>
          {card.chip && <Chip {...card.chip} />}
          <PullRequestLine card={card} />
        </div>
        <Loaded query={query} what="the card">
          {(detail) => <Details card={detail} />}
        </Loaded>
      </div>
    </Modal>
  );
}
