import { type PullRequestCheck, pullRequestChips } from '@steward/core';
import type { CardDetail, CardView } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { clsx } from 'clsx';
import {
  Check,
  CircleDashed,
  CircleHelp,
  CornerUpLeft,
  ExternalLink,
  GitMerge,
  GitPullRequest,
  GitPullRequestClosed,
  type LucideIcon,
  Minus,
  TriangleAlert,
  X,
} from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api } from '../../api/client.ts';
import { Banner } from '../../ui/banner.tsx';
import { Button, buttonClass } from '../../ui/button.tsx';
import { Chip } from '../../ui/chip.tsx';
import { ROWS } from '../../ui/section.tsx';
import { Sentence } from '../../ui/text.tsx';
import { ForgeLink } from './forge-link.tsx';

type Pull = NonNullable<CardView['pullRequest']>;

const CHECKS_SHOWN = 6;
const STATE_ICONS = { open: GitPullRequest, merged: GitMerge, closed: GitPullRequestClosed };
const CHECK_LOOKS: Record<PullRequestCheck['state'], [icon: LucideIcon, colour: string]> = {
  failed: [X, 'text-need'],
  running: [CircleDashed, 'text-faint'],
  unknown: [CircleHelp, 'text-faint'],
  passed: [Check, 'text-proven'],
  skipped: [Minus, 'text-faint'],
};

/** A card that is over asks nothing of anyone, so nothing on it is red. */
function Chips({ card, pull }: { card: CardView; pull: Pull }): ReactNode {
  const isOver = card.column === 'done';
  const chips = pullRequestChips(pull).filter(({ text }) => text !== card.chip?.text);
  return chips.map(({ text, tone }) => <Chip key={text} text={text} tone={isOver ? 'neutral' : tone} />);
}

/** For a tile. */
export function PullRequestLine({ card }: { card: CardView }): ReactNode {
  const { pullRequest: pull, forgeProblem } = card;
  const Icon = STATE_ICONS[pull?.state ?? 'open'];
  return (
    <>
      {pull && (
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1 text-soft text-xs">
          <span className="flex items-center gap-1 whitespace-nowrap">
            <Icon className="size-3.5" /> PR #{pull.number}
          </span>
          <Chips card={card} pull={pull} />
        </div>
      )}
      {forgeProblem && (
        <p className="line-clamp-2 text-watch text-xs">
          <Sentence text={forgeProblem} />
        </p>
      )}
    </>
  );
}

export function Checks({ checks }: Pick<Pull, 'checks'>): ReactNode {
  const [all, setAll] = useState(false);
  if (checks.length === 0) return null;
  return (
    <div className="px-4 py-3">
      <ul aria-label="Checks" className="flex flex-col gap-1.5">
        {checks.slice(0, all ? undefined : CHECKS_SHOWN).map(({ name, state, url }) => {
          const [Icon, colour] = CHECK_LOOKS[state];
          return (
            <li key={`${name} ${url}`} className="flex gap-2">
              <Icon className={clsx('mt-0.5', colour)} />
              <span className="wrap-anywhere min-w-0 flex-1">
                {url ? <ForgeLink href={url}>{name}</ForgeLink> : name}
              </span>
              <span className={colour}>{state}</span>
            </li>
          );
        })}
      </ul>
      {checks.length > CHECKS_SHOWN && (
        <button type="button" aria-expanded={all} className="mt-1.5 text-accent-ink" onClick={() => setAll(!all)}>
          {all ? 'Show fewer' : `Show all ${checks.length}`}
        </button>
      )}
    </div>
  );
}

function remarkOn({ issue, column }: CardDetail, pull: Pull): string | null {
  if (pull.outrun) return 'It was merged before the latest round’s work, which needs a pull request of its own.';
  if (pull.state === 'closed') return column === 'done' ? null : 'Steward leaves it closed until you reopen it.';
  if (!issue || pull.againstDefault) return null;
  return `${pull.base} is not the default branch, so merging leaves issue #${issue.number} open.`;
}

function Summary({ card, pull }: { card: CardDetail; pull: Pull }): ReactNode {
  const sendBack = useMutation(api.pullRequests.sendBack.mutationOptions());
  const Icon = STATE_ICONS[pull.state];
  const remark = remarkOn(card, pull);
  return (
    <section aria-label="Pull request" className={ROWS}>
      <div className="flex flex-col gap-1.5 px-4 py-3">
        <div className="flex flex-wrap items-center gap-2">
          <h3 className="mr-auto flex items-center gap-2 font-semibold">
            <Icon className="text-faint" />
            <ForgeLink href={pull.url}>Pull request #{pull.number}</ForgeLink>
          </h3>
          <Chips card={card} pull={pull} />
        </div>
        {remark && <p className="text-soft">{remark}</p>}
      </div>
      {pull.state === 'open' && <Checks checks={pull.checks} />}
      {pull.hasFindings && card.verbs.includes('feedback') && (
        <div className="flex items-start gap-x-4 gap-y-2 px-4 py-3 max-sm:flex-col sm:items-center">
          <p className="flex-1 text-soft">One round, with any failed checks, conflict and new comments.</p>
          <Button
            look="primary"
            icon={CornerUpLeft}
            busy={sendBack.isPending || card.pending === 'feedback'}
            onClick={() => sendBack.mutate({ id: card.id })}
          >
            Send back to the agent
          </Button>
        </div>
      )}
    </section>
  );
}

/** Without a working token, GitHub's own page opens it. */
function Opening({ card }: { card: CardDetail }): ReactNode {
  const open = useMutation(api.pullRequests.open.mutationOptions());
  const { id, forge, verbs, status, pullRequest } = card;
  if (forge?.openingPullRequest && !forge.problem) {
    return (
      <p role="status" className="text-soft">
        Steward is {pullRequest?.state === 'open' ? 'updating' : 'opening'} the pull request.
      </p>
    );
  }
  if (verbs.includes('open_pull_request')) {
    const busy = open.isPending || card.pending === 'open_pull_request';
    return (
      <Button
        look="primary"
        icon={GitPullRequest}
        className="self-start"
        busy={busy}
        onClick={() => open.mutate({ id })}
      >
        {pullRequest?.state === 'closed' ? 'Reopen pull request' : 'Open pull request'}
      </Button>
    );
  }
  if (status !== 'review' || !forge?.problem || !forge.compareUrl) return null;
  return (
    <div className="flex flex-col items-start gap-1.5">
      <a href={forge.compareUrl} target="_blank" rel="noreferrer" className={buttonClass('primary')}>
        <ExternalLink /> Open pull request
      </a>
      {!card.forgeProblem && (
        <p className="text-faint text-xs">
          <Sentence text={`This goes to GitHub’s own page. ${forge.problem}`} />
        </p>
      )}
    </div>
  );
}

export function PullRequest({ card }: { card: CardDetail }): ReactNode {
  return (
    <>
      {card.forgeProblem && (
        <Banner inset tone="steward" icon={TriangleAlert}>
          <Sentence text={`${card.forgeProblem} Steward keeps trying, and the work is safe.`} />
        </Banner>
      )}
      {card.pullRequest && <Summary card={card} pull={card.pullRequest} />}
      <Opening card={card} />
    </>
  );
}
