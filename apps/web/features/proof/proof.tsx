import { type GateResult, quoteWord } from '@steward/core';
import type { CardDetail, ProjectView } from '@steward/protocol';
import { clsx } from 'clsx';
import { FileDiff, type LucideIcon, ShieldAlert, ShieldCheck, ShieldEllipsis, ShieldQuestion } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Tone } from '../../ui/chip.tsx';
import { ROWS, Section } from '../../ui/section.tsx';
import { Empty } from '../../ui/states.tsx';
import { Sentence } from '../../ui/text.tsx';
import { ForgeLink } from '../card/forge-link.tsx';
import { NotShipped } from '../card/not-shipped.tsx';
import { Checks } from '../card/pull-request.tsx';
import { PAGE, TabLink } from '../card/tabs.tsx';
import { Decision } from './decision.tsx';
import { Gates, Verdicts, Violations } from './findings.tsx';
import { Grant } from './grant.tsx';
import { type Headline, headlineOf, isUnderWay } from './headline.ts';
import { CheckAgain, Details, GetAContract, Hash } from './record.tsx';

const LOOKS: Record<Tone, { icon: LucideIcon; frame: string; ink: string }> = {
  neutral: { icon: ShieldQuestion, frame: 'bg-sunken', ink: '' },
  steward: { icon: ShieldEllipsis, frame: 'border-watch/25 bg-watch-wash/60', ink: 'text-watch' },
  needs_you: { icon: ShieldAlert, frame: 'border-need/25 bg-need-wash/60', ink: 'text-need' },
  proven: { icon: ShieldCheck, frame: 'border-proven/25 bg-proven-wash/60', ink: 'text-proven' },
};

function Outcome({ card, headline: { title, text, tone } }: { card: CardDetail; headline: Headline }): ReactNode {
  const { icon: Icon, frame, ink } = LOOKS[tone];
  const diff = (
    <TabLink card={card} tab="diff" icon={FileDiff}>
      Read the diff
    </TabLink>
  );
  const isUnchecked = card.status === 'review' && tone === 'neutral';
  return (
    <section aria-label="Outcome" className={clsx('flex flex-col gap-3 rounded-lg border p-4', frame)}>
      <div role="status" className="flex flex-col gap-1">
        <h3 className={clsx('flex items-center gap-2 font-semibold text-base', ink)}>
          <Icon /> {title}
        </h3>
        <p>
          <Sentence text={text} />
        </p>
        {card.closingNote && <p className="wrap-anywhere text-soft">{card.closingNote}</p>}
      </div>
      {card.refusal && <p className="wrap-anywhere text-need">Refused: {card.refusal}</p>}
      <Decision card={card}>{diff}</Decision>
      <Grant card={card} />
      {isUnchecked && card.rounds.at(-1)?.candidate?.publication !== 'unchanged' && diff}
    </section>
  );
}

function PullRequestChecks({ card: { pullRequest: pull }, commit }: { card: CardDetail; commit: string }): ReactNode {
  if (!pull) return null;
  const link = <ForgeLink href={pull.url}>Pull request #{pull.number}</ForgeLink>;
  const about = (
    <>
      {pull.checks.length === 0 ? 'GitHub reports none for' : 'As GitHub reports them for'} <Hash of={pull.head} />
      {pull.head === commit ? '.' : ', which is not the candidate.'}
    </>
  );
  return (
    <Section level={3} title="The pull request’s checks" aside={link} about={about}>
      {pull.checks.length > 0 && (
        <div className={ROWS}>
          <Checks checks={pull.checks} />
        </div>
      )}
    </Section>
  );
}

type ProofProps = { card: CardDetail; project: ProjectView };

function KeptOutput({ card: { worktree }, project, gates }: ProofProps & { gates: GateResult[] }): ReactNode {
  const red = gates.find(({ status, output }) => status !== 'passed' && output === null);
  if (!red || project.settings.shipContent) return null;
  const isThere = worktree?.state === 'ready' || worktree?.state === 'kept';
  const command = isThere ? `cd ${quoteWord(worktree.path)} && ${red.command}` : null;
  return <NotShipped project={project} what="a gate’s output" command={command} />;
}

export function Proof({ card, project }: ProofProps): ReactNode {
  const { loop, rounds } = card;
  const headline = headlineOf(card);
  const proof = isUnderWay(card) ? null : card.proof;
  const found = proof ?? loop?.last;
  const gates = found?.gates ?? [];
  const commit = found?.candidate ?? rounds.findLast(({ candidate }) => candidate)?.candidate?.commit;
  const lacksContract = !loop && card.base && card.worktree?.state !== 'adopted' && proof?.outcome !== 'refused';
  const about = found?.candidate && (
    <>
      {proof || card.pausedTree ? 'On a clean checkout of' : 'As they last ran, on'} <Hash of={found.candidate} />
    </>
  );
  return (
    <div className={PAGE}>
      {headline ? (
        <Outcome card={card} headline={headline} />
      ) : (
        <Empty icon={ShieldQuestion} title="Nothing has been handed in">
          When the agent finishes, its commit and what is known about it show here.
        </Empty>
      )}
      <Violations violations={found?.violations ?? []} />
      <Gates named={loop?.contract.gates ?? []} gates={gates} about={gates.length > 0 && about}>
        <KeptOutput card={card} project={project} gates={gates} />
      </Gates>
      <Verdicts project={project} named={loop?.contract.reviews ?? []} verdicts={found?.verdicts ?? []} />
      {headline && <Details card={card} proof={proof} />}
      {commit && <PullRequestChecks card={card} commit={commit} />}
      {proof?.contractHash && proof.candidate && <CheckAgain proof={proof} />}
      {lacksContract && <GetAContract card={card} />}
    </div>
  );
}
