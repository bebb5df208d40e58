import { quoteWord } from '@steward/core';
import type { CardDetail, ProjectView } from '@steward/protocol';
import { useQuery } from '@tanstack/react-query';
import { clsx } from 'clsx';
import { ArrowLeft, Hourglass, MessageSquare, WifiOff } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api } from '../../api/client.ts';
import { messageOf } from '../../api/failure.ts';
import { Banner } from '../../ui/banner.tsx';
import { Button } from '../../ui/button.tsx';
import { Key } from '../../ui/key.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { counted } from '../../ui/text.tsx';
import { NotShipped } from '../card/not-shipped.tsx';
import { Decision } from '../proof/decision.tsx';
import { Changes } from './changes.tsx';
import { reviewIn, useReviewDraft } from './draft.ts';
import { Review } from './review.tsx';

type DiffTabProps = { card: CardDetail; project: ProjectView };

/** As near to the tab's own comparison as can be told without asking the runner. */
function commandFor({ card, project }: DiffTabProps): string | null {
  const checkout = project.checkouts.find(({ runner }) => runner.id === card.runner?.id);
  if (!checkout || !card.worktree) return null;
  const removed = card.worktree.state === 'removed';
  const sudo =
    checkout.agentUser && !removed && card.worktree.state !== 'adopted'
      ? `sudo -u ${quoteWord(checkout.agentUser)} `
      : '';
  const git = `${sudo}git -C ${quoteWord(removed ? checkout.path : card.worktree.path)} diff`;
  const branch = card.base?.branch ?? checkout.baseBranch;
  const present = quoteWord(checkout.remote ? `origin/${branch}` : branch);
  const base = card.status === 'done' && card.base ? card.base.commit.slice(0, 12) : present;
  const head = card.rounds.at(-1)?.candidate?.commit.slice(0, 12) ?? (removed && quoteWord(card.branch ?? ''));
  return head ? `${git} ${base}...${head}` : `${git} --merge-base ${base}`;
}

export function DiffTab({ card, project }: DiffTabProps): ReactNode {
  const draft = useReviewDraft(card);
  const [opened, setOpened] = useState(false);
  const shipped = project.settings.shipContent;
  const started = card.base !== null || card.worktree?.state === 'adopted';
  const { queryKey, ...options } = api.diffs.get.queryOptions({ input: { id: card.id } });
  const diff = useQuery({
    ...options,
    // Lines must not move under a reader, so only a new round or candidate fetches it again by itself.
    queryKey: [...queryKey, card.rounds.length, card.rounds.at(-1)?.candidate?.commit, card.pausedTree],
    refetchOnWindowFocus: false,
    enabled: shipped && started,
  });

  const { comments, remark } = reviewIn(draft);
  const written = comments.length > 0 || remark !== '';
  const mayComment = card.verbs.includes('feedback') || card.verbs.includes('note');
  const hasReview = written || (mayComment && shipped && started);
  const reviewing = opened && hasReview;
  const movedOn = diff.data && comments.some(({ commit }) => commit !== diff.data.commit);

  return (
    <>
      {shipped && diff.data && diff.error && (
        <Banner tone="steward" icon={WifiOff}>
          This may be out of date. {messageOf(diff.error)}
        </Banner>
      )}
      <div className="flex min-h-0 flex-1">
        <div className={clsx('flex min-w-0 flex-1 flex-col', reviewing && 'max-lg:hidden')}>
          {!shipped && (
            <div className="mx-auto w-full max-w-2xl p-4 sm:pt-10">
              <NotShipped project={project} what="the diff" command={commandFor({ card, project })} />
            </div>
          )}
          {shipped && !started && (
            <Empty icon={Hourglass} title="No changes yet">
              They show here once the card has a worktree.
            </Empty>
          )}
          {shipped && started && (
            <Loaded query={diff} what="the diff">
              {(loaded) => (
                <Changes
                  {...{ card, draft, mayComment, reviewing }}
                  diff={loaded}
                  fetching={diff.isFetching}
                  onComment={() => setOpened(false)}
                  onRefetch={() => diff.refetch()}
                />
              )}
            </Loaded>
          )}
        </div>
        {reviewing && (
          <div className="min-w-0 overflow-y-auto max-lg:flex-1 lg:w-104 lg:border-l">
            <Review card={card} draft={draft} commit={diff.data?.commit} onDone={() => setOpened(false)} />
          </div>
        )}
      </div>
      {card.pausedTree && !reviewing && (!shipped || diff.data) && (
        <div className="shrink-0 border-t bg-sunken px-4 py-2 sm:px-6">
          <Decision card={card} />
        </div>
      )}
      {hasReview && (
        <div className="flex shrink-0 items-center gap-3 border-t px-4 py-2 sm:px-6">
          <p role="status" className="flex-1 text-soft">
            {comments.length === 0 && 'Press a line’s number to comment on it.'}
            {comments.length > 0 &&
              `${counted(comments.length, 'comment')}, ${draft.sent ? 'on the way' : 'not sent yet'}.`}
            {movedOn && <span className="text-watch"> The card has moved on.</span>}
          </p>
          <p className="text-faint text-xs max-lg:hidden">
            <Key>j</Key> <Key>k</Key> lines · <Key>n</Key> <Key>p</Key> files · <Key>Enter</Key> comment
          </p>
          <Button
            look={written && !reviewing ? 'primary' : 'plain'}
            icon={reviewing ? ArrowLeft : MessageSquare}
            aria-expanded={reviewing}
            onClick={() => setOpened(!reviewing)}
          >
            {reviewing ? 'Back to the diff' : 'Finish review'}
          </Button>
        </div>
      )}
    </>
  );
}
