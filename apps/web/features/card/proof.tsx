import type { CardDetail, RoundView } from '@steward/protocol';
import { FileDiff, ShieldQuestion } from 'lucide-react';
import type { ReactNode } from 'react';
import { Facts, ROWS, Section } from '../../ui/section.tsx';
import { Empty } from '../../ui/states.tsx';
import { Code } from '../../ui/text.tsx';
import { Time } from '../../ui/time.tsx';
import { ForgeLink } from './forge-link.tsx';
import { Checks } from './pull-request.tsx';
import { PAGE, TabLink } from './tabs.tsx';

type Candidate = NonNullable<RoundView['candidate']>;

const Commit = ({ id }: { id: string }): ReactNode => <Code>{id.slice(0, 10)}</Code>;

function describePublication({ branch }: CardDetail, { publication }: Candidate): ReactNode {
  if (publication === null) return 'Not yet';
  if (publication === 'unchanged') return 'Nowhere: it changes nothing';
  return (
    <>
      {publication === 'pushed' ? 'Pushed to' : 'Left on the local branch'} <Code>{branch}</Code>
    </>
  );
}

function PullRequestChecks({ card: { pullRequest: pull }, commit }: { card: CardDetail; commit: string }): ReactNode {
  if (!pull) return null;
  const link = <ForgeLink href={pull.url}>Pull request #{pull.number}</ForgeLink>;
  const about = (
    <>
      {pull.checks.length === 0 ? 'GitHub reports none for' : 'As GitHub reports them for'} <Commit id={pull.head} />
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

export function Proof({ card }: { card: CardDetail }): ReactNode {
  const round = card.rounds.findLast(({ candidate }) => candidate);
  if (!round?.candidate) {
    return (
      <Empty icon={ShieldQuestion} title="Nothing has been handed in">
        When the agent finishes, its commit and what is known about it show here.
      </Empty>
    );
  }
  const { candidate, number, endedAt } = round;
  return (
    <div className={PAGE}>
      <section aria-label="Gates" className="flex gap-2.5 rounded-lg border bg-sunken p-4">
        <ShieldQuestion className="mt-0.5 text-faint" />
        <div className="flex min-w-0 flex-col gap-1">
          <h3 className="font-semibold text-base">Unverified</h3>
          <p className="mb-1.5 text-soft">
            No gate has run on this commit, so you have only the agent’s word that it is done.
          </p>
          {candidate.publication !== 'unchanged' && (
            <TabLink card={card} tab="diff" icon={FileDiff}>
              Read the diff
            </TabLink>
          )}
        </div>
      </section>
      <Section
        level={3}
        title="Candidate"
        about={number < card.rounds.length && `Round ${card.rounds.length} came after this, and has handed in nothing.`}
      >
        <Facts
          facts={{
            Commit: <Code>{candidate.commit}</Code>,
            'Started from': card.base && (
              <>
                <Code>{card.base.branch}</Code> at <Commit id={card.base.commit} />
              </>
            ),
            'Handed in': (
              <>
                Round {number}
                {endedAt && ', '}
                {endedAt && <Time at={endedAt} />}
              </>
            ),
            Published: describePublication(card, candidate),
          }}
        />
      </Section>
      <PullRequestChecks card={card} commit={candidate.commit} />
    </div>
  );
}
