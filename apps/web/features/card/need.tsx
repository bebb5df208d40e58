import { describeChecked, describeStop, FAILURE_WORDS, NOT_DIRECT_WORDS } from '@steward/core';
import type { CardDetail, RoundView } from '@steward/protocol';
import { clsx } from 'clsx';
import { FileDiff, Shield, SquareTerminal } from 'lucide-react';
import type { ReactNode } from 'react';
import { Copyable } from '../../ui/copyable.tsx';
import { Markdown } from '../../ui/markdown.tsx';
import { capitalized, Output, Sentence } from '../../ui/text.tsx';
import { Resets, Time } from '../../ui/time.tsx';
import { Decision } from '../proof/decision.tsx';
import { Grant } from '../proof/grant.tsx';
import { TabLink } from './tabs.tsx';

type PanelProps = { title: string; since?: string | null; calm?: boolean; children: ReactNode };

function Panel({ title, since, calm, children }: PanelProps): ReactNode {
  return (
    <section
      aria-label={title}
      className={clsx(
        'flex flex-col gap-2 rounded-lg border p-4',
        calm ? 'bg-sunken' : 'border-need/25 bg-need-wash/60',
      )}
    >
      <div className="flex items-baseline justify-between gap-3">
        <h3 className={clsx('font-semibold', !calm && 'text-need')}>{title}</h3>
        {since && <Time at={since} className="text-faint text-xs" />}
      </div>
      {children}
    </section>
  );
}

export function FailureAccount({ failure }: { failure: NonNullable<RoundView['failure']> }): ReactNode {
  return (
    <>
      <p className="whitespace-pre-wrap text-base">
        <Sentence text={failure.detail} />
      </p>
      {failure.output && <Output label="Output" text={failure.output} />}
    </>
  );
}

export function describeCandidate({ commit, publication, notDirect }: NonNullable<RoundView['candidate']>): string {
  const short = commit.slice(0, 7);
  if (publication === 'unchanged') return 'It changed nothing.';
  if (publication === null) return `Commit ${short} has not been pushed.`;
  if (publication === 'landed') return 'Its work has landed.';
  const where = `Commit ${short} ${publication === 'pushed' ? 'was pushed' : 'is on the local branch'}.`;
  return notDirect ? `${where} ${NOT_DIRECT_WORDS[notDirect]}` : where;
}

export function AttachCommand({ card }: { card: CardDetail }): ReactNode {
  return <Copyable label="Attach command" text={`steward task attach ${card.id}`} />;
}

function describeUnverified({ pullRequest }: CardDetail): string {
  return pullRequest?.checks.length
    ? 'Its checks are on the pull request.'
    : 'No check has run, so this is only the agent’s word.';
}

/** What the card waits on a person for. */
export function Need({ card }: { card: CardDetail }): ReactNode {
  const round = card.rounds.at(-1);
  const diff = (
    <TabLink card={card} tab="diff" icon={FileDiff}>
      Read the diff
    </TabLink>
  );
  const proof = card.loop && (
    <TabLink card={card} tab="proof" icon={Shield}>
      See the proof
    </TabLink>
  );
  if (card.pausedTree) {
    return (
      <Panel title="Waiting for approval" since={card.need?.since}>
        {round?.candidate && <Markdown text={round.candidate.summary} />}
        <p className="wrap-anywhere mb-1 text-soft">Steward checked it: {describeChecked(card.loop?.last ?? null)}.</p>
        <Decision card={card}>{diff}</Decision>
      </Panel>
    );
  }
  const question = card.status === 'waiting' ? round?.questions.at(-1) : undefined;
  if (question) {
    return (
      <Panel title="The agent asks" since={question.askedAt}>
        <Markdown text={question.text} fold={false} />
        {question.excerpt && <Output label="The end of the pane" text={question.excerpt} />}
      </Panel>
    );
  }
  if (card.status === 'blocked' && round?.failure) {
    return (
      <Panel title={capitalized(FAILURE_WORDS[round.failure.cause])} since={round.endedAt}>
        <FailureAccount failure={round.failure} />
        {card.proof?.candidate && proof}
        {card.verbs.includes('grant') && (
          <div className="mt-2 border-need/25 border-t pt-3">
            <Grant card={card} />
          </div>
        )}
      </Panel>
    );
  }
  if (card.status === 'review' && round?.candidate) {
    return (
      <Panel calm title="Ready for review" since={round.endedAt}>
        <Markdown text={round.candidate.summary} />
        <p className="wrap-anywhere text-soft">
          {card.proof?.outcome === 'proven' && `${describeStop(card.proof)} `}
          {describeCandidate(round.candidate)} {card.proof?.outcome !== 'proven' && describeUnverified(card)}
        </p>
        <div className="flex flex-wrap gap-2 empty:hidden">
          {round.candidate.publication !== 'unchanged' && diff}
          {proof}
        </div>
      </Panel>
    );
  }
  if (!card.need) return null;
  const stuck = card.status === 'running';
  const resetsAt = card.incidents.find(({ status }) => status !== 'resolved')?.resetsAt;
  return (
    <Panel title={stuck ? 'Stuck' : 'Waiting on you'} since={card.need.since} calm={card.chip?.tone === 'neutral'}>
      <p className="text-base">
        <Sentence text={capitalized(card.need.text)} />
        {resetsAt && (
          <>
            {' '}
            · <Resets at={resetsAt} />
          </>
        )}
      </p>
      {stuck && (
        <TabLink card={card} tab="terminal" icon={SquareTerminal}>
          Open its terminal
        </TabLink>
      )}
    </Panel>
  );
}
