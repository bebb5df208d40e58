import { describeSpend, FAILURE_WORDS, type Spend } from '@steward/core';
import type { CardDetail, RoundView } from '@steward/protocol';
import type { ReactNode } from 'react';
import { Chip } from '../../ui/chip.tsx';
import { ROWS, Section } from '../../ui/section.tsx';
import { capitalized, Output, PlainText } from '../../ui/text.tsx';
import { Time } from '../../ui/time.tsx';
import { describeCandidate, FailureAccount } from './need.tsx';

const CAUSE_WORDS: Record<RoundView['cause'], string> = {
  run: 'Run',
  retry: 'Retried',
  feedback: 'Sent back',
  adopt: 'Adopted',
};

function describeState({ cause, outcome, phase, failure }: RoundView): string {
  if (outcome === 'stopped' && cause === 'adopt') return 'Released';
  if (outcome === 'finished') return 'Finished · unverified';
  if (failure) return `Failed · ${FAILURE_WORDS[failure.cause]}`;
  return capitalized(outcome ?? (phase === 'verifying' ? 'finishing' : phase));
}

function Said({ who, at, children }: { who: string; at?: string | null; children: ReactNode }): ReactNode {
  return (
    <div className="flex flex-col gap-1 border-line-strong border-l-2 pl-3">
      <p className="text-faint text-xs">
        {who} {at && <Time at={at} />}
      </p>
      {children}
    </div>
  );
}

/** `atTop` is for the round whose open question, failure or summary already heads the sheet. */
function Round({ round, spend, atTop }: { round: RoundView; spend?: Spend; atTop: boolean }): ReactNode {
  const questions = round.questions.filter(({ answer }) => answer || !(atTop && round.phase === 'asking'));
  return (
    <li aria-label={`Round ${round.number}`} className="flex flex-col gap-3 px-4 py-3">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <h4 className="font-medium">Round {round.number}</h4>
        <Chip text={describeState(round)} />
        <p className="wrap-anywhere text-faint text-xs sm:ml-auto">
          {CAUSE_WORDS[round.cause]} by {round.by} <Time at={round.startedAt} />
          {round.model && ` · ${round.model}`}
          {spend && ` · ${describeSpend(spend)}`}
        </p>
      </div>
      {round.feedback && (
        <Said who={`Feedback from ${round.by}`}>
          <PlainText text={round.feedback} />
        </Said>
      )}
      {questions.map(({ text, askedAt, excerpt, answer }) => (
        <div key={askedAt} className="contents">
          <Said who="The agent asked" at={askedAt}>
            <PlainText text={text} />
            {excerpt && <Output label="The end of the pane" text={excerpt} />}
          </Said>
          {answer && (
            <Said who={answer.by ? `${answer.by} answered` : 'Answered in the terminal'} at={answer.at}>
              {answer.text && <PlainText text={answer.text} />}
            </Said>
          )}
        </div>
      ))}
      {round.candidate && !(atTop && round.outcome === 'finished') && (
        <Said who="The agent’s summary">
          <PlainText text={round.candidate.summary} />
          <p className="text-faint text-xs">{describeCandidate(round.candidate)}</p>
        </Said>
      )}
      {round.failure && !atTop && (
        <Said who="Failed" at={round.endedAt}>
          <FailureAccount failure={round.failure} />
        </Said>
      )}
    </li>
  );
}

export function Rounds({ card }: { card: CardDetail }): ReactNode {
  const headsSheet = ['waiting', 'blocked', 'review'].includes(card.status);
  return (
    <Section level={3} title="Rounds">
      {card.rounds.length === 0 ? (
        <p className="text-faint">
          {card.status === 'queued' ? 'The first round is waiting to start.' : 'No round was started.'}
        </p>
      ) : (
        <ol className={ROWS}>
          {card.rounds.toReversed().map((round, index) => (
            <Round
              key={round.number}
              round={round}
              spend={card.spend.rounds.find(({ number }) => number === round.number)}
              atTop={headsSheet && index === 0}
            />
          ))}
        </ol>
      )}
    </Section>
  );
}
